# Hears when the application changes a method or a constant, so that compiled code can drop what it has cached.
#
# CRuby tells of such changes in two ways, and each needs its own kind of hook.
#
# An *action*, such as `private` or `append_features`, makes the change itself. An override that does not call on makes
# no change, so it is enough to replace the method where it stands with one that also reports. c/hooks.c does that.
#
# A *callback*, such as `method_added`, only reports a change, and an override often does not call on. So a watcher, a
# prepended module, stands in front of it. An alias chain then takes the watcher's method for the old callback, and its
# `super` would lead back to the new one for ever. So whenever a callback is redefined the watcher gets a new method,
# and its previous one does from then on just what the old callback did.

MAIN = TOPLEVEL_BINDING.receiver
METHOD_CALLBACKS = %i[method_added method_removed method_undefined].freeze
SINGLETON_CALLBACKS = %i[singleton_method_added singleton_method_removed singleton_method_undefined].freeze
CALLBACKS = [*METHOD_CALLBACKS, *SINGLETON_CALLBACKS, *(:const_added if RUBY_VERSION >= "3.2")].freeze
VISIBILITIES = %i[public protected private module_function public_class_method private_class_method].freeze
MIXING = %i[append_features prepend_features].freeze
ACTIONS = {
  ::Module => [*VISIBILITIES, *MIXING, :extend_object, :private_constant, :remove_const, :initialize_copy, :freeze],
  MAIN.singleton_class => %i[public private],
  ::TracePoint.singleton_class => %i[new trace],
  ::Kernel => %i[set_trace_func],
  ::Thread => %i[set_trace_func add_trace_func],
  ::Proc => %i[binding],
  ::Ractor.singleton_class => %i[new]
}.compare_by_identity.freeze

# A module may give any of these names a meaning of its own.
REFLECTION = %i[
  <= ancestors autoload? const_defined? const_get define_method frozen? instance_method instance_variable_get
  method_defined? prepend_features private private_method_defined? protected_method_defined? public_method_defined?
  singleton_class singleton_class?
].to_h { |name| [name, ::Module.instance_method(name)] }.then { |methods| table(methods) }.freeze

def self.reflect(scope, name, *arguments) = REFLECTION[name].bind_call(scope, *arguments)

def self.method_in(scope, name)
  is_defined = reflect(scope, :method_defined?, name) || reflect(scope, :private_method_defined?, name)
  reflect(scope, :instance_method, name) if is_defined
end

def self.can_listen? = ![::BasicObject, ::Module, ::Class].any? { |scope| reflect(scope, :frozen?) }

def self.listen
  ACTIONS.each do |scope, names|
    next if reflect(scope, :frozen?)

    names.each { |name| watch_action(scope, name) }
  end
  watch_all_modules
  watch_callbacks(MAIN.singleton_class, SINGLETON_CALLBACKS)
  admit_ractors if ::Ractor.count > 1
  ::ObjectSpace.each_object(::TracePoint) { |trace| notice_trace(trace) }
  stop("the application traces calls") if has_trace_function?
end

# Nothing tells of an earlier `set_trace_func`, but it makes objects for each call.
def self.has_trace_function?
  ::Array.new(3) do
    before = ::GC.stat(:total_allocated_objects)
    main_ractor?
    ::GC.stat(:total_allocated_objects) - before
  end.min > 0
end

def self.watch_action(scope, name)
  prepended = reflect(scope, :ancestors).take_while { |ancestor| !scope.equal?(ancestor) }
  original = method_in(scope, name)
  original = original.super_method while original && prepended.include?(original.owner)
  quietly { replace_action(scope, name, original, reflect(scope, :public_method_defined?, name)) } if original
end

def self.watch_all_modules
  watch_callbacks(::Module, CALLBACKS)
  watch_callbacks(::Class, CALLBACKS.reject { |name| hears?(::Class, name) } | [:method_added])
end

# A callback is the first to be told of its own definition, so `singleton_method_added` is watched even before that.
def self.hear_from(klass)
  reflect(klass, :ancestors).each do |scope|
    next if @heard.key?(scope) || listener_of(scope)

    @heard[scope] = true
    is_singleton = reflect(scope, :singleton_class?)
    listener, names = is_singleton ? [scope, SINGLETON_CALLBACKS] : [reflect(scope, :singleton_class), CALLBACKS]
    watch_callbacks(listener, names.reject { |name| hears?(listener, name) } | [:singleton_method_added])
  end
end

# Every extension marks its watchers with the class that they are prepended to.
def self.listener_of(scope) = reflect(scope, :instance_variable_get, :@pyrope_listener)
def self.own_watcher?(scope) = @watchers.key?(scope)

# Other extensions' watchers always call on, so it does no harm to stand behind them.
def self.hears?(listener, name)
  method = method_in(listener, name)
  method = method.super_method while method && listener_of(method.owner) && !own_watcher?(method.owner)
  method && own_watcher?(method.owner)
end

# The method that the class would have without its watchers.
def self.callback_of(listener, name)
  method = method_in(listener, name)
  method = method.super_method while method && listener.equal?(listener_of(method.owner))
  method
end

def self.watch_callbacks(listener, names)
  return if reflect(listener, :frozen?)

  names.each do |name|
    callback = callback_of(listener, name) or next
    watcher = front_watcher(listener)
    add_hook(watcher, name, callback) unless @watchers[watcher].key?(name)
  end
end

def self.front_watcher(listener)
  front = reflect(listener, :ancestors).take_while { |scope| listener_of(scope) }
  front.find { |watcher| own_watcher?(watcher) } || quietly do
    watcher = ::Module.new
    watcher.instance_variable_set(:@pyrope_listener, listener)
    @watchers[watcher] = {}
    reflect(watcher, :prepend_features, listener)
    watcher
  end
end

# It is made by `def`, since every Ractor may call it.
def self.add_hook(watcher, callback_name, callback)
  number = @watchers[watcher][callback_name] = keep_original(callback)
  quietly do
    watcher.module_eval(<<~RUBY, __FILE__, __LINE__ + 1)
      def #{callback_name}(name)
        return ::#{name}.call_original(#{number}, self, name) if defined?(::#{name}::SUPERSEDED#{number})

        super if ::#{name}.notice_callback(:#{callback_name}, self, name)
      end
    RUBY
    reflect(watcher, :private, callback_name)
  end
end

def self.renew_hooks(listener, name)
  callback = callback_of(listener, name) or return
  @watchers.to_a.each do |watcher, numbers|
    next unless listener.equal?(listener_of(watcher)) && (number = numbers[name])

    add_hook(watcher, name, callback)
    switch(:"SUPERSEDED#{number}", true)
  end
end

# False for a definition that an extension makes for itself, of which the application should not hear.
def self.notice_callback(callback, receiver, name)
  return false if ::Thread.current[:pyrope_is_quiet]
  return notice_from_ractor unless main_ractor?

  scope = SINGLETON_CALLBACKS.include?(callback) ? singleton_class_of(receiver) : receiver
  if CALLBACKS.include?(name)
    @heard.clear
    renew_hooks(scope, name) unless callback == :const_added
    watch_callbacks(scope, [name, callback]) if callback == :singleton_method_added
  end
  notice(name)
  true
end

def self.notice_action(action, receiver, arguments, result)
  return if ::Thread.current[:pyrope_is_quiet]
  return action == :binding || notice_from_ractor unless main_ractor?

  case action
  when *MIXING then notice_mixin(arguments[0])
  when :extend_object then notice_mixin(singleton_class_of(arguments[0])) if watched_object?(arguments[0])
  when :initialize_copy then notice_copy(arguments[0])
  when :new, :trace then notice_trace(result)
  when :binding then refuse_binding(receiver)
  when :set_trace_func, :add_trace_func then stop("the application traces calls") if arguments[0]
  else arguments.flatten.each { |name| notice(name.to_s.to_sym) }
  end
end

# Thunks cannot be added to a frozen class.
def self.before_freezing(scope) = (define_all_thunks if ::BasicObject.equal?(scope) && main_ractor?)

# Compiled code shares its caches, so from now on each entry declines a call from any Ractor but the main one.
def self.admit_ractors
  return if !main_ractor? || @has_ractors

  @has_ractors = true
  entries = ENTRIES.each_index.map { |n| "alias main#{n} run#{n}; def run#{n}(...) = main_ractor? ? main#{n}(...) : self" }
  quietly { singleton_class.class_eval(entries.join("\n")) }
end

def self.notice_mixin(scope)
  @heard.clear
  watch_all_modules if reflect(::Class, :<=, scope)
  notice
end

# A copy of a module has the same code, guards included, but constants of its own.
def self.notice_copy(original)
  copied = [original, singleton_class_of(original)]
  is_own = @scopes.values.any? { |scope| copied.any? { |each| each.equal?(scope.receiver) } }
  stop("the application has copied one of the file's modules") if is_own
end

def self.notice_trace(trace) = (stop("the application traces calls") if sees_inside_methods?(trace))

def self.main_ractor? = ::Ractor.current.equal?(MAIN_RACTOR)
def self.watched_object?(object) = ::Module === object || MAIN.equal?(object)
def self.singleton_class_of(object) = reflect(object, :singleton_class)

MAIN_RACTOR = ::Ractor.main
@heard = {}.compare_by_identity
# For each watcher, by the names of its hooks, the numbers under which their old callbacks are kept.
@watchers = {}.compare_by_identity
