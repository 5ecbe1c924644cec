# autoload: Internal::Recoder
module Internal
  # One step of a conversion at work. It takes bytes off the front of its input, and remembers a character of which it
  # has read only a part, and output for which there was no room. All its Strings are binary.
  class Recoder
    INVALID = -1
    TRUNCATED = -2

    # `waiting` is what the recoder before has made, or what was inserted. `again` was read to find the end of an
    # invalid character, and will be read again.
    attr_reader :step, :waiting, :again, :faulty
    # A failure that waits until the output before it has gone through the later recoders.
    attr_accessor :deferred

    def self.for(step) = Primitive.conversion_is_stateful(step) ? StatefulRecoders.for(step) : new(step)
    def self.bytes = Primitive.string_buffer(0, Encodings::BINARY)
    def self.drop(bytes, count) = Primitive.string_keep(bytes, count, Primitive.string_bytesize(bytes) - count)

    # Moves as many bytes as leave the output no longer than its capacity. Returns whether that was all.
    def self.move(bytes, output, capacity)
      count = Primitive.string_bytesize(bytes)
      room = capacity - Primitive.string_bytesize(output)
      count = room if count > room
      Primitive.string_append_slice(output, bytes, 0, count)
      drop(bytes, count)
      Primitive.string_is_empty(bytes)
    end

    def initialize(step)
      @step = step
      @waiting = Recoder.bytes
      @again = Recoder.bytes
      @begun = Recoder.bytes
      @unwritten = @faulty = @deferred = nil
      @is_finished = false
    end

    # Returns a status as `primitive_convert` does. If it `pauses`, it stops after any output.
    def run(input, output, capacity, is_partial, pauses)
      status = Primitive.string_is_empty(@again) ? :source_buffer_empty : read(@again, output, capacity, true, pauses)
      status == :source_buffer_empty ? read(input, output, capacity, is_partial, pauses) : status
    end

    def encodes? = Route.encodes?(@step)

    # Whether it takes whatever another recoder can make.
    def infallible?
      Primitive.conversion_is_decorator(@step) ||
        (Primitive.conversion_source(@step) == Encodings::UTF_8 && encodes?)
    end

    private

    def read(input, output, capacity, is_partial, pauses)
      start = Primitive.string_bytesize(output)
      while true
        return :destination_buffer_full if @unwritten && !flush(output, capacity)
        return :finished if @is_finished
        return :after_output if pauses && Primitive.string_bytesize(output) > start

        Recoder.drop(input, skim(input, output, capacity)) if !pauses && Primitive.string_is_empty(@begun)
        if !Primitive.string_is_empty(input)
          failure = take_byte(input) and return failure
        elsif is_partial
          return :source_buffer_empty
        elsif !Primitive.string_is_empty(@begun)
          return fail_with(measure(@begun) == INVALID ? :invalid_byte_sequence : :incomplete_input)
        else
          @unwritten = closing
          @is_finished = true
        end
      end
    end

    def flush(output, capacity)
      return false unless Primitive.string_bytesize(output) < capacity && Recoder.move(@unwritten, output, capacity)

      @unwritten = nil
      true
    end

    def take_byte(input)
      Primitive.string_append_byte(@begun, Primitive.string_byte(input, 0))
      Recoder.drop(input, 1)
      length = measure(@begun)
      return if length == TRUNCATED || Primitive.string_bytesize(@begun) < unit
      return fail_invalid if length == INVALID

      @unwritten = translate(@begun) or return fail_with(:undefined_conversion)
      Primitive.string_resize(@begun, 0)
      nil
    end

    # The unit that showed the fault may begin a good character.
    def fail_invalid
      size = Primitive.string_bytesize(@begun)
      kept = size > unit ? (size - 1) / unit * unit : size
      Primitive.string_splice(@again, 0, 0, Strings.from(@begun, kept))
      Primitive.string_resize(@begun, kept)
      fail_with(:invalid_byte_sequence)
    end

    def fail_with(status)
      @faulty = @begun
      @begun = Recoder.bytes
      status
    end

    # The stateful recoders override the rest.

    def unit = Primitive.encoding_unit(Primitive.conversion_source(@step))
    def measure(bytes) = Primitive.conversion_measure(@step, bytes)

    # Converts what needs no care, and returns how many bytes that was.
    def skim(input, output, capacity) = Primitive.conversion_append(@step, output, input, capacity)

    # What one character becomes, or nil.
    def translate(character)
      output = Recoder.bytes
      output if Primitive.conversion_append(@step, output, character, Strings::LONGEST) > 0
    end

    # What ends the output, or nil.
    def closing = nil
  end
end
