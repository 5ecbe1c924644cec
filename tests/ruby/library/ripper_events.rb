require "ripper"
require "stringio"

source = <<~'RUBY'
  def area(side, unit: :cm) = side**2
  puts <<~TEXT, %w[a b] \
      #{area 2} é
        more
    TEXT
    .first
  x = /a/i if $1
  __END__
  data
RUBY
Ripper.lex(source).each { p it[1] == :on_sp ? it.first(3) : it }
p Ripper.tokenize("a = 1 # note\n"), Ripper.sexp("a.b(1) { |c| c }"), Ripper.sexp_raw("[1]"), Ripper.sexp("1 +")
p Ripper.lex_state_name(Ripper::EXPR_END | Ripper::EXPR_LABEL), Ripper.slice("def m(a) nil end", "ident")
p Ripper.lex(StringIO.new("a\nb")).map(&:first)
["def a", "'abc", "[1,", "1 )", ""].each { |text| p Ripper::Lexer.new(text).scan.map(&:event), Ripper.new(text).tap(&:parse).error? }

class Outline < Ripper
  def seen = @seen ||= []
  def on_comment(text) = seen << [text, lineno, column]
  def on_kw(word) = word.tap { seen << word unless word == "end" }
  def on_ident(name) = name.upcase
  def on_def(name, *) = seen << name
  def on_program(_) = :done
end
outline = Outline.new("# first\ndef a; end\ndef b; nil end\n", "outline.rb", 10)
p outline.parse, outline.seen, outline.filename, outline.lineno, outline.encoding

class Commands < Ripper
  def on_command(name, _) = p(name)
  def on_method_add_block(*) = p(:block)
end
Commands.parse("first 1\nsecond(2) { }")

class Keywords < Ripper::Filter
  def on_kw(word, found) = found << [word, column, state]
end
p Keywords.new("if a then b end").parse([])
