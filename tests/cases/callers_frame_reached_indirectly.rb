# Callees that look at their caller's frame, reached by ways that its own text does not show.
require "English"
require "stringio"

# Each runs in a process of its own, since some make the program give up its native code.
def hot(name)
  $stdout.flush
  Process.wait(fork { puts "#{name}: #{Array.new(5) { |round| yield round }}" })
end

# What was optimized away may be refused, but never misread.
def right_or_refused(expected)
  yield == expected
rescue NotImplementedError
  true
end

def english(round) = ("ab#{round}c" =~ /\d/; [$PREMATCH, $POSTMATCH, $LAST_MATCH_INFO[0]])
hot(:english) { english(it) }

def english_in_block(round) = "ab#{round}".gsub(/\d/) { "<#{$MATCH}>" }
hot(:english_in_block) { english_in_block(it) }

def last_line(round) = (StringIO.new("y#{round}\n").gets; $LAST_READ_LINE)
hot(:last_line) { last_line(it) }

alias $mine $~
def aliased(round) = ("ab#{round}c" =~ /\d/; $mine[0])
hot(:aliased) { aliased(it) }

def print_all(round, *values) = (StringIO.new("#{round} ").gets; print(*values))
hot(:print_all) { print_all(it) }

# The optimizer does not see these, so their callers are still in native code while they run.
Object.class_eval(<<~RUBY)
  def set_in(name, &block) = block.binding.local_variable_set(name, 50)
  def get_in(name, &block) = block.binding.local_variable_get(name)
  def run_in(source, &block) = block.binding.eval(source)
RUBY

def set_captured(round) = (count = round; set_in(:count) { count } if round > 2; count + 1)
hot(:set_captured) { set_captured(it) }

def set_uncaptured(round) = (count = round; set_in(:count) { 0 } if round > 2; count + 1)
hot(:set_uncaptured) { |round| right_or_refused(round > 2 ? 51 : round + 1) { set_uncaptured(round) } }

def get_uncaptured(round) = (count = round * 2; round > 2 ? get_in(:count) { 0 } : count)
hot(:get_uncaptured) { |round| right_or_refused(round * 2) { get_uncaptured(round) } }

def run_uncaptured(round) = (count = round * 2; round > 2 ? run_in("[count]") { 0 } : [count])
hot(:run_uncaptured) { |round| right_or_refused([round * 2]) { run_uncaptured(round) } }

def computed_match(round) = ("a#{round}" =~ /\d/; Regexp.send(%w[last match].join("_"), 0))
hot(:computed_match) { |round| right_or_refused(round.to_s) { computed_match(round) } }

def has_block = send(%w[block given?].join("_"))
hot(:has_block) { right_or_refused(true) { has_block { 0 } } }

def own_name = send(%w[__ method __].join)
hot(:own_name) { right_or_refused(:own_name) { own_name } }

def keywords(positional = nil, key: 0) = [positional, key]
def splat(hash) = keywords(*[hash])
hot(:flagged_hash) { splat(it > 2 ? Hash.send(%w[ruby2 keywords hash].join("_"), { key: it }) : { key: it }) }

# A loop in a class's body takes the VM's frame over.
class Body
  count = 0
  seen = []
  begin
    seen << (count > 2 && get_in(:count) { 0 }) while (count += 1) < 5
    p seen == [false, false, 3, 4]
  rescue NotImplementedError
    p true
  end
end
