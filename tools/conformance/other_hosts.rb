# Prints `FIRST LAST PATH` for each test that names a host other than this one, so that it can be left out.
# A name outside any test, as in `setup` or `let`, takes the whole group or file with it.
#
#   other_hosts.rb FILE...
require "prism"

URL = %r{\b(?:https?|ftps?|wss?|rediss?|tcp|druby)://(?!localhost\b|127\.|\[::1\]|0\.0\.0\.0)[\w\[]}
DOMAIN = /\b[a-z\d][a-z\d-]+\.(?:com|org|net|edu|gov)\b/i
ADDRESS = /(?<![\d.])(?!127\.|0\.0\.0\.0)(?:\d{1,3}\.){3}\d{1,3}(?![\d.])/
HOST = Regexp.union(URL, DOMAIN, ADDRESS)
TESTS_AND_GROUPS = %i[it its specify example test describe context shared_examples shared_examples_for].freeze

def test_or_group?(node)
  case node
  when Prism::DefNode then node.name.start_with?("test")
  when Prism::CallNode then node.block && TESTS_AND_GROUPS.include?(node.name)
  when Prism::ClassNode then node.superclass&.slice&.match?(/Test|Spec/)
  end
end

def lines_naming_hosts(node, enclosing)
  enclosing = node if test_or_group?(node)
  return [[enclosing.start_line, enclosing.end_line]] if node.is_a?(Prism::StringNode) && node.unescaped.b.match?(HOST)

  node.compact_child_nodes.flat_map { lines_naming_hosts(it, enclosing) }
end

ARGV.each do |path|
  program = Prism.parse_file(path).value
  lines_naming_hosts(program, program).uniq.each { puts [*it, path].join(" ") }
end
