# CRuby's side of the methods that run on copies. It comes after definitions.rb.

# Decides which entries may run. It is called before the first, and after any change that might matter.
def self.connect(version)
  modules = MODULE_PATHS.map { |path| path.inject(Object) { |holder, name| module_in(holder, name) } }
  changed = changed_names(modules) if modules.all?
  with_guest_connected(version, changed && modules, MAIN) do
    bindings = constant_bindings(modules)
    passing = bindings.reject { |binding| Ractor.shareable?(binding.last) && adopt(binding) }
    ENTRIES.map { |entry| plan(entry, changed, modules, bindings, passing) }
      .each_with_index { |plan, index| offer(index, false) unless plan }
  end
  ENTRIES.each_index { |index| offer(index, false) } unless changed
end

@wasteful = []

# Methods that run in place call one that is offered to the guest through its guard.
def self.offer(index, is_offered)
  return if @offered[ENTRIES[index].last] == is_offered

  @offered[ENTRIES[index].last] = is_offered
  switch(:"COPIES#{index}", is_offered)
  forget_calls
end

def self.start_offering
  @hidden = []
  offer_again
end

def self.offer_again
  ENTRIES.each_index { |index| offer(index, !@wasteful[index]) }
  note_change
end

def self.stop_copying(index)
  @wasteful[index] = true
  offer(index, false)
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
  own_scopes = scopes_of(own, MAIN)
  core = CORE_NAMES.filter_map { |name| module_in(Object, name) }
  scopes = own_scopes + core + core.map(&:singleton_class)
  watch(scopes)
  if lineages(own_scopes) != guest_lineages
    return report("everything runs in CRuby, since the file's ancestors have changed")
  end

  hidden = @hidden.filter_map { |scope, name| name if @watched.key?(scope) }
  found = definitions(scopes, own_scopes, @path)
  shadowing = own.drop(1).zip(guest_constants).flat_map { |holder, expected| (holder.constants & NAMES) - expected }
  ((found - guest_definitions) + (guest_definitions - found)).map { |_, name| name } + shadowing + hidden
end

def self.description
  return @description if defined?(@description)

  @description = start_guest
  warn "pyrope: the compiled code of #{@path} could not start, so it runs uncompiled" unless @description
  @description
end

def self.watch(scopes)
  @watched = scopes.flat_map(&:ancestors).each_with_object({}.compare_by_identity) { |scope, set| set[scope] = true }
  scopes.each { |scope| hear_from(scope) }
end

# That a name has been undefined, or has changed its visibility, does not show among the definitions.
def self.notice_for_guest(scope, name, is_hidden)
  return unless @hidden && (name.nil? || NAMES.include?(name))

  @hidden |= [[scope, name]] if is_hidden
  offer_again if @watched&.key?(scope)
end
