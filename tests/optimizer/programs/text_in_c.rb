# Names and text that mean something in C, in every place that the optimizer writes one.
class Tëst日本
  attr_accessor :int, :"日本", :errno
  def initialize(linux, unix: 1, 日本: 2) = (@int, @日本, @errno, @EOF = linux, 日本, unix, "\\")
  def `(s) = s.size
  def /(o) = @int / o
  def *(o) = @int * o
  define_method(:"*/ ??/\n#error x\\") { |asm| asm + 1 }
  define_method(:"a\0b") { |typeof| typeof + 2 }
  alias :"\"%s%n" :*
  def 😀?(_, _, __attribute__) = __attribute__ > 1
end
K = { "*/": 1, "??/": 2, "\0": 3, "\n#": 4 }
def kw(**h) = h[:"*/"] + h[:"\\\n"]
$é = 0
def go(n)
  t = Tëst日本.new(n, 日本: 3)
  $é += 1
  v = case n.to_s when "*/" then 1 when "\0" then 2 when "??/" then 3 when "7" then 4 else 5 end
  w = case K.keys[n % 4] when :"*/" then 1 when :"\0" then 2 when :"??/" then 3 else 5 end
  t / 2 + t * 2 + t.send(:"*/ ??/\n#error x\\", n) + t.send(:"a\0b", n) + t.send(:"\"%s%n", 1) + t.日本 +
    (t.😀?(1, 2, n) ? 1 : 0) + v + w + kw("*/": 1, "\\\n": 2) + "\x001??=\e\xff #{n}\\".b.sum + K[:"\0"] + $é + ("*/" =~ /\*\/|\0/)
end
p 3000.times.sum { go(it) }
begin; go(nil); rescue => e; p e.backtrace_locations[0].label; end
