# Says what a call from compiled code reaches, and which of the core's methods are still CRuby's own.

# The TARGET_ numbers of c/support.h.
RUBY, C, BUILT_IN, ATTRIBUTE, MEMBER, OWN = *0..5
IMMEDIATES = [::Integer, ::Float, ::Symbol, ::NilClass, ::TrueClass, ::FalseClass].freeze
RECORDS = [::Struct, *(::Data if RUBY_VERSION >= "3.2")].freeze
# Those of Object and of Module that have fast paths.
INHERITED = {
  ::BasicObject => %i[== != equal? !],
  ::Kernel => %i[nil? class frozen? freeze is_a? kind_of? loop tap then rand],
  ::Module => %i[== ===]
}.compare_by_identity.freeze
# Kernel's other functions may look at their caller, which should then be the right line.
CONVERSIONS = %i[Array Complex Float Integer Rational String format sprintf rand].freeze
# The core defines some of these as aliases.
SYNONYMS = [
  %i[size length], %i[map collect], %i[map! collect!], %i[select filter], %i[== ===], %i[push append],
  %i[inject reduce], %i[unshift prepend], %i[find detect], %i[index find_index], %i[is_a? kind_of?],
  %i[replace initialize_copy], %i[to_s inspect], %i[to_sym intern], %i[fdiv quo],
  %i[add <<], %i[each each_pair], %i[then yield_self], %i[key? has_key? include? member?]
].freeze

# A method is known by its compiled form, since another may come to have the same file, line and name.
def self.method_indexes(program)
  places = METHODS.each_with_index.to_h { |(name, line), index| [[@literals[name].name.b, line], index] }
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
def self.name_of(index) = @literals[METHODS[index][0]]
def self.public?(klass, name) = reflect(klass, :public_method_defined?, name)

def self.built_in?(method, name)
  return false unless method

  is_same = method.original_name == name || SYNONYMS.any? { |names| ([name, method.original_name] - names).empty? }
  is_same && (method.source_location.nil? || method.source_location[0].start_with?("<internal:"))
end

def self.intact?(klass, name)
  built_in?(method_in(klass, name), name) && (name.start_with?("initialize") || public?(klass, name))
end

# A path that ends in a dot stands for the module's own methods.
def self.intact_classes
  IMMEDIATES.each { |klass| hear_from(klass) }
  NEEDS.map do |methods|
    holders = methods.map { |path, _| ::Object.const_get(path.delete_suffix(".")) }
    are_intact = methods.zip(holders).all? do |(path, name), holder|
      klass = path.end_with?(".") ? holder.singleton_class : holder
      hear_from(klass)
      intact?(klass, name)
    end
    are_intact && holders[0]
  end
end

# Only Integers have fast paths for bits, and only numbers for arithmetic and order.
def self.lost_operators
  IMMEDIATES.product(OPERATORS).filter_map do |klass, name|
    is_used = name.match?(/[&|^]|<<|>>/) ? klass == ::Integer : klass <= ::Numeric || name.match?(/\A(?:==|!|nil)/)
    "#{klass}##{name}" if is_used && !intact?(klass, name)
  end
end

# What a site's call reaches on instances of a class: its name, its target, and an accessor's variable or index.
def self.resolve(site, klass, receiver, sent_name)
  _, name, count, kinds, candidates, caller = SITES[site]
  name = @literals[name]
  return [name, sent_target(klass, name, sent_name, candidates)] if sent_name

  method = kinds.include?(:super) ? after(method_in(klass, name), caller) : method_in(klass, name)
  return [name, RUBY] if kinds.include?(:symbol) && !public?(klass, name)
  return [name, RUBY] if method.nil? || (kinds.include?(:public) && !callable?(klass, method, name, caller))

  hear_from(klass)
  own = candidates.index(name == :new ? initializer_index(method, receiver) : callable_index(method))
  return [name, OWN + own] if own
  return [name, RUBY] if kinds.include?(:keywords) || kinds.include?(:super)

  [name, *foreign_target(klass, method, name, count, kinds.include?(:public))]
end

def self.sent_target(klass, sender, name, candidates)
  return RUBY unless intact?(klass, sender) && (sender != :public_send || public?(klass, name))

  hear_from(klass)
  own = candidates.index(callable_index(method_in(klass, name))) if @watched_names.key?(name)
  own ? OWN + own : RUBY
end

def self.initializer_index(method, receiver)
  return unless method.owner == ::Class && built_in?(method, :new)

  hear_from(receiver)
  callable_index(method_in(receiver, :initialize))
end

# Under an alias, `super` is left to CRuby.
def self.callable_index(method)
  index = method && index_of(method)
  index if index && (!METHODS[index][3] || method.name == method.original_name)
end

def self.callable?(klass, method, name, caller)
  return true if public?(klass, name)
  return false unless reflect(klass, :protected_method_defined?, name)

  around = @scopes[METHODS[caller][2]].receiver
  own = method_in(around, name_of(caller)) if ::Class === around
  own && index_of(own) == caller && reflect(around, :<=, method.owner)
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
  is_record = ::Class === owner && RECORDS.include?(owner.superclass) && intact?(singleton_class_of(owner), :members)
  is_record ? owner.members : []
end

# The method that `super` reaches from the file's method of that index.
def self.after(method, index)
  method = method.super_method while method && index_of(method) != index
  method&.super_method
end
