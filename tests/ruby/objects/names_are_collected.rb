# A name that is only asked about does not become a Symbol for good.
def leaks?
  100_000.times { |n| yield "Name#{n}" }
  GC.start
  Symbol.all_symbols.size > 90_000
end

class Ghost
  def method_missing(_name) = nil
end

p(leaks? { |name| self.respond_to?("a#{name}") || Object.method_defined?("b#{name}") })
p(leaks? { |name| Ghost.new.send("c#{name}") || Ghost.new.public_send("d#{name}") })
p(leaks? { |name| Object.const_defined?("E#{name}") || instance_variable_get("@f#{name}") || Object.class_variable_defined?("@@g#{name}") })
