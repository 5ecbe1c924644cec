# autoload: Enumerator
class Enumerator
  def next = __cursor.take

  def peek
    cursor = __cursor.fill
    cursor.values ? Items.pack(cursor.values.__copy) : cursor.item
  end

  def next_values
    values = __peeked_values
    @__cursor.take
    values
  end

  def peek_values = __peeked_values

  def feed(value)
    __cursor.feed(value)
    nil
  end

  def rewind
    Primitive.check_frozen(self)
    __check_initialized
    Convert.check_call(@__receiver, :rewind)
    @__cursor = nil
    self
  end

  def __peeked_values
    cursor = __cursor.fill
    cursor.values ? cursor.values.__copy : [cursor.item]
  end

  def __cursor
    Primitive.check_frozen(self)
    @__cursor ||= __check_initialized && Cursor.new(self)
  end

  def __started? = @__cursor&.started?

  # The Array whose own `each` this runs, if that is all that it does.
  def __plain_array
    @__receiver if @__name == :each && Primitive.array?(@__receiver) && @__arguments.empty? && __plain_each?
  end
end

module Internal
  # Runs an enumerator's `each` in a Fiber, one item ahead at most. An Array needs no Fiber.
  class Cursor
    # `values` is nil if exactly one value was yielded.
    attr_reader :item, :values

    def initialize(enumerator)
      @enumerator = enumerator
      @array = enumerator.__plain_array
      @index = 0
      @fiber = @item = @values = @stop = @first_error = @fed = nil
      @ready = @is_fed = false
    end

    def started? = @index > 0 || !@fiber.nil?

    def take
      fill
      @ready = false
      @item
    end

    def fill
      return self if @ready

      @array ? advance_array : advance_fiber unless @stop
      stop_iteration if @stop

      self
    end

    def feed(value)
      raise TypeError, "feed value already set" if @is_fed

      @is_fed = true
      @fed = value
    end

    private

    def advance_array
      @is_fed = false if @index > 0
      return finish(@array) if @index >= Primitive.array_length(@array)

      @item = Primitive.array_get(@array, @index)
      @index += 1
      @ready = true
    end

    # After an exception the Fiber is dead, and the iteration starts again.
    def advance_fiber
      @fiber = Fiber.new(blocking: true) { run } unless @fiber&.alive?
      @fiber.resume
    end

    def run
      return finish(@enumerator.each { |item| hand_over(item, nil) }) if @enumerator.__plain_each?

      finish(@enumerator.each { |*values| hand_over(Items.pack(values), values.size == 1 ? nil : values) })
    end

    def hand_over(item, values)
      @item = item
      @values = values
      @ready = true
      Fiber.yield
      return unless @is_fed

      @is_fed = false
      @fed
    end

    def finish(result)
      @stop = [result]
      @fiber = nil
      @index = 0
      @is_fed = false
    end

    # The first such error is the cause of all later ones.
    def stop_iteration
      error = StopIteration.new("iteration reached an end")
      Primitive.ivar_set(error, :@__result, @stop[0])
      raise error, cause: @first_error if @first_error

      raise @first_error = error
    end
  end
end
