# What reflection shows of `for`, lambdas, composed Procs, `eval` and `defined?`.
class Arity
  def each(&block) = p([block.arity, block.parameters.flatten])
end

for a, b in Arity.new do end
for @a in Arity.new do end

wide = ->(a,
          b) do
end
p wide.source_location[1]

doubled = ->(number) { number * 2 }
define_singleton_method(:composed, doubled >> doubled)
p composed(1), 5.instance_exec(1, &proc { |a, b| a + b }.curry).call(2)

path = "\u3042".encode("EUC-JP")
p eval("[__FILE__, proc {}.source_location[0]]", nil, path) == [path, path]
1.times do
  eval("return")
rescue LocalJumpError => error
  p error.message
end

class Secretive
  def respond_to?(name, all = false) = name == :claimed
  def hidden = nil
  def answers = [defined?(claimed), defined?(hidden), defined?(self.hidden)]
end

module Extra
  refine(Integer) { def extra = nil }
end
using Extra
p Secretive.new.answers, defined?(1.extra), 1.instance_eval { defined?(extra) }

scope = binding
scope.eval("using Module.new { refine(Integer) { def doubled = self * 2 } }")
p scope.eval("4.doubled")

# A thread has flip-flops of its own.
inside = proc { |number| true if (number == 2)..(number == 4) }
p [inside[2], Thread.new { inside[3] }.value, inside[3], inside[4], inside[5]]
