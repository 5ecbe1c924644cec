# Parslet: parses a settings language with a PEG grammar, and transforms the tree into Hashes.
require "parslet"
require "zlib"

class SettingsParser < Parslet::Parser
  rule(:blank) { (match('\s') | (str("#") >> match('[^\n]').repeat)).repeat }
  rule(:name) { (match("[a-z_]") >> match('\w').repeat).as(:name) >> blank }
  rule(:number) { (match('\d').repeat(1) >> (str(".") >> match('\d').repeat(1)).maybe).as(:number) }
  rule(:text) { str('"') >> (str('"').absent? >> any).repeat(1).as(:text) >> str('"') }
  rule(:flag) { (str("on") | str("off")).as(:flag) }
  rule(:list) { str("[") >> blank >> (value >> (str(",") >> blank).maybe).repeat.as(:list) >> str("]") }
  rule(:table) { str("{") >> entries >> str("}") }
  rule(:value) { (number | text | flag | list | table) >> blank }
  rule(:entries) { blank >> (name >> str("=") >> blank >> value.as(:value)).repeat.as(:entries) }
  root :entries
end

class SettingsTransform < Parslet::Transform
  rule(number: simple(:digits)) { digits.to_s.include?(".") ? digits.to_f : digits.to_i }
  rule(text: simple(:text)) { text.to_s }
  rule(flag: simple(:flag)) { flag == "on" }
  rule(list: subtree(:items)) { items }
  rule(entries: subtree(:entries)) { entries.to_h { [_1[:name].to_sym, _1[:value]] } }
end

def source(number) = Array.new(6) { <<~TEXT }.join
  # Worker #{_1}
  worker#{_1} = {
    title = "Queue #{number} of the night shift"
    limits = [#{number}, #{number * 0.25}, { retries = #{_1} backoff = on }]
    verbose = off
  }
TEXT

parser = SettingsParser.new
puts (1..330).reduce(0) { |sum, number| Zlib.crc32(SettingsTransform.new.apply(parser.parse(source(number))).inspect, sum) }
