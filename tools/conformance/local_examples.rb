# Leaves out each example that names a host other than this one, in its own text or in a block that runs around it.
module LocalExamples
  IPV4 = /(?<![\w.])(?!127\.|0\.0\.0\.0)\d+(?:\.\d+){3}/
  IPV6 = /["'\[](?!::1?["'\]])\h*:\h*:[\h:.]*(?:%\w+)?["'\]]|\h{4}(?::\h{4}){3}|\h{4}:\h+::/
  NAME = /\w\.(?:com|org|net|edu|io|local|invalid|example|test)\b(?![(?.])|["'][a-z][\w-]*(?:\.[a-z][\w-]*){2,}\.?["']/
  HOST = Regexp.union(IPV4, IPV6, NAME, "<broadcast>")

  # A block ends at the first line that is indented no further than its own first line.
  def self.text_of(block)
    path, line = block.source_location
    first, *rest = File.readlines(path, mode: "rb").drop(line - 1)
    indentation = first[/ */].size
    body = rest.take_while { |text| text.strip.empty? || text[/ */].size > indentation }
    [first, *body].grep_v(/\A *#/).join
  end

  def filtered?
    blocks = [example, *%i[each all].flat_map { |scope| context.pre(scope) + context.post(scope) }].compact
    super || blocks.any? { |block| LocalExamples.text_of(block).match?(HOST) }
  end
end

ExampleState.prepend(LocalExamples)
