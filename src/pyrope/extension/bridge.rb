# Runs in CRuby, in the extension's module, after the tables that `pyrope ext` writes.

# A copy of the source beside the extension is the truth: if it differs, the compiled code is stale.
def self.load_source(library)
  @path = File.join(File.dirname(File.expand_path(library)), FILE_NAME)
  @path = File.realpath(@path) if File.file?(@path)
  return warn "pyrope: #{@path} was loaded first, so it runs uncompiled" if $LOADED_FEATURES.include?(@path)

  if File.file?(@path) && File.binread(@path) != SOURCE
    warn "pyrope: #{@path} has changed since #{File.basename(library)} was built, so it runs uncompiled"
    return require @path
  end
  program = RubyVM::InstructionSequence.compile(GUARDED_SOURCE.dup.force_encoding(Encoding::UTF_8), @path, @path)
  prepare_in_place(program)
  program.eval
  $LOADED_FEATURES << @path
end

# Sets the constant that a guard tests.
def self.switch(name, is_on)
  quietly { const_set(name, is_on) } unless const_defined?(name, false) && const_get(name) == is_on
end

def self.reports? = !["", "0"].include?(ENV.fetch("PYROPE_STATS", ""))

def self.report(message)
  $stderr.puts "pyrope: #{message}" if reports?
end

# The source has given its warnings once already.
def self.quietly
  hush(1)
  yield
ensure
  hush(-1)
end

# With no name, the scope's ancestors have changed.
def self.notice(scope, name = nil)
  return if equal?(scope) || Ractor.current != Ractor.main

  @heard.clear if name.nil? || HOOKS.include?(name)
  notice_in_place(scope, name)
end

def self.notice_object(object)
  notice(object.singleton_class) if Module === object || (Ractor.current == Ractor.main && MAIN.equal?(object))
end

# A copy of a module has the same code, guards included, but constants of its own.
def self.notice_copy(original)
  return unless Module === original && Ractor.current == Ractor.main

  holders = @scopes.values.map(&:receiver)
  stop_in_place if holders.any? { |holder| holder.equal?(original) || holder.equal?(original.singleton_class) }
end

def self.notice_visibility(holder, names)
  scopes = Module === holder ? [holder, holder.singleton_class] : [Object]
  scopes.product(names.flatten) { |scope, name| notice(scope, name.to_s.to_sym) }
end

def self.listen
  visibilities = %i[public protected private public_class_method private_class_method private_constant]
  [Module, MAIN.singleton_class].each do |scope|
    watcher = Module.new
    visibilities.select { |name| method_in(scope, name) }.each do |name|
      define_visibility_hook(watcher, name, scope.public_method_defined?(name))
    end
    scope.prepend(Watcher, watcher)
  end
end

# A class with a hook of its own may not pass the news on, so then it is watched directly.
def self.hear_from(klass)
  klass.ancestors.each do |scope|
    next if @heard.key?(scope)

    @heard[scope] = true
    listener, hooks = scope.singleton_class? ? [scope, HOOKS.grep(/singleton/)] : [scope.singleton_class, HOOKS]
    owners = hooks.filter_map { |hook| method_in(listener, hook)&.owner }
    listener.prepend(Watcher) unless listener.frozen? || owners.all? { |owner| Module <= owner }
  end
end

@heard = {}.compare_by_identity
MAIN = TOPLEVEL_BINDING.receiver
NOTICES = {
  method_added: "notice(self, argument)",
  method_removed: "notice(self, argument)",
  method_undefined: "notice(self, argument)",
  singleton_method_added: "notice(singleton_class, argument)",
  singleton_method_removed: "notice(singleton_class, argument)",
  singleton_method_undefined: "notice(singleton_class, argument)",
  append_features: "notice(argument)",
  prepend_features: "notice(argument) unless equal?(Watcher)",
  extend_object: "notice_object(argument)",
  initialize_copy: "notice_copy(argument)",
  const_added: "notice(self, argument)",
  remove_const: "notice(self, argument.to_sym)"
}.freeze
HOOKS = NOTICES.keys.select { |hook| Module.private_method_defined?(hook) }.freeze

# Its methods are made by `def`, since every Ractor may call them.
Watcher = Module.new
HOOKS.each do |hook|
  Watcher.module_eval("private; def #{hook}(argument) = [super, (::#{name}.#{NOTICES[hook]})][0]", __FILE__, __LINE__)
end
