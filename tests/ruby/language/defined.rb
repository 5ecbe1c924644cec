class Parent
  def inherited_one = nil

  protected def guarded = nil
end

class Child < Parent
  Secret = 1
  private_constant :Secret
  def inherited_one = defined?(super)
  def own_one = defined?(super)
  def yields = [defined?(yield), -> { defined?(yield) }.call]
  def sees(other) = defined?(other.guarded)
end

local = 1
@set = nil
$set = nil
child = Child.new
p [defined?(local), defined?(@set), defined?(@unset), defined?($set), defined?($unset), defined?(@@unset)]
p [defined?(nil), defined?(self), defined?(true), defined?(1), defined?(local = 2), defined?(local && missing), local]
p [defined?(Child), defined?(Missing), defined?(::Child), defined?(Child::Secret), defined?(Missing::Child)]
p [defined?(puts), defined?(missing), defined?(child.puts), defined?(puts(missing)), defined?([local, missing])]
p [defined?(child.guarded), child.sees(child), child.inherited_one, child.own_one, child.yields, child.yields {}]
p [defined?(raise.size), $!]
p defined?(p(1).succ.succ)
"ab" =~ /(a)(x)?/
p [defined?($1), defined?($2), defined?($&), defined?($~)]
