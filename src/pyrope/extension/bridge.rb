# Runs in CRuby, in the extension's module, after definitions.rb and the tables that `pyrope ext` writes.

# A copy of the source beside the extension is the truth: if it differs, the compiled code is stale.
def self.load_source(library)
  @path = File.join(File.dirname(File.expand_path(library)), FILE_NAME)
  @path = File.realpath(@path) if File.file?(@path)
  return warn "pyrope: #{@path} was loaded first, so it runs uncompiled" if $LOADED_FEATURES.include?(@path)

  if File.file?(@path) && File.binread(@path) != SOURCE
    warn "pyrope: #{@path} has changed since #{File.basename(library)} was built, so it runs uncompiled"
    return require @path
  end
  RubyVM::InstructionSequence.compile(GUARDED_SOURCE.dup.force_encoding(Encoding::UTF_8), @path, @path).eval
  $LOADED_FEATURES << @path
  note_change
end

# Decides which entries may run. It is called before the first, and after any change that might matter.
def self.connect(version)
  modules = MODULE_PATHS.map { |path| path.inject(Object) { |holder, name| module_in(holder, name) } }
  changed = changed_names(modules) if modules.all?
  with_guest_connected(version, changed && modules, TOPLEVEL_BINDING.receiver) do
    bindings = constant_bindings(modules)
    passing = bindings.reject { |binding| Ractor.shareable?(binding.last) && adopt(binding) }
    ENTRIES.map { |entry| plan(entry, changed, modules, bindings, passing) }
  end
end

def self.module_in(holder, name)
  found = constant(holder, name) if holder
  found if Module === found && !equal?(found)
end

def self.constant_bindings(modules)
  CONSTANTS.map { |holder, name| [modules[holder], name, constant(modules[holder], name)] }
end

def self.plan(entry, changed, modules, bindings, passing)
  title, names, uses_module_state = entry
  relied_on = bindings.select { |_, name| names.include?(name) }
  obstacles = (names & changed) + relied_on.filter_map { |_, name, value| name if equal?(value) }
  report("#{title} runs in CRuby while the program has its own #{obstacles.join(", ")}") if obstacles.any?
  return if obstacles.any?

  copied = relied_on.select { |binding| passing.any? { |each| each.equal?(binding) } }
  copied += modules[1...OWN_COUNT].map { |own| [own, nil, own] } if uses_module_state
  [relied_on, copied]
end

# The names of methods and constants that mean something else here than in the guest; or nil if nothing can run.
def self.changed_names(modules)
  guest_definitions, guest_lineages, guest_constants = description
  return unless guest_definitions

  own = modules.first(OWN_COUNT)
  own_scopes = scopes_of(own, TOPLEVEL_BINDING.receiver)
  core = CORE_NAMES.filter_map { |name| module_in(Object, name) }
  scopes = own_scopes + core + core.map(&:singleton_class)
  watch(scopes, own_scopes)
  if lineages(own_scopes) != guest_lineages
    return report("everything runs in CRuby, since the file's ancestors have changed")
  end

  found = definitions(scopes, own_scopes, @path)
  shadowing = own.drop(1).zip(guest_constants).flat_map { |holder, expected| (holder.constants & NAMES) - expected }
  ((found - guest_definitions) + (guest_definitions - found)).map { |_, name| name } + shadowing + @undefined
end

def self.description
  return @description if defined?(@description)

  @description = start_guest
  warn "pyrope: the compiled code of #{@path} could not start, so it runs uncompiled" unless @description
  @description
end

def self.report(message)
  warn "pyrope: #{message}" unless ["", "0"].include?(ENV.fetch("PYROPE_STATS", ""))
end

@undefined = []

def self.watch(scopes, own_scopes)
  @watched = scopes.flat_map(&:ancestors).each_with_object({}.compare_by_identity) { |scope, set| set[scope] = true }
  # A class with a hook of its own may not pass the news on, so the file's modules are watched directly too.
  [Module, *own_scopes.select(&:singleton_class?)].each { |scope| scope.prepend(Watcher) }
end

def self.notice(scope, name = nil, is_undefined: false)
  return unless @watched.key?(scope) && (name.nil? || NAMES.include?(name))

  @undefined |= [name] if is_undefined
  note_change
end

def self.notice_object(object)
  note_change if TOPLEVEL_BINDING.receiver.equal?(object) || @watched.key?(object)
end

bridge = self
Watcher = Module.new do
  hooks = {
    method_added: proc { |name| bridge.notice(self, name) },
    method_removed: proc { |name| bridge.notice(self, name) },
    method_undefined: proc { |name| bridge.notice(self, name, is_undefined: true) },
    singleton_method_added: proc { |name| bridge.notice(singleton_class, name) },
    singleton_method_removed: proc { |name| bridge.notice(singleton_class, name) },
    singleton_method_undefined: proc { |name| bridge.notice(singleton_class, name, is_undefined: true) },
    append_features: proc { |target| bridge.notice(target) },
    prepend_features: proc { |target| bridge.notice(target) unless equal?(Watcher) },
    extend_object: proc { |target| bridge.notice_object(target) },
    const_added: proc { |name| bridge.notice(self, name) }
  }
  hooks.each do |name, hook|
    next unless Module.private_method_defined?(name)

    define_method(name) { |argument| super(argument).tap { instance_exec(argument, &hook) } }
    private name
  end
end
