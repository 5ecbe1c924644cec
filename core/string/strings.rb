module Internal
  # What String's methods, and other classes, share.
  module Strings
    LONGEST = 0x3fff_ffff_ffff_ffff

    def self.common_encoding(string, other)
      encoding = Primitive.string_common_encoding(string, other)
      raise incompatible(string, other) if encoding < 0

      encoding
    end

    # A String that can be searched for in the other, or joined to it.
    def self.compatible(string, value)
      other = Primitive.string?(value) ? value : Convert.to_str(value)
      raise incompatible(string, other) if Primitive.string_common_encoding(string, other) < 0

      other
    end

    def self.append(string, other)
      Primitive.raise_unjoinable(string, other) unless Primitive.string_append(string, other)

      string
    end

    def self.between(string, start, stop) = Primitive.string_byteslice(string, start, stop - start)
    def self.from(string, start) = Primitive.string_byteslice(string, start, Primitive.string_bytesize(string) - start)
    def self.empty_like(string) = Primitive.string_buffer(0, Primitive.string_encoding(string))
    def self.snapshot(string) = Primitive.frozen?(string) ? string : Primitive.freeze(Primitive.string_copy(string))

    # For use as a key, where a subclass's `hash` and `==` must not be called. Anything but a String is left alone.
    def self.plain(value)
      Primitive.string?(value) && !Primitive.string_is_bare(value) ? Primitive.string_copy(value) : value
    end

    # ASCII text, in a form that can be compared with this string's, even if that is UTF-16.
    def self.ascii_like(string, text)
      encoding = Primitive.string_encoding(string)
      return text if Primitive.encoding_extends_ascii(encoding)

      wide = Primitive.string_buffer(0, encoding)
      Primitive.string_bytes(text).each { |code| Primitive.string_append_codepoint(wide, code) }
      wide
    end

    # For the methods that end in "!": nil if nothing changes.
    def self.change(string, changed)
      return if Primitive.string_equal(string, changed)

      Primitive.check_frozen(string)
      Primitive.string_replace(string, changed)
      string
    end

    # For a change up to this offset. The warning about a chilled String runs users' code, which could shorten it.
    def self.allow_change(string, stop)
      Primitive.check_frozen(string)
      raise "string modified" if stop > Primitive.string_bytesize(string)
    end

    # Leaves only a part; nil if that is all of it.
    def self.trim(string, start, stop)
      return if stop - start == Primitive.string_bytesize(string)

      allow_change(string, stop)
      Primitive.string_keep(string, start, stop - start)
      string
    end

    # Replaces bytes by text.
    def self.splice(string, start, stop, other)
      encoding = common_encoding(string, other)
      allow_change(string, stop)
      Primitive.string_set_encoding(string, encoding)
      Primitive.string_splice(string, start, stop - start, other)
      string
    end

    # A String that C can take.
    def self.c_string(value)
      string = Convert.to_str(value)
      return string if Primitive.string_find(string, ascii_like(string, "\0"), 0) < 0

      is_wide = Primitive.encoding_unit(Primitive.string_encoding(string)) > 1
      raise ArgumentError, "string contains null #{is_wide ? "char" : "byte"}"
    end

    def self.check_size(size)
      return if Primitive.fixnum?(size) && Primitive.heap_can_allocate(size)

      raise Errors.no_memory
    end

    def self.check_boundary(string, offset)
      return if Primitive.string_is_left_boundary(string, offset)

      raise IndexError, "offset #{offset} does not land on character boundary"
    end

    def self.check_not_dummy(string)
      encoding = Primitive.string_encoding(string)
      return unless Primitive.encoding_is_dummy(encoding)

      raise Encoding::CompatibilityError, "incompatible encoding with this operation: #{Encodings.name(encoding)}"
    end

    def self.extends_ascii?(string) = Primitive.encoding_extends_ascii(Primitive.string_encoding(string))

    def self.check_extends_ascii(string, type = nil)
      encoding = Primitive.string_encoding(string)
      return if Primitive.encoding_extends_ascii(encoding)

      raise type || Encoding::CompatibilityError, "ASCII incompatible encoding: #{Encodings.name(encoding)}"
    end

    # A code point from an Integer that is meant as one.
    def self.code(integer)
      raise RangeError, "bignum out of char range" unless Primitive.fixnum?(integer)
      raise RangeError, "#{integer} out of char range" if integer < 0 || integer > 0xffff_ffff

      integer
    end

    def self.append_code(string, code)
      return string if Primitive.string_append_codepoint(string, code)

      encoding = Primitive.string_encoding(string)
      is_invalid = Primitive.encoding_code_length(encoding, code) == -1
      raise RangeError, "#{code} out of char range" if !is_invalid || (encoding == Encodings::UTF_8 && code > 0x10ffff)

      raise RangeError, "invalid codepoint 0x#{hex(code, 1)} in #{Encodings.name(encoding)}"
    end

    def self.hex(number, width)
      digits = Primitive.string_change_case(Primitive.integer_to_string(number, 16), Cases::UP)
      missing = width - digits.bytesize
      missing > 0 ? append(Primitive.string_repeat("0", missing), digits) : digits
    end

    # The value of a byte that is a hexadecimal digit; nil for any other, and for nil.
    def self.hex_digit(byte)
      found = byte ? Primitive.string_find_byte("0123456789abcdefABCDEF", byte, 0) : -1
      found < 16 ? (found if found >= 0) : found - 6
    end

    def self.inspect(string) = Quoting.inspect(string)

    def self.incompatible(string, other)
      Encodings.incompatible(Primitive.string_encoding(string), Primitive.string_encoding(other))
    end

    def self.broken(string, type = ArgumentError)
      type.new("invalid byte sequence in #{Encodings.name(Primitive.string_encoding(string))}")
    end
  end
end
