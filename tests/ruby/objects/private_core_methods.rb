# The core goes on calling its own methods after a program has made them private.
class Stack < Array
  private(*Array.instance_methods(false) - %i[inspect to_s == each to_a to_ary])
end
stack = Stack.new([3, 1, 2])
p [stack, stack].transpose, [1, 2].product(stack), Marshal.load(Marshal.dump(stack)), format("%p", stack)
p((stack.pop rescue $!.message))

hidden = [String, Array, Hash].map { [it, it.instance_methods(false) - %i[to_s inspect == hash each]] }
hidden.each { |klass, names| klass.class_eval { private(*names) } }
p Time.at(0).utc.strftime("%F"), Marshal.load(Marshal.dump({ a: [1] })), Rational("1/2"), Struct.new(:a).new(1).to_h
p Regexp.union("a", "b"), File.basename("a/b.c", ".*"), (1..3).each_slice(2).to_a
p(("a".upcase rescue $!.message))
