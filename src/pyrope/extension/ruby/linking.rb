# Finds the real classes and constants behind the model, checks the optimizer's assumptions, and says what a generic
# call reaches.

# The TARGET_ numbers of c/support.h.
RUBY, C, BUILT_IN, ATTRIBUTE, MEMBER = *0..4
MOST_LIKES = 8
IMMEDIATES = [::Integer, ::Float, ::Symbol, ::NilClass, ::TrueClass, ::FalseClass].freeze
STORAGES = [*IMMEDIATES, ::String, ::Array, ::Hash].freeze
RECORDS = [::Struct, *(::Data if RUBY_VERSION >= "3.2")].freeze
# Those that a generic call does in line.
INHERITED = {
  ::BasicObject => %i[== != equal? !], ::Kernel => %i[nil? is_a? kind_of?], ::NilClass => %i[nil?], ::Symbol => %i[==],
  ::TrueClass => %i[!], ::FalseClass => %i[!]
}.compare_by_identity.freeze
# Kernel's other functions may look at their caller, which should then be the right line.
CONVERSIONS = %i[Array Complex Float Integer Rational String format sprintf rand].freeze
# The core defines some of these as aliases.
SYNONYMS = [
  %i[size length], %i[map collect], %i[map! collect!], %i[select filter], %i[== ===], %i[push append],
  %i[inject reduce], %i[unshift prepend], %i[find detect], %i[index find_index], %i[is_a? kind_of?],
  %i[new []], %i[select find_all], %i[to_s inspect], %i[to_sym intern], %i[fdiv quo],
  %i[abs magnitude], %i[% modulo], %i[succ next], %i[to_i to_int], %i[then yield_self],
  %i[each each_pair], %i[key? has_key? include? member?]
].freeze

@likes, @readers, @earlier_classes = Array.new(CLASSES.size) { [] }, table, table
@met = table.compare_by_identity

# A method is known by its compiled form, since another may come to have the same file, line and name.
def self.method_indexes(program)
  places = METHODS.to_h { |index, (name, line)| [[LITERALS[name].name.b, line], index] }
  found = {}.compare_by_identity
  each_code_in(program) do |code|
    index = places[[code.label.b, code.first_lineno]]
    found[code] = index if index
  end
  found
end

def self.each_code_in(outer)
  pending = [outer]
  while (code = pending.pop)
    code.each_child { |child| pending << child }
    yield code
  end
end

def self.index_of(method) = @method_indexes[::RubyVM::InstructionSequence.of(method)]
def self.name_of(index) = LITERALS[METHODS[index][0]]
def self.public?(klass, name) = reflect(klass, :public_method_defined?, name)

def self.built_in?(method, name)
  return false unless method

  is_same = method.original_name == name || SYNONYMS.any? { |names| ([name, method.original_name] - names).empty? }
  is_same && (method.source_location ? method.source_location[0].start_with?("<internal:") : original?(method))
end

# A C extension's method has no location either. CRuby marks those that it started with, but not a Struct's own, and
# can only be asked about a class that reaches it.
def self.original?(method)
  owner, name = method.owner, method.name
  klass = [owner, ::Range, ::String].find { |each| ::Class === each && owner.equal?(method_in(each, name)&.owner) }
  !klass || basic?(klass, name) || basic?(klass, method.original_name) ||
    RECORDS.any? { |record| reflect(owner, :<=, singleton_class_of(record)) }
end

# Running code keeps the classes of its generation, for the objects that its exit has yet to make.
def self.link(generation)
  @earlier_classes[generation] = @classes
  @awaits_autoload = false
  quietly do
    @classes = CLASSES.map { |kind, path, storage| real_class(kind, path, storage) }
    holding = FACTS.map { |fact| holds_in_model?(*fact) }
    FACTS.each_with_index { |fact, index| note_broken(*fact) unless holding[index] } if @has_loaded
    held = FACTS.select.with_index { |_, index| holding[index] }.group_by { |model, *| model }
    members = @likes.each_with_index.map do |likes, model|
      fitting = likes.select { |like| held.fetch(model, []).all? { |_, *fact| holds?(like, *fact) } }
      @classes[model] ? [@classes[model], *fitting] : fitting
    end
    [members, NEEDS.map { |facts| facts.all? { |index| holding[index] } }, CONSTANTS.map { |each| linked_constant(*each) }]
  end
end

def self.note_broken(model, test, name = nil, *)
  @replaced["#{LITERALS[CLASSES[model][1][-1]]}##{LITERALS[name]}"] = true if test == :reaches?
end

# Classes

def self.real_class(kind, path, storage)
  return singleton_class_of(MAIN) if kind == :main
  return false if kind == :stand_in

  found = path.inject(::Object) do |scope, index|
    name = LITERALS[index]
    break unless ::Module === scope && loaded?([scope], name) && reflect(scope, :const_defined?, name, false)

    reflect(scope, :const_get, name, false)
  end
  return false unless ::Module === found

  kind == :singleton ? singleton_class_of(found) : storage_of(found) == storage && found
end

def self.storage_of(klass) = STORAGES.find { |storage| reflect(klass, :<=, storage) }&.name&.to_sym

def self.meet(model, klass)
  kind, _, storage = CLASSES[model]
  likes = @likes[model]
  is_open = kind == :stand_in || (kind == :class && @classes[model] && reflect(klass, :<=, @classes[model]))
  return unless is_open && storage_of(klass) == storage && likes.size < MOST_LIKES
  return if [@classes[model], *likes].any? { |known| klass.equal?(known) }

  likes << klass
  forget
end

def self.meet_receiver(entry, klass) = ENTRIES[entry][1].each { |model| meet(model, klass) }

# A side exit may have been for an instance of the application's subclass.
def self.meet_subclass(klass)
  return if !klass || @met.key?(klass)

  @met[klass] = true
  @classes.each_with_index { |exact, model| meet(model, klass) if exact }
end

# Constants

def self.loaded?(scopes, name)
  scopes.each { |scope| hear_from(scope) }
  is_pending = scopes.any? { |scope| reflect(scope, :autoload?, name) }
  @awaits_autoload ||= is_pending
  !is_pending
end

# It is looked up from a class of the model, or else from a class body's scope.
def self.linked_constant(body, model, path, expected_class, expected_literal)
  first, *inner = LITERALS.values_at(*path)
  found = model ? scoped_constant(@classes[model], first) : @scopes[body] && lexical_constant(@scopes[body], first)
  inner.each { |name| found &&= scoped_constant(found[0], name) }
  return self unless found
  return found[0] unless expected_class || expected_literal

  expected = expected_class ? @classes[expected_class] : LITERALS[expected_literal]
  expected && same?(expected, found[0]) ? expected : self
end

def self.same?(expected, value) = ::Float === expected ? ::Float === value && expected.to_s == value.to_s : expected.equal?(value)

def self.lexical_constant(scope, name)
  nesting, reader = @readers[[scope, name]] ||= scope.eval("[::Module.nesting, -> { [#{name}] if defined?(#{name}) }]")
  reader.call if loaded?([*nesting, ::Object], name)
end

def self.scoped_constant(scope, name)
  reader = @readers[name] ||= TOPLEVEL_BINDING.eval("->(scope) { [scope::#{name}] if defined?(scope::#{name}) }")
  reader.call(scope) if ::Module === scope && loaded?([scope], name)
end

# Assumptions

# A stand-in has no class of its own, so its likes speak for it.
def self.holds_in_model?(model, *fact)
  return @classes[model] && holds?(@classes[model], *fact) unless CLASSES[model][0] == :stand_in

  @likes[model].empty? || @likes[model].any? { |like| holds?(like, *fact) }
end

def self.holds?(klass, test, *details)
  hear_from(klass)
  __send__(test, klass, *details)
end

# `hops` counts the calls of `super` that lead to it.
def self.reaches?(klass, name, visibility, hops, test, *details)
  method = method_in(klass, LITERALS[name])
  return false unless method && (hops > 0 || reflect(klass, :"#{visibility}_method_defined?", LITERALS[name]))

  hops.times { method &&= method.super_method }
  method = method.super_method while method && test == :core? && ::Range.equal?(klass) && passes_on?(method)
  method && __send__(test, method, *details)
end

# Under an alias, `super` is left to CRuby.
def self.code?(method, index) = index_of(method) == index && (!METHODS[index][2] || method.name == method.original_name)
def self.core?(method, owner) = built_in?(method, method.name) && (owner.nil? || method.owner.equal?(@classes[owner]))
def self.accessor?(method, name, count) = method.original_name == LITERALS[name] && method.arity == count && !::RubyVM::InstructionSequence.of(method)
def self.attribute?(method, *details) = accessor?(method, *details) && method.source_location
def self.member?(method, *details) = accessor?(method, *details) && members_of(method.owner).any?
def self.allocator?(method) = core?(method, nil) && (::Class.equal?(method.owner) || reflect(method.owner, :singleton_class?))
def self.allocates?(klass) = ::Class === klass && allocates_like?(klass, ::Object)
def self.members?(klass, names) = members_of(reflect(klass, :ancestors).find { |each| members_of(each).any? }) == LITERALS.values_at(*names)
def self.inherits?(klass, ancestor, is_wanted) = @classes[ancestor] && !reflect(klass, :<=, @classes[ancestor]) != is_wanted
def self.keywords?(klass, is_wanted) = !klass.keyword_init? != is_wanted

# Generic calls

# What a site's call reaches on instances of a class: its name, its target, and an accessor's variable or index.
def self.resolve(site, klass)
  _, name, count, has_receiver = SITES[site]
  method = method_in(klass, name = LITERALS[name])
  hear_from(klass)
  return [name, RUBY] if method.nil? || (has_receiver && !public?(klass, name))

  [name, *foreign_target(klass, method, name, count, has_receiver)]
end

def self.foreign_target(klass, method, name, count, has_receiver)
  return [BUILT_IN] if inherited?(klass, method, name)
  return [RUBY] if ::RubyVM::InstructionSequence.of(method)

  # Of the methods that have no code, only those of `attr_accessor` and its like know their place.
  is_accessor = method.original_name == name && !IMMEDIATES.include?(klass) && method.arity == count
  return is_accessor ? [ATTRIBUTE, :"@#{name.name.delete_suffix("=")}"] : [RUBY] if method.source_location

  member = members_of(method.owner).index(name.name.delete_suffix("=").to_sym) if is_accessor
  return [MEMBER, member] if member

  [has_receiver || method.owner != ::Kernel || CONVERSIONS.include?(name) ? C : RUBY]
end

def self.inherited?(klass, method, name)
  return false unless INHERITED[method.owner]&.include?(name) && built_in?(method, name)

  name != :!= || ((equality = method_in(klass, :==)) && inherited?(klass, equality, :==))
end

def self.members_of(owner)
  is_record = ::Class === owner && RECORDS.include?(owner.superclass) && built_in?(method_in(singleton_class_of(owner), :members), :members)
  is_record ? owner.members : []
end

# The method that `super` reaches from the file's method of that index.
def self.after(method, index)
  method = method.super_method while method && index_of(method) != index
  method&.super_method
end
