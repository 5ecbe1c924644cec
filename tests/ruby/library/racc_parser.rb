require "racc/parser.rb"

# The tables are Racc's, for this grammar:
#   list: | list item ";" | list error ";"
#   item: NUMBER | "(" item ")"
class Lists < Racc::Parser
  Racc_arg = [
    [2, 4, 7, 5, 6, 5, 6, 8, 9, 11], [1, 1, 2, 1, 1, 6, 6, 3, 4, 10], [-1, -6, -6, -6, -6, -4, -6, 12, -2, -3, -6, -5],
    [nil, 0, 2, 5, 6, nil, 2, nil, nil, nil, 4, nil], [3, 1, nil, nil, nil, 10], [2, 1, nil, nil, nil, 2], [nil] * 3, [nil, 1, -1], 6,
    [0, 0, :racc_error, 0, 7, :start, 3, 7, :append, 3, 7, :skip, 1, 8, :number, 3, 8, :nest],
    { false => 0, error: 1, ";" => 2, NUMBER: 3, "(" => 4, ")" => 5 }, 12, 6, true
  ]
  Racc_token_to_s_table = %w[$end error ; NUMBER ( )]
  Racc_debug_parser = false

  def initialize(text) = @tokens = text.split.map { it.match?(/\d/) ? [:NUMBER, it.to_i] : [it, it] }
  def next_token = @tokens.shift
  def each_token(&) = [*@tokens, [false, "$"]].each(&)
  def on_error(token, value, stack) = p([token_to_str(token), value, stack])

  def start(*) = []
  def append(values, _, list) = list << values[1]
  def skip(_, _, list) = (list << :skipped).tap { yyerrok }
  def nest(values, *) = [values[1]]

  def number(_, _, value)
    yyerror if value < 0
    yyaccept if value == 0
    value
  end
end

["1 ; ( ( 2 ) ) ;", "1 2 3 ; 4 ;", "1 ; -1 ; 5 ;", "( -1 ) ; 6 ;", "1 ; 0 ; 2 ;", "1 ; ( 2", "? ; ) ; 7 ;", ""].each do |text|
  p Lists.new(text).do_parse
  p Lists.new(text).then { it.yyparse(it, :each_token) }
rescue ArgumentError => error
  p error
end
p Gem::Dependency.new("racc", "~> 1.7").to_spec.activate.then { Racc::VERSION }
