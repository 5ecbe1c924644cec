class Data
  Primitive.class_forbid_allocation(self)
  @__makes_records = true

  class << self
    undef_method :new

    def define(*names, &block)
      names = Members.checked_names("data", names)
      klass = Members.subclass(self, DataClass)
      singleton = Primitive.singleton_class(klass)
      Primitive.method_store(singleton, :define, Primitive.method_new_undefined(singleton, :define))
      Members.declare(klass, names, true, false)
      inherited(klass)
      klass.module_eval(&block) if block
      klass
    end
  end

  def initialize(*arguments)
    Primitive.check_frozen(self)
    unless arguments.empty? || (arguments.size == 1 && Primitive.hash?(arguments[0]))
      raise Errors.arity(arguments.size, 0, 0)
    end

    __initialize(arguments[0] || {})
  end

  def __initialize(keywords)
    members = Members.of(self)
    raise __missing_members(members, keywords) if Primitive.hash_size(keywords) < members.names.size

    unknown = __store_members(members, keywords)
    Primitive.freeze(self)
    raise __missing_members(members, keywords) unless Primitive.record_is_complete(self)
    raise Errors.unknown_keywords(unknown) if unknown
  end

  # Returns the keys that name no member, if there are any.
  def __store_members(members, keywords)
    unknown = nil
    keywords.__each_entry do |key, value|
      index = members.index_of_name(key = DataClass.key(key))
      index ? Primitive.slot_set(self, index, value) : (unknown ||= []) << key
    end
    unknown
  end

  def __missing_members(members, keywords)
    Errors.missing_keywords(members.names - Primitive.hash_keys(keywords).map { |key| Convert.to_sym(key) })
  end

  def initialize_copy(source)
    return self if Primitive.same?(self, source)

    super
    Members.store_values(self, Members.values(source))
    Primitive.freeze(self)
  end

  def with(*arguments, **changes)
    raise Errors.arity(arguments.size, 0, 0) unless arguments.empty?
    return self if changes.empty?

    keywords = Members.of(self).to_hash_of(self)
    keywords.__merge(changes)
    DataClass.initialized(Primitive.allocate(Primitive.class_of(self)), keywords)
  end

  def members = Members.of(self).names.__copy
  def to_h(&block) = Members.of(self).to_hash_of(self, &block)
  def deconstruct = Members.values(self)
  def deconstruct_keys(keys) = Members.of(self).deconstruct(self, keys) { |key| DataClass.key(key) }

  def ==(other) = Members.equal?(self, other)
  def eql?(other) = Members.same_key?(self, other)
  def hash = Members.hash_code(self)

  def inspect = Members.of(self).describe("data", self)
  alias to_s inspect
end

module Internal
  # The singleton methods of a class that Data.define makes.
  module DataClass
    def new(a = undefined, b = undefined, c = undefined, d = undefined, e = undefined, f = undefined,
            *rest, **keywords, &block)
      record = Primitive.allocate(self)
      return DataClass.initialized(record, keywords, &block) if Primitive.undefined?(a)

      if rest.empty? && keywords.empty? && Primitive.has_core_method(record, :initialize)
        return Primitive.freeze(record) if Members.fill?(record, a, b, c, d, e, f)
      end
      values = Members.arguments(a, b, c, d, e, f, rest, keywords)
      raise Errors.arity(values.size, 0, 0) unless keywords.empty?

      DataClass.initialized(record, DataClass.keywords(Members.of_class(self).names, values), &block)
    end
    alias [] new

    def members = Members.of_class(self).names.__copy
    def inspect = Convert.module_name(self).dup

    def self.initialized(record, keywords, &block)
      if Primitive.has_core_method(record, :initialize)
        record.__initialize(keywords)
      else
        Primitive.send_with(record, :initialize, [], keywords.empty? ? nil : keywords, block)
      end
      record
    end

    def self.keywords(names, values)
      raise Errors.arity(values.size, 0, names.size) if values.size > names.size

      keywords = {}
      values.each_index { |index| keywords[names[index]] = values[index] }
      keywords
    end

    # A Symbol or a String.
    def self.key(key)
      return key if Primitive.symbol?(key)

      Convert.try_str(key) || raise(TypeError, "#{Convert.inspect(key)} is not a symbol nor a string")
    end
  end
end
