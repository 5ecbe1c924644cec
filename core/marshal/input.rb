# autoload: Marshal
module Internal
  # The bytes of a dump, from a String or an IO. It never reads past the dump's end.
  class MarshalInput
    def initialize(source)
      @text = Convert.try_str(source)
      @position = 0
      return if @text

      is_readable = Convert.responds?(source, :getbyte) && Convert.responds?(source, :read)
      raise TypeError, "instance of IO needed" unless is_readable

      Convert.check_call(source, :binmode)
      @io = source
    end

    def byte
      return @io.getbyte || raise(EOFError, "end of file reached") if @io

      too_short if @position >= Primitive.string_bytesize(@text)
      Primitive.string_byte(@text, (@position += 1) - 1)
    end

    def long
      first = byte
      extent = Primitive.marshal_long_extent(first)
      Primitive.marshal_long_value(first, extent == 0 ? "" : bytes(extent))
    end

    def length = (count = long) < 0 ? raise(ArgumentError, "negative length") : count

    # A new binary String.
    def bytes(count = long)
      raise ArgumentError, "negative string size (or size too big)" if count < 0

      text = @io ? Primitive.string_copy(read(count)) : slice(count)
      Primitive.string_set_encoding(text, Encodings::BINARY)
      text
    end

    private

    def too_short = raise(ArgumentError, "marshal data too short")

    def read(count)
      text = count == 0 ? "" : Convert.to_str(@io.read(count) || too_short)
      text.bytesize == count ? text : too_short
    end

    def slice(count)
      too_short if count > Primitive.string_bytesize(@text) - @position
      Primitive.string_byteslice(@text, (@position += count) - count, count)
    end
  end
end
