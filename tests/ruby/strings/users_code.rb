# What a program can see of String's methods: which of its own they call, `$~`, and their answer to changes under way.
def attempt
  p yield
rescue StandardError => error
  p error.class
end

CALLS = []
class Watched < String
  (String.instance_methods(false) - %i[inspect]).each do |name|
    define_method(name) { |*arguments, &block| (CALLS << name) && super(*arguments, &block) }
  end
end

ARGUMENTS = [[], [1], [1, 2], [0..1], [/b/], [:text], %i[text text], [1, :text], [/b/, :text], [9, :text]].freeze
(String.instance_methods(false).sort - %i[crypt]).grep_v(/unicode_norm|unpack/).each do |name|
  method = String.instance_method(name)
  ARGUMENTS.product(["ab c\n", "\n"]) do |arguments, text|
    method.bind_call(Watched.new("ab c\n"), *arguments.map { it == :text ? Watched.new(text) : it }) { "x" }
  rescue StandardError
    next
  end
  puts "#{name} calls #{CALLS.uniq.join(" ")}" unless CALLS.empty?
  CALLS.clear
end

"x" =~ /x/
p "a,b".split(","), $~, "a,b".split(/,/), $~, "a,b;c".split(/[,;]/, 2), $~
"a,b;c".split(/([,;])/) { |piece| p [piece, $~] }

regexp = Regexp.new("a")
def regexp.match(*arguments) = arguments
p "a".match(regexp, 1, 2), :a.match(regexp)
pattern = +"b"
p "abc".gsub(pattern) { it.equal?(pattern) }

Span = Struct.new(:begin, :end) { def exclude_end? = false }
p "abcd"[Span.new(1, 2)], "abcd".byteslice(Span.new(1, 2)), (+"abcd").slice!(Span.new(1, 2))

separator = +","
"a,b,c".each_line(separator) { separator.clear }

%i[chomp! delete_prefix! delete_suffix!].each do |name|
  text = +"aba"
  argument = Object.new
  argument.define_singleton_method(:to_str) { text.freeze && "a" }
  attempt { text.send(name, argument) }
end

%i[index rindex byteindex byterindex insert center ljust].each do |name|
  text = "é" * 200
  shrinking = Object.new
  shrinking.define_singleton_method(:to_str) { text.clear && "é" }
  arguments = name.end_with?("index") ? [shrinking, 100] : [3, shrinking]
  puts name if (text.send(name, *arguments) rescue nil).to_s.size > 3
end
