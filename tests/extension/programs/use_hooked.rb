# Ways in which an application uses the hooks that an extension also needs.
$VERBOSE = nil
$stdout.sync = true
require "hooked"
require "hot"

def alone
  Process.wait(fork { [Meter.total(3), Meter.new.total(3), Hot.tarai(3, 2, 1)] and yield })
end

def redefine
  Meter.class_eval { def step = 5 }
  def Meter.unit = 7
  p [Meter.new.total(3), Meter.total(3)]
end

def chain(scope, name, log)
  old = :"#{name}_#{log.object_id}"
  scope.alias_method(old, name)
  scope.define_method(name) { |*arguments| (log << name) && __send__(old, *arguments) }
end

NAMES = %i[
  method_added method_removed method_undefined singleton_method_added append_features prepend_features extend_object
  private public remove_const initialize_copy
].freeze

[Module, Class, Meter.singleton_class].each do |scope|
  alone do
    logs = [[], []]
    names = NAMES.select { |name| scope.method_defined?(name) || scope.private_method_defined?(name) }
    logs.each { |log| names.each { |name| chain(scope, name, log) } }
    logs.each(&:clear)
    Meter.include(Module.new).prepend(Module.new).extend(Module.new)
    Meter.class_eval { private :label }
    redefine
    p Meter.new.described(1), logs.map(&:tally)
  end
end

alone do
  old, added = Module.instance_method(:method_added), []
  Module.define_method(:method_added) { |name| old.bind_call(self, name) || added << name }
  redefine
  p Meter.new.described(1), added
end

# Callbacks that do not call on.
silent = proc do
  def method_added(_) = nil
  def singleton_method_added(_) = nil
  def const_added(_) = nil
end
[Module, Class, Meter.singleton_class, Object.singleton_class].each do |scope|
  [-> { scope.class_eval(&silent) }, -> { scope.prepend(Module.new(&silent)) }].each do |silence|
    alone do
      silence.call
      Meter.new.total(3)
      Meter.const_set(:FACTOR, 3)
      p Meter.new.total(3)
      redefine
    end
  end
end

alone do
  def Meter.singleton_method_added(_) = nil
  Meter.total(3)
  redefine
end

alone do
  %i[ancestors prepend method_defined? instance_method frozen? singleton_class? <=].each do |name|
    Meter.define_singleton_method(name) { |*| raise "the application's own #{name}" }
  end
  redefine
end

alone do
  klass = Class.new { private; def hidden = 1; public; def shown = 2 }
  p klass.private_instance_methods(false), klass.public_instance_methods(false)
  p Module.new { module_function; def f = 3 }.f
end

alone do
  [BasicObject, Object, Kernel, Module, Class].each(&:freeze)
  p Meter.new.described(2)
end

%i[dup clone].each do |copying|
  alone do
    copy = Meter.public_send(copying)
    copy.const_set(:FACTOR, 10)
    p [Meter.new.total(3), copy.new.total(3), copy.new.step, Meter.new.step]
  end
end

alone do
  calls = []
  TracePoint.new(:call) { |point| calls << point.method_id }.enable { Meter.total(2) }
  p calls
end

alone do
  Warning[:experimental] = false
  worker = Ractor.new { Meter.class_eval { def step = 9 } }
  worker.respond_to?(:value) ? worker.value : worker.take
  p Meter.new.total(3)
end
