# The core does not call what users prepend, stub or override in a subclass, where CRuby's C would not.
module StringKeys
  def []=(key, value)
    super(key.to_s, value)
  end
end
Hash.prepend(StringKeys)
sets = Array.new(2000) { |n| Set[n, n + 1] }
p sets.last.to_a, Array.new(2000) { |n| Set[1] << n + 0.5 }.last.to_a, [1, 2, 1].tally.keys, [3, 4].group_by(&:odd?).keys

class Liar < String
  def empty? = raise("called")
  def size = raise("called")
  def bytesize = raise("called")
end
p((1..2000).map { "a-b".split(Liar.new("-")) }.last, "x".center(5, Liar.new("*")))

def File.exist?(_path) = raise("called")
def File.expand_path(*) = raise("called")
def Time.new(*) = raise("called")
def Process.clock_gettime(*) = raise("called")
p Time.now.class, Time.at(0).utc.year, File.absolute_path("/a/../b"), sleep(0.001)

# But arithmetic on a Time is a call by name.
class Time
  alias plus +
  def +(other) = plus(other == :minute ? 60 : other)
end
p [:minute, :minute].sum(Time.at(0)).to_i, (Time.at(0)..Time.at(120)).step(:minute).map(&:to_i)

class Integer
  def to_s(*) = "number"
end

class NilClass
  def to_s = "nothing"
end
puts Array.new(2000) { Time.at(0).utc.iso8601 }.last, /a/i.inspect, [1, nil].join(" "), "#{1}"
