# Methods that act on their caller's scope, called from loops and blocks.
def hot(name) = puts("#{name}: #{Array.new(3) { |round| yield round }}")

class Account
  private

  %i[a b].each { |name| attr_accessor name }
  %i[c d].each { |name| define_method(name) { 1 } }
  %i[e f].each { |name| Account.attr_reader name }
  %i[attr_reader attr_writer].each { |definer| send(definer, :g) }

  public

  index = 0
  while (index += 1) < 3
    private
    attr_reader :"hidden#{index}"
    public
    attr_reader :"shown#{index}"
  end
end
p Account.private_instance_methods(false).sort, Account.public_instance_methods(false).sort

def protected_class = Class.new { protected; define_method(:a) { 1 } }
hot(:protected) { protected_class.protected_instance_methods(false) }

def sent_class = Class.new { send(:private); attr_reader :a }
hot(:sent) { sent_class.private_instance_methods(false) }

def functions = Module.new { module_function; def f = 1 }
hot(:module_function) { functions.singleton_methods }

module Outer
  INNER = 1

  def self.sees_inner? = Module.constants.include?(:INNER)
  def self.around = Module.send(:nesting)

  def self.lazy(name)
    Kernel.autoload(name, "set")
    [constants.include?(name), Object.constants.include?(name)]
  end
end
hot(:constants) { Outer.sees_inner? }
hot(:nesting) { Outer.around }
hot(:autoload) { Outer.lazy(:"Lazy#{it}") }

def given = [Kernel.block_given?, send(:block_given?)]
hot(:given) { given { 0 } }

def own_name = send(:__callee__)
alias other_name own_name
hot(:callee) { [own_name, other_name] }

def forward(count, *arguments, &block) = (Object.new.instance_eval(*arguments, &block); count)
hot(:forward) { forward(it, "count += 5") }

def by_string(count) = (send("eval", "count += 70"); [count, send(:local_variables)])
hot(:by_string) { by_string(it) }
