class Struct
  include Enumerable

  Primitive.class_forbid_allocation(self)
  @__makes_records = true

  def self.new(*names, keyword_init: nil, &block)
    name = names.shift unless names.empty? || Primitive.symbol?(names[0])
    name = Convert.to_str(name) unless Primitive.nil?(name)
    names = Members.checked_names("struct", names)
    klass = Members.subclass(self, StructClass)
    StructClass.name_class(self, klass, name) if name
    Primitive.define_builtin(Primitive.singleton_class(klass), :new, :new)
    Primitive.define_builtin(Primitive.singleton_class(klass), :[], :new)
    Members.declare(klass, names, keyword_init && true, true)
    Primitive.method_store(klass, :__positional?, Primitive.method_find(Struct, :__never)) if keyword_init
    inherited(klass)
    klass.module_eval(&block) if block
    klass
  end

  def initialize(a = undefined, b = undefined, c = undefined, d = undefined, e = undefined, f = undefined,
                 *rest, **keywords)
    Primitive.check_frozen(self)
    return if rest.empty? && keywords.empty? && __positional? && Members.fill?(self, a, b, c, d, e, f)

    __initialize(Members.arguments(a, b, c, d, e, f, rest, keywords), Primitive.undefined?(a))
  end

  # A class made with `keyword_init: true` gets the second method in place of the first.
  def __positional? = true
  def __never = false

  def __initialize(values, only_keywords)
    members = Members.of(self)
    if !values.empty? && (members.keyword_init || (only_keywords && members.keyword_init.nil?))
      raise Errors.arity(values.size, 0, 0) unless values.size == 1 && Primitive.hash?(values[0])

      values = __values_from_keywords(members, values[0])
    end
    raise ArgumentError, "struct size differs" if values.size > members.names.size

    Members.store_values(self, values)
  end

  def __values_from_keywords(members, keywords)
    values = Primitive.array_new(members.names.size)
    unknown = nil
    keywords.__each_entry do |key, value|
      index = members.index_of(key)
      index ? values[index] = value : (unknown ||= []) << key
    end
    raise ArgumentError, "unknown keywords: #{unknown.join(", ")}" if unknown

    values
  end

  def initialize_copy(source)
    super
    Members.store_values(self, Members.values(source))
    self
  end

  def [](key) = Primitive.slot_get(self, __index(key))

  def []=(key, value)
    index = __index(key)
    Primitive.check_frozen(self)
    Primitive.slot_set(self, index, value)
    value
  end

  def __index(key)
    return __position(key) unless Primitive.symbol?(key) || Primitive.string?(key)

    Members.of(self).index_of_name(key) || raise(Errors.name("no member '#{key}' in struct", self, key))
  end

  def __position(offset)
    offset = Convert.to_long(offset)
    size = Primitive.record_size(self)
    return offset < 0 ? offset + size : offset if offset >= -size && offset < size

    raise IndexError, "offset #{offset} too #{offset < 0 ? "small" : "large"} for struct(size:#{size})"
  end

  def dig(key, *rest)
    index = Members.of(self).index_of(key)
    Items.dig(Primitive.slot_get(self, index), rest) if index
  end

  def values_at(*selectors)
    selectors.flat_map do |selector|
      range = Ranges.from(selector)
      range ? Members.values(self).values_at(range) : [Primitive.slot_get(self, __position(selector))]
    end
  end

  def size = Primitive.record_size(self)
  alias length size

  def members = Members.of(self).names.__copy

  def to_a = Members.values(self)
  alias values to_a
  alias deconstruct to_a

  def to_h(&block) = Members.of(self).to_hash_of(self, &block)
  def deconstruct_keys(keys) = Members.of(self).deconstruct(self, keys) { |key| key }

  def each(&block) = block_given? ? __each_member(&block) : __enumerator(:each)

  def __each_member
    index = -1
    yield Primitive.slot_get(self, index) while (index += 1) < Primitive.record_size(self)
    self
  end

  def __plain_each? = Primitive.has_core_method(self, :each)
  def __enumerator(name) = Enumerators.sized(self, name) { Primitive.record_size(self) }

  def each_pair(&block)
    return __enumerator(:each_pair) unless block_given?
    return Members.of(self).each_member(self, &block) && self if Items.relays_pairs?(block)

    Members.of(self).each_member(self) { |name, value| yield [name, value] }
    self
  end

  def select(*arguments)
    raise Errors.arity(arguments.size, 0, 0) unless arguments.empty?
    return __enumerator(:select) unless block_given?

    result = []
    __each_member { |value| result << value if yield value }
    result
  end
  alias __select select

  def filter(*arguments, &block)
    block_given? || !arguments.empty? ? __select(*arguments, &block) : __enumerator(:filter)
  end
  Primitive.mark_as_same_method(self, :filter, :select)

  def ==(other) = Members.equal?(self, other)
  def eql?(other) = Members.same_key?(self, other)
  def hash = Members.hash_code(self)

  def inspect = Members.of(self).describe("struct", self)
  alias to_s inspect
end

module Internal
  # The singleton methods of a class that Struct.new makes.
  module StructClass
    def members = Members.of_class(self).names.__copy
    def keyword_init? = Members.of_class(self).keyword_init
    def inspect = "#{Convert.module_name(self)}#{"(keyword_init: true)" if Members.of_class(self).keyword_init}"

    def self.name_class(scope, klass, name)
      raise Errors.name("identifier #{name} needs to be constant", scope, name) unless Names.constant?(name.to_sym)

      if scope.const_defined?(name, false)
        Warnings.warn("redefining constant #{scope}::#{name}")
        Primitive.constant_remove(scope, name.to_sym)
      end
      scope.const_set(name, klass)
    end
  end
end
