# autoload: Internal::Scrubbing
module Internal
  module Scrubbing
    # nil if there is nothing to replace.
    def self.scrub(string, replacement)
      raise ArgumentError, "both of block and replacement given" if block_given? && !replacement.nil?
      return if Primitive.string_is_known_valid(string)

      # CRuby checks the replacement unless it happens to know that the text is valid, as it does after reading a file
      # or `encode`. So where both are ASCII-compatible, one that is merely in another encoding must pass.
      is_plausible = replacement.nil? || plausible?(string, replacement)
      return if is_plausible && Primitive.string_is_valid(string)

      replacement = checked(string, replacement) unless replacement.nil?
      return if Primitive.string_is_valid(string)

      replacement ||= default_replacement(Primitive.string_encoding(string))
      source = Strings.snapshot(string)
      size = Primitive.string_bytesize(source)
      result = Primitive.string_buffer(size, Primitive.string_encoding(source))
      start = 0
      while start < size
        stop = Primitive.string_skip_valid(source, start)
        Primitive.string_append_slice(result, source, start, stop - start)
        break if stop == size

        start = stop + invalid_length(source, stop)
        replacement = checked(source, yield(Strings.between(source, stop, start))) if block_given?
        Patterns.check_unchanged(string, size)
        Primitive.string_append_slice(result, replacement, 0, Primitive.string_bytesize(replacement))
      end
      result
    end

    def self.plausible?(string, replacement)
      Primitive.string?(replacement) && Primitive.string_is_valid(replacement) && !wide?(string) && !wide?(replacement)
    end

    def self.wide?(string) = Primitive.encoding_unit(Primitive.string_encoding(string)) > 1

    # As many units as could have begun a character, and at least one.
    def self.invalid_length(string, offset)
      length = Primitive.string_truncated_length(string, offset)
      return length if offset + length == Primitive.string_bytesize(string)

      unit = Primitive.encoding_unit(Primitive.string_encoding(string))
      length > unit ? length - (length % unit) : Primitive.string_character_length(string, offset)
    end

    def self.default_replacement(encoding)
      code = encoding == Encodings::UTF_8 || Primitive.encoding_unit(encoding) > 1 ? 0xfffd : 63
      Strings.append_code(Primitive.string_buffer(0, encoding), code)
    end

    def self.checked(string, replacement)
      replacement = Convert.to_str(replacement)
      unless Primitive.string_is_valid(replacement)
        raise ArgumentError, "replacement must be valid byte sequence '#{Quoting.inspect(replacement)}'"
      end

      encoding = Primitive.string_encoding(string)
      fits = Primitive.string_encoding(replacement) == encoding ||
             (Primitive.string_is_ascii(replacement) && Primitive.encoding_unit(encoding) == 1)
      raise Strings.incompatible(string, replacement) unless fits

      replacement
    end
  end
end
