# autoload: Internal::Packer
module Internal
  # One call of Array#pack.
  class Packer
    POINTER_SIZE = 8

    def self.pack(items, template, buffer)
      parsed = Primitive.string?(template) && buffer.nil? && PackTemplate.for(template)
      record = parsed && !parsed.start && parsed.record
      packed = record && Primitive.pack_record(items, record)
      packed || new(items, buffer).pack(template)
    end

    def initialize(items, buffer)
      unless buffer.nil? || Primitive.string?(buffer)
        raise TypeError, "buffer must be String, not #{Convert.class_name(buffer)}"
      end

      Primitive.check_frozen(buffer) if buffer
      @items = items
      @index = 0
      @result = buffer || Primitive.string_buffer(32, Encodings::BINARY)
    end

    def pack(template)
      template = Convert.to_str(template)
      directives = PackTemplate.for(template).directives
      size = Primitive.string_bytesize(template)
      encoding = Encodings::US_ASCII
      position = 0
      while (directive = directives[position])
        case directive.kind
        when :U then encoding &&= Encodings::UTF_8
        when :m, :M, :u then nil
        else encoding = nil
        end
        raise "format string modified" unless Primitive.string_bytesize(template) == size

        perform(directive, template)
        position += 1
      end
      Primitive.string_set_encoding(@result, encoding) if encoding
      @result
    end

    private

    def perform(directive, template)
      count = directive.count
      case (kind = directive.kind)
      when :integer then integers(count || rest, directive.size, directive.is_big_endian)
      when :float then floats(count || rest, directive.size, directive.is_big_endian)
      when :U then utf8(count || rest)
      when :a, :A, :Z then text(take_text, count, kind)
      when :b, :B then digits(take_text, count, 1, kind == :B)
      when :h, :H then digits(take_text, count, 4, kind == :H)
      when :m then base64(Convert.to_str(take), count || 1)
      when :u then uuencode(Convert.to_str(take), count || 1)
      when :M then quoted_printable(Convert.to_s(take), count && count > 1 ? count : 72)
      when :w then (count || rest).times { compressed(Convert.to_int(take)) }
      when :x then resize(@result.bytesize + (count || 0))
      when :X then resize(@result.bytesize - (count || 0))
      when :"@" then resize(count || 0)
      when :p then (count || rest).times { pointer(take) { Convert.to_str(it) } }
      when :P then pointer(take) { long_enough(Convert.to_str(it), count || 1) }
      else raise PackTemplate.unknown("pack", directive, template)
      end
    end

    def rest = Primitive.array_length(@items) - @index

    def take
      raise ArgumentError, "too few arguments" if @index >= Primitive.array_length(@items)

      Primitive.array_get(@items, (@index += 1) - 1)
    end

    def take_text
      item = take
      item.nil? ? "" : Convert.to_str(item)
    end

    def byte(byte) = Primitive.string_append_byte(@result, byte)
    def append(string) = Primitive.string_append_slice(@result, string, 0, Primitive.string_bytesize(string))

    def resize(size)
      raise ArgumentError, "X outside of string" if size < 0

      Strings.check_size(size)
      Primitive.string_resize(@result, size)
    end

    def integers(count, size, is_big_endian)
      while true
        packed = Primitive.pack_integers(@result, @items, @index, count, size, is_big_endian)
        @index += packed
        return if (count -= packed) <= 0

        count -= Primitive.pack_integers(@result, [Convert.to_int(take)], 0, 1, size, is_big_endian)
      end
    end

    def floats(count, size, is_big_endian)
      count.times { Primitive.pack_float(@result, Convert.to_float(take), size, is_big_endian) }
    end

    def utf8(count)
      while true
        packed = Primitive.pack_utf8(@result, @items, @index, count)
        @index += packed
        return if (count -= packed + 1) < 0

        code = Convert.to_long(Convert.to_int(take))
        raise RangeError, "pack(U): value out of range" if Primitive.pack_utf8(@result, [code], 0, 1) == 0
      end
    end

    def text(string, count, letter)
      size = Primitive.string_bytesize(string)
      count ||= letter == :Z ? size + 1 : size
      Strings.check_size(count)
      Primitive.string_append_slice(@result, string, 0, count < size ? count : size)
      Primitive.string_append_padding(@result, letter == :A ? " " : "\0", count - size)
    end

    # Each character gives this many bits.
    def digits(string, count, bits, is_high_first)
      size = Primitive.string_bytesize(string)
      count ||= size
      used = count < size ? count : size
      pending = filled = 0
      used.times do |offset|
        digit = Primitive.string_byte(string, offset)
        digit += 9 if bits == 4 && (digit | 32) >= 97 && (digit | 32) <= 122
        pending |= (digit & ((1 << bits) - 1)) << (is_high_first ? 8 - bits - filled : filled)
        next if (filled += bits) < 8

        byte(pending)
        pending = filled = 0
      end
      byte(pending) if filled > 0
      resize(@result.bytesize + (bits == 1 ? (count - used + 1) / 2 : ((count + 1) / 2) - ((used + 1) / 2)))
    end

    def base64(string, count)
      alphabet = PackTemplate::BASE64
      return Primitive.pack_sextets(@result, string, 0, Primitive.string_bytesize(string), alphabet) if count == 0

      each_line(string, count) { |start, size| Primitive.pack_sextets(@result, string, start, size, alphabet) }
    end

    def uuencode(string, count)
      each_line(string, count > 63 ? 63 : count) do |start, size|
        byte(32 + size)
        Primitive.pack_sextets(@result, string, start, size, PackTemplate::UUENCODE)
      end
    end

    def each_line(string, count)
      length = count <= 2 ? 45 : count / 3 * 3
      size = Primitive.string_bytesize(string)
      start = 0
      while start < size
        yield start, size - start < length ? size - start : length
        byte(10)
        start += length
      end
    end

    def quoted_printable(string, line_length)
      column = 0
      previous = nil
      Primitive.string_bytes(string).each do |code|
        if code == 10
          append("=\n") if previous == 32 || previous == 9
          byte(10)
          column = 0
        elsif code > 126 || code == 61 || (code < 32 && code != 9)
          append("=#{Strings.hex(code, 2)}")
          column += 3
        else
          byte(code)
          column += 1
        end
        previous = code
        next if column <= line_length

        append("=\n")
        column = previous = 0
      end
      append("=\n") if column > 0
    end

    # Base 128, with the high bit set on all but the last byte.
    def compressed(integer)
      raise ArgumentError, "can't compress negative numbers" if integer < 0

      groups = integer.digits(128)
      byte(groups.pop | 0x80) while groups.size > 1
      byte(groups[0])
    end

    def long_enough(string, count)
      size = Primitive.string_bytesize(string)
      raise ArgumentError, "too short buffer for P(#{size} for #{count})" if size < count

      string
    end

    # The result keeps what it points to alive, and `unpack` looks pointers up there.
    def pointer(item)
      address = 0
      unless item.nil?
        target = yield(item)
        address = Primitive.string_terminated_address(target)
        Primitive.ivar_set(@result, :@__pointed, @pointed ||= {})
        @pointed[address] = target
      end
      Primitive.pack_integers(@result, [address], 0, 1, POINTER_SIZE, Primitive.big_endian_machine?)
    end
  end
end
