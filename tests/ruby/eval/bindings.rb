def attempt
  p yield
rescue ScriptError, StandardError => error
  p error.class
end

outer = 1
p eval("outer += 1"), outer
eval("inner = 5")
p defined?(inner)

kept = binding
kept.eval("added = outer * 10")
kept.local_variable_set(:other, 3)
p kept.eval("added + other"), kept.local_variable_defined?(:added), binding.local_variable_defined?(:added)
p kept.dup.tap { it.local_variable_set(:copied, 1) }.local_variables - kept.local_variables
p kept.local_variable_set(:if, 1), kept.local_variable_get(:if)
attempt { kept.local_variable_get(:missing) }
attempt { kept.local_variable_set(:$global, 1) }

def with_block = eval("yield 2")
def early = [eval("return :early"), :late]
def forwarding(*, **, &) = eval("collect(*, **, &)")
def collect(*list, **table) = [list, table, yield]
p with_block { it + 1 }, early, forwarding(1, a: 2) { 3 }

class Parent
  def greet(name) = "hello #{name}"
end

class Child < Parent
  LIMIT = 3
  def greet(name) = eval("super(name) + LIMIT.to_s")
end
p Child.new.greet("you")
p Child.class_eval("def extra = LIMIT; instance_method(:extra).owner"), Child.new.extra
p Object.new.instance_eval("@value = outer; def own = @value; [own, singleton_methods]")

counter = [0].then { |(count)| -> { count += 1 } }
counter.binding.local_variable_set(:count, 41)
p counter.call

p eval("[__FILE__, __LINE__, __dir__]", nil, "some/where.rb", 40), eval("__dir__")
p eval("__ENCODING__".encode("ISO-8859-1")), eval("été = 1; local_variables.first")
p eval("outer", TOPLEVEL_BINDING), TOPLEVEL_BINDING.receiver
"abc" =~ /b/
p eval("$~.pre_match")
attempt { eval("1 +") }
attempt { eval("break") }
attempt { eval("1", Object.new) }
p Fiber.new { eval("#{"[" * 200}#{"]" * 200}").flatten }.resume
