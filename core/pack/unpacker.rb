# autoload: Internal::Unpacker
module Internal
  # One call of String#unpack.
  class Unpacker
    SMALLEST_UTF8_CODES = [0, 0x80, 0x800, 0x1_0000, 0x20_0000, 0x400_0000].freeze

    def self.unpack(string, template, offset, is_first_enough)
      parsed = Primitive.string?(template) && Primitive.fixnum?(offset) && PackTemplate.for(template)
      record = parsed && (!parsed.start || offset == 0) && parsed.record
      items = record && Primitive.unpack_record(string, parsed.start || offset, record)
      items || new(string, offset, is_first_enough, nil).unpack(template)
    end

    def self.each(string, template, offset, &block)
      new(string, offset, false, block).unpack(template)
      nil
    end

    def initialize(string, offset, is_first_enough, block)
      @string = string
      @offset = Convert.to_long(offset)
      @is_first_enough = is_first_enough
      @block = block
      @items = []
    end

    def unpack(template)
      template = Convert.to_str(template)
      raise ArgumentError, "offset can't be negative" if @offset < 0
      raise ArgumentError, "offset outside of string" if @offset > Primitive.string_bytesize(@string)

      directives = PackTemplate.for(template).directives
      position = 0
      while (directive = directives[position]) && !enough?
        directive.kind == :integer ? numbers(directive) : perform(directive, template)
        deliver if @block
        position += 1
      end
      @items
    end

    private

    def enough? = @is_first_enough && !@items.empty?

    def deliver
      @block.yield(@items.shift) until @items.empty?
      raise "string modified during unpack" if rest < 0
    end

    def rest = Primitive.string_bytesize(@string) - @offset
    def peek(distance = 0) = Primitive.string_byte_at(@string, @offset + distance)
    def take = Primitive.string_byte(@string, (@offset += 1) - 1)

    def perform(directive, template)
      count = directive.count || rest
      case (kind = directive.kind)
      when :float then numbers(directive)
      when :U then codepoints(@is_first_enough && count > 1 ? 1 : count)
      when :a, :A, :Z then @items << text(directive, count < rest ? count : rest)
      when :b, :B then @items << digits(directive.count, 1, kind == :B)
      when :h, :H then @items << digits(directive.count, 4, kind == :H)
      when :m then @items << base64(directive.count == 0)
      when :u then @items << uudecode
      when :M then @items << quoted_printable
      when :w then compressed while (count -= 1) >= 0 && rest > 0
      when :x then move(@offset + count, "x")
      when :X then move(@offset - count, "X")
      when :"@" then move(directive.has_count ? count : 0, "@")
      when :p then @items << pointed { c_length(it) } while (count -= 1) >= 0 && pointer?
      when :P then @items << pointed { Bounds.min(count, it.bytesize) } if pointer?
      else raise PackTemplate.unknown("unpack", directive, template)
      end
    end

    def move(offset, letter)
      raise ArgumentError, "#{letter} outside of string" if offset < 0 || offset > Primitive.string_bytesize(@string)

      @offset = offset
    end

    def numbers(directive)
      size = directive.size
      wanted = directive.count
      count = (Primitive.string_bytesize(@string) - @offset) / size
      count = wanted if wanted && wanted < count
      count = 1 if @is_first_enough && count > 1
      if directive.kind == :integer
        Primitive.unpack_integers(@items, @string, @offset, count, size, directive.is_signed, directive.is_big_endian)
      else
        Primitive.unpack_floats(@items, @string, @offset, count, size, directive.is_big_endian)
      end
      @offset += count * size
      # Only the Array that `unpack` returns has nil for a number that the data is too short for.
      @items.concat(Array.new(wanted - count)) if wanted && wanted > count && !@is_first_enough && !@block
    end

    def codepoints(count)
      while true
        known = @items.size
        @offset = Primitive.unpack_utf8(@items, @string, @offset, count)
        count -= @items.size - known + 1
        deliver if @block
        return if rest == 0 || count < 0 || enough?

        @items << loose_utf8
      end
    end

    # The original UTF-8 also has surrogates, and goes beyond Unicode.
    def loose_utf8
      lead = take
      trailing = 7 - (lead ^ 0xff).bit_length
      raise ArgumentError, "malformed UTF-8 character" if trailing < 1 || trailing > 5
      if trailing > rest
        raise ArgumentError, "malformed UTF-8 character (expected #{trailing + 1} bytes, given #{rest + 1} bytes)"
      end

      code = lead & (0x3f >> trailing)
      trailing.times do
        byte = take
        raise ArgumentError, "malformed UTF-8 character" unless byte & 0xc0 == 0x80

        code = (code << 6) | (byte & 0x3f)
      end
      raise ArgumentError, "redundant UTF-8 sequence" if code < SMALLEST_UTF8_CODES[trailing]

      code
    end

    def binary(string, start, count)
      slice = Primitive.string_byteslice(string, start, count)
      Primitive.string_set_encoding(slice, Encodings::BINARY)
      slice
    end

    def text(directive, count)
      size = count
      if directive.kind == :A
        size -= 1 while size > 0 && (peek(size - 1) == 32 || peek(size - 1) == 0)
      elsif directive.kind == :Z
        size = 0
        size += 1 while size < count && peek(size) != 0
        count = size + 1 if directive.count.nil? && size < count
      end
      @offset += count
      binary(@string, @offset - count, size)
    end

    def digits(count, bits, is_high_first)
      count = rest * 8 / bits if count.nil? || count > rest * 8 / bits
      result = Primitive.unpack_digits(@string, @offset, count, bits, is_high_first)
      @offset += ((count * bits) + 7) / 8
      result
    end

    def base64(is_strict)
      result = Primitive.unpack_base64(@string, @offset)
      if is_strict
        canonical = Primitive.string_buffer(rest, Encodings::BINARY)
        Primitive.pack_sextets(canonical, result, 0, result.bytesize, PackTemplate::BASE64)
        raise ArgumentError, "invalid base64" unless canonical == binary(@string, @offset, rest)
      end
      @offset += rest
      result
    end

    def uudecode
      most = rest * 3 / 4
      result = Primitive.string_buffer(most, Encodings::BINARY)
      while rest > 0 && peek > 32 && peek < 97
        stop = Bounds.min(result.bytesize + ((take - 32) & 63), most)
        while result.bytesize < stop && rest > 0
          group = (uu_sextet << 18) | (uu_sextet << 12) | (uu_sextet << 6) | uu_sextet
          result << (group >> 16) << ((group >> 8) & 0xff) << (group & 0xff)
        end
        Primitive.string_resize(result, stop)
        @offset += 1 if rest > 0 && peek != 13 && peek != 10 # a checksum
        @offset += 1 if peek == 13
        @offset += 1 if peek == 10
      end
      result
    end

    def uu_sextet = rest > 0 && peek >= 32 && peek < 97 ? (take - 32) & 63 : 0

    def quoted_printable
      result = Primitive.string_buffer(rest, Encodings::BINARY)
      while rest > 0
        if peek != 61
          result << take
        elsif peek(1) == 10 || (peek(1) == 13 && peek(2) == 10)
          @offset += peek(1) == 10 ? 2 : 3
        else
          high = Strings.hex_digit(peek(1)) or break
          low = Strings.hex_digit(peek(2)) or break
          result << ((high << 4) | low)
          @offset += 3
        end
      end
      Primitive.string_append_slice(result, @string, @offset, rest)
      @offset += Strings.hex_digit(peek(1)) ? 2 : 1 if rest > 0
      result
    end

    def compressed
      integer = 0
      while rest > 0
        byte = take
        integer = (integer << 7) | (byte & 0x7f)
        return @items << integer if byte < 0x80
      end
    end

    def c_length(string) = (end_offset = Primitive.string_find_byte(string, 0, 0)) < 0 ? string.bytesize : end_offset
    def pointer? = rest >= Packer::POINTER_SIZE

    # The block says how much of the target to take.
    def pointed
      address = Primitive.unpack_integer(@string, @offset, Packer::POINTER_SIZE, false, Primitive.big_endian_machine?)
      @offset += Packer::POINTER_SIZE
      return if address == 0

      targets = Primitive.ivar_get(@string, :@__pointed)
      raise ArgumentError, "no associated pointer" unless Primitive.hash?(targets)

      target = targets[address] or raise ArgumentError, "non associated pointer"
      size = yield(target)
      size < target.bytesize ? binary(target, 0, size) : target
    end
  end
end
