# autoload: Set
# The items are the keys of a Hash.
class Set
  include Enumerable

  def self.[](*items)
    set = Primitive.allocate(self)
    items.__each_element { |item| set.__add(item) }
    set
  end

  def initialize(source = nil)
    Primitive.check_frozen(self)
    @__table ||= {}
    return if Primitive.nil?(source)

    block_given? ? Sets.each_of(Sets.plain(source)) { |item| __add(yield(item)) } : __merge(source)
  end

  def initialize_copy(source)
    return self if Primitive.same?(self, source)

    __check_replaceable
    @__table = Primitive.hash_copy(source.__table)
    self
  end

  # A set that was only allocated gets its table when it is first used.
  def __table = @__table || __attach({})

  def __attach(table)
    Primitive.ivar_set(self, :@__table, table)
    table
  end

  def size = __table.size
  alias length size

  def empty? = __table.size == 0

  def include?(item) = __table.key?(item)
  alias member? include?
  alias === include?

  def add(item)
    Primitive.check_frozen(self)
    __add(item)
    self
  end
  alias << add

  def add?(item)
    Primitive.check_frozen(self)
    size = __table.size
    __add(item)
    self if __table.size > size
  end

  def __add(item)
    table = __table
    raise "can't add a new item into set during iteration" if Primitive.hash_is_iterated(table) && !table.key?(item)

    table[item] = true
  end

  def delete(item)
    __delete?(item)
    self
  end

  def delete?(item) = (self if __delete?(item))

  def __delete?(item)
    Primitive.check_frozen(self)
    !Primitive.undefined?(Primitive.hash_delete(__table, item))
  end

  def clear
    Primitive.check_frozen(self)
    Primitive.hash_clear(__table)
    self
  end

  def replace(source)
    __check_replaceable
    return self if Primitive.same?(self, source)

    if Primitive.kind_of?(source, Set)
      Primitive.hash_replace(__table, source.__table)
    else
      Sets.check_enumerable(source)
      Primitive.hash_clear(__table)
      __merge(source)
    end
    self
  end

  def __check_replaceable
    Primitive.check_frozen(self)
    raise "cannot replace set during iteration" if Primitive.hash_is_iterated(__table)
  end

  def merge(*sources, **nil)
    raise "cannot add to set during iteration" if Primitive.hash_is_iterated(__table)

    Primitive.check_frozen(self)
    sources.__each_element { |source| __merge(source) }
    self
  end

  def __merge(source)
    return self if Primitive.array?(source) && Primitive.hash_try_add_keys(__table, source)
    return self if Primitive.kind_of?(source, Set) && Primitive.hash_try_merge(__table, source.__table)

    Sets.each_of(Sets.plain(source)) { |item| __add(item) }
    self
  end

  def subtract(source)
    Primitive.check_frozen(self)
    Sets.each_of(source) { |item| Primitive.hash_delete(__table, item) }
    self
  end
  alias __subtract subtract

  def compare_by_identity? = Primitive.hash_is_by_identity(__table)

  def compare_by_identity
    return self if Primitive.hash_is_by_identity(__table)

    Primitive.check_frozen(self)
    __table.compare_by_identity
    self
  end

  def reset
    raise "reset during iteration" if Primitive.hash_is_iterated(__table)

    Primitive.check_frozen(self)
    __table.rehash
    self
  end

  def to_a = Primitive.hash_keys(__table)

  def to_set(*arguments, &block)
    return block || !Primitive.same?(Primitive.class_of(self), Set) ? Set.new(self, &block) : self if arguments.empty?

    Warnings.warn("passing arguments to Set#to_set is deprecated")
    klass = arguments.shift
    return self if Primitive.same?(klass, Set) && instance_of?(Set) && arguments.empty? && !block

    klass.new(self, *arguments, &block)
  end

  def join(separator = nil) = Primitive.hash_keys(__table).join(separator)

  def inspect
    Recursion.guard(:inspect, self) do |recursive|
      items = recursive ? "..." : Primitive.hash_keys(__table).map { |item| Convert.inspect(item) }.__join(", ")
      Convert.binary_if_ascii("#{Convert.class_name(self)}[#{items}]")
    end
  end
  alias to_s inspect

  # A subclass of this one does without the standard library's imitation of the old, pure-Ruby Set.
  class CoreSet < Set
  end

  def self.inherited(subclass)
    return unless Primitive.same?(self, Set)

    Loader.require("set/subclass_compatible")
    subclass.include(SubclassCompatible)
    subclass.extend(SubclassCompatible::ClassMethods)
  end
  private_class_method :inherited
end

module Internal
  module Sets
    def self.each_of(source, &block)
      return source.__each_element(&block) if Primitive.array?(source) && source.__plain_each?
      return source.__each_key(&block) if Primitive.kind_of?(source, Set)

      check_enumerable(source)
      return source.__each_item(&block) if Primitive.has_core_method(source, :each_entry)

      source.__send__(Convert.responds?(source, :each_entry) ? :each_entry : :each) { |*values| yield values[0] }
    end

    # `new` and `merge` read an Array directly, whatever its `each` does.
    def self.plain(source) = Primitive.array?(source) && !source.__plain_each? ? source.__copy : source

    def self.check_enumerable(source)
      return if Convert.responds?(source, :each_entry) || Convert.responds?(source, :each)

      raise ArgumentError, "value must be enumerable"
    end

    def self.checked(value) = Primitive.kind_of?(value, Set) ? value : raise(ArgumentError, "value must be a set")
  end
end
