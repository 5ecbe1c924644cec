# autoload: Enumerator
# A call that is still to be made: a receiver, a method's name, and its arguments and keywords.
class Enumerator
  include Enumerable

  def initialize(size = nil, &block)
    generator = Generator.new(&Enumerators.required(block))
    __set_up(generator, :each, [], nil, nil)
    unless Primitive.nil?(size) || Convert.responds?(size, :call) || Primitive.same?(size, Float::INFINITY)
      size = Convert.to_int(size)
    end
    @__size = size
    self
  end

  # `measure` is the core's own way to find the size; `@__size` is what a user gave, a number or a callable.
  def __set_up(receiver, name, arguments, keywords, measure)
    @__receiver = receiver
    @__name = name
    @__arguments = arguments
    @__keywords = keywords
    @__measure = measure
    @__size = nil
    @__cursor = nil
    self
  end

  def __size=(size)
    @__size = size
  end

  def __check_initialized = @__name || raise(ArgumentError, "uninitialized enumerator")

  def initialize_copy(source)
    return self if Primitive.same?(self, source)

    super
    source.__check_initialized
    raise TypeError, "can't copy execution context" if source.__started?

    Primitive.ivar_names(source).__each_element do |name|
      Primitive.ivar_set(self, name, Primitive.ivar_get(source, name)) if Primitive.hidden_name?(name)
    end
    @__cursor = nil
    self
  end

  def each(*extra, &block)
    return __dup.__add_arguments(extra).__each(&block) unless extra.empty?
    return self unless block_given?

    name = __check_initialized
    arguments = @__arguments
    if @__keywords || arguments.size > 1
      Primitive.send_with(@__receiver, name, arguments, @__keywords, block)
    elsif arguments.empty?
      @__receiver.__send__(name, &block)
    else
      @__receiver.__send__(name, arguments[0], &block)
    end
  end
  alias __each each
  alias __dup dup

  def __add_arguments(extra)
    @__arguments = [*@__arguments, *([@__keywords] if @__keywords), *extra]
    @__keywords = @__measure = @__size = nil
    self
  end

  def __plain_each?
    case @__name
    when :times, :upto, :downto, :step, :each_char, :each_byte, :each_index, :each_slice, :each_cons, :each_key,
         :each_value, :combination, :permutation
      Primitive.has_core_method(@__receiver, @__name) && Primitive.has_core_method(self, :each)
    when :each, :map, :collect, :select, :filter, :reverse_each
      Primitive.array?(@__receiver) && Primitive.has_core_method(@__receiver, @__name) &&
        Primitive.has_core_method(self, :each)
    else
      false
    end
  end

  def __enumerator(name) = Enumerators.sized(self, name) { size }

  def with_index(offset = undefined)
    return Enumerators.optional(self, :with_index, offset) { size } unless block_given?

    index = Primitive.undefined?(offset) || Primitive.nil?(offset) ? -1 : Convert.to_int(offset) - 1
    __relay_source { |item| yield item, index += 1 }
  end

  def each_with_index
    return __enumerator(:each_with_index) unless block_given?

    index = -1
    __relay_source { |item| yield item, index += 1 }
  end

  def with_object(memo)
    return Enumerators.sized(self, :with_object, memo) { size } unless block_given?

    __relay_source { |item| yield item, memo }
    memo
  end
  alias __with_object with_object

  def each_with_object(memo, &block)
    block_given? ? __with_object(memo, &block) : Enumerators.sized(self, :each_with_object, memo) { size }
  end
  Primitive.mark_as_same_method(self, :each_with_object, :with_object)

  # As `__relay_items`, but past a subclass's own `each`.
  def __relay_source(&block)
    return __relay_items(&block) if Primitive.has_core_method(self, :each)

    __each { |*values| yield Items.pack(values) }
  end

  def size
    __check_initialized
    return @__measure.call if @__measure
    return @__size unless Convert.responds?(@__size, :call, true)

    Primitive.send_with(@__size, :call, @__arguments, @__keywords, nil)
  end

  def +(other) = Enumerators.chain([self, other])

  def inspect
    return "#<#{Convert.class_name(self)}: uninitialized>" unless __initialized?

    Recursion.guard(:inspect, self) do |recursive|
      Convert.binary_if_ascii("#<#{Convert.class_name(self)}: #{recursive ? "..." : __describe}>")
    end
  end

  def __initialized? = !@__name.nil?
  def __describe = "#{Convert.inspect(@__receiver)}:#{__describe_call(@__name, @__arguments, @__keywords)}"

  def __describe_call(name, arguments, keywords)
    arguments += [keywords] if keywords
    return name.name if arguments.empty?

    texts = arguments.map { |argument| Convert.inspect(argument) }
    last = arguments[-1]
    if Primitive.hash?(last) && !last.empty? && Primitive.hash_keys(last).all?(Symbol)
      texts[-1] = last.__pairs.map { |key, value| "#{Texts.label(key)}: #{value}" }.join(", ")
    end
    "#{name}(#{texts.join(", ")})"
  end
end
