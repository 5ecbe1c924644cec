require "prism"
require "stringio"

source = "# frozen_string_literal: true\ndef é(a) = a + 1.5 # sum\n"
result = Prism.parse(source, filepath: "a.rb", line: 3)
puts result.value.inspect
p result.comments.map(&:slice), result.magic_comments.map(&:key), Prism.parse_comments(source).size
p Prism.lex("a.b 1").value.map { |token, state| [token.type, token.value, state] }, Prism.parse_lex("1").value.map(&:class)
p Prism.parse("def a(").errors.map { [it.type, it.level] }, Prism.parse_success?("1"), Prism.parse_failure?("1 +")
p Prism.load("1", Prism.dump("1")).value.slice, Prism.parse("1", freeze: true).value.frozen?

def first(source, **) = Prism.parse(source, **).value.statements.body[0]
p first("a", scopes: [[:a]]).type, first("f(*)", scopes: [Prism.scope(forwarding: [:*])]).type
p [true, false, nil].map { first("''", frozen_string_literal: it).then { |node| [node.frozen?, node.mutable?] } }
p first("1", command_line: "n").type, first("-> { it }", version: "3.3").parameters, Prism.parse("1", encoding: "euc-jp").encoding
p Prism.parse_file(__FILE__).value.statements.body[0].slice, Prism.parse_file_success?(__FILE__)
stream = StringIO.new("<<A\n__END__\nA\n__END__\ndata\n")
p Prism.parse_stream(stream).success?, stream.read
p %w[a A a? +].map { Prism::StringQuery.new(it).then { |query| [query.local?, query.constant?, query.method_name?] } }

[{ version: "2.7" }, { colour: 1 }, { scopes: [["a"]] }, { command_line: "z" }].each do |options|
  Prism.parse("1", **options)
rescue ArgumentError, TypeError => error
  p error
end
