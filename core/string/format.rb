# autoload: Internal::Format
module Internal
  # One call of Kernel#format.
  class Format
    LEFT = Abi::FORMAT_LEFT
    PLUS = Abi::FORMAT_PLUS
    SPACE = Abi::FORMAT_SPACE
    ZERO = Abi::FORMAT_ZERO
    ALTERNATE = Abi::FORMAT_ALTERNATE
    TAKEN_SHIFT = Abi::FORMAT_TAKEN_SHIFT

    PERCENT = 37
    DOLLAR = 36
    STAR = 42
    LARGEST = 0x7fff_ffff
    NO_ARGUMENTS = [].freeze

    def self.render(template, arguments)
      template = Strings.snapshot(Convert.to_str(template))
      Strings.check_extends_ascii(template) unless Primitive.string_is_ascii(template)
      size = Primitive.string_bytesize(template)
      result = Primitive.string_buffer(size + 24, Primitive.string_encoding(template))
      position = Primitive.format_plain_run(result, template, arguments, 0)
      return result if position == size + (Primitive.array_length(arguments) << TAKEN_SHIFT)

      new(template, arguments, result).finish(position)
    end

    def initialize(template, arguments, result)
      @template = template
      @arguments = arguments
      @result = result
      @offset = @taken = @flags = 0
      @style = nil # :numbered or :named, once such an argument is seen
      @width = @precision = @hash = nil
    end

    # Takes each directive that the runtime stops at.
    def finish(position)
      size = Primitive.string_bytesize(@template)
      while true
        @taken = position >> TAKEN_SHIFT
        @offset = position - (@taken << TAKEN_SHIFT) + 1
        break if @offset > size
        raise ArgumentError, "incomplete format specifier; use %% (double %) instead" if @offset == size

        directive
        arguments = @style ? NO_ARGUMENTS : @arguments
        position = Primitive.format_plain_run(@result, @template, arguments, @offset + (@taken << TAKEN_SHIFT))
      end
      check_all_used if @taken < Primitive.array_length(@arguments) && !@style
      @result
    end

    def directive
      @flags = 0
      @width = @precision = name = nil
      value = undefined
      while true
        byte = Primitive.string_byte_at(@template, @offset)
        @offset += 1
        case byte
        when 100, 105, 117 then return integer(argument(value), 10, byte) # d i u
        when 115 then return text(Convert.to_s(argument(value))) # s
        when 102, 101, 69, 103, 71, 97, 65 then return float(argument(value), byte) # f e E g G a A
        when 46 then read_precision # .
        when 48 then flag(ZERO)
        when 45 then flag(LEFT)
        when 49, 50, 51, 52, 53, 54, 55, 56, 57 then value = read_width_or_position(value)
        when 120, 88 then return integer(argument(value), 16, byte) # x X
        when 98, 66 then return integer(argument(value), 2, byte) # b B
        when 111 then return integer(argument(value), 8, byte) # o
        when 112 then return text(Convert.inspect(argument(value))) # p
        when 99 then return character(argument(value)) # c
        when PERCENT then return percent
        when 43 then flag(PLUS)
        when 32 then flag(SPACE)
        when 35 then flag(ALTERNATE)
        when STAR then read_star_width
        when 60 then value = named(name = read_name(62, name)) # <name>
        when 123 then return text(Convert.to_s(named(read_name(125, name)))) # {name}
        else raise ArgumentError, "malformed format string#{" - %#{byte.chr}" if byte && byte >= 32 && byte < 127}"
        end
      end
    end

    def flag(flag)
      raise ArgumentError, "flag after width" if @width
      raise ArgumentError, "flag after precision" if @precision

      @flags |= flag
    end

    def read_number(meaning)
      number = 0
      while (byte = Primitive.string_byte_at(@template, @offset)) && byte >= 48 && byte <= 57
        number = (number * 10) + byte - 48
        raise ArgumentError, "#{meaning} too big" if number > LARGEST

        @offset += 1
      end
      raise ArgumentError, "malformed format string - %*[0-9]" unless byte

      number
    end

    def skip?(byte)
      return false unless Primitive.string_byte_at(@template, @offset) == byte

      @offset += 1
      true
    end

    def read_width_or_position(value)
      @offset -= 1
      number = read_number("width")
      if skip?(DOLLAR)
        raise ArgumentError, "value given twice - #{number}$" unless Primitive.undefined?(value)

        return numbered(number)
      end

      check_width_allowed
      @width = number
      Strings.check_size(number)
      value
    end

    def check_width_allowed
      raise ArgumentError, "width given twice" if @width
      raise ArgumentError, "width after precision" if @precision
    end

    def read_star_width
      check_width_allowed
      @width = read_star("width")
      @flags |= LEFT if @width < 0
      @width = @width.abs
      Strings.check_size(@width)
      raise ArgumentError, "width too big" if @width > LARGEST
    end

    def read_precision
      raise ArgumentError, "precision given twice" if @precision

      @precision = skip?(STAR) ? read_star("prec") : read_number("precision")
    end

    def read_star(meaning)
      start = @offset
      number = read_number(meaning)
      return Convert.to_c_int(numbered(number)) if skip?(DOLLAR)

      @offset = start
      Convert.to_c_int(argument(undefined))
    end

    # With its brackets.
    def read_name(closing, earlier)
      stop = Primitive.string_find_byte(@template, closing, @offset)
      raise ArgumentError, "malformed name - unmatched parenthesis" if stop < 0

      name = Strings.between(@template, @offset - 1, stop + 1)
      raise ArgumentError, "named#{name} after #{earlier}" if earlier

      @offset = stop + 1
      name
    end

    def argument(value)
      return value unless Primitive.undefined?(value)
      raise ArgumentError, "unnumbered(#{@taken + 1}) mixed with #{@style}" if @style

      argument_at(@taken += 1)
    end

    def argument_at(position)
      raise ArgumentError, "too few arguments" if position > Primitive.array_length(@arguments)

      Primitive.array_get(@arguments, position - 1)
    end

    def numbered(position)
      raise ArgumentError, "numbered(#{position}) after unnumbered(#{@taken})" if @taken > 0
      raise ArgumentError, "numbered(#{position}) after named" if @style == :named
      raise ArgumentError, "invalid index - #{position}$" if position < 1

      @style = :numbered
      argument_at(position)
    end

    def named(name)
      raise ArgumentError, "named#{name} after unnumbered(#{@taken})" if @taken > 0
      raise ArgumentError, "named#{name} after numbered" if @style == :numbered

      @style = :named
      @hash ||= (Convert.try_hash(@arguments[0]) if @arguments.size == 1) or raise ArgumentError, "one hash required"
      key = Strings.between(name, 1, name.bytesize - 1).to_sym
      value = Primitive.hash_lookup(@hash, key)
      return value unless Primitive.undefined?(value)

      value = @hash.default(key)
      raise Errors.key("key#{name} not found", @hash, key) if value.nil?

      value
    end

    def check_all_used
      return if @arguments.size == 1 && Primitive.hash?(@arguments[0])
      raise ArgumentError, "too many arguments for format string" if $DEBUG

      Warnings.verbose("too many arguments for format string")
    end

    def percent
      raise ArgumentError, "invalid format character - %" if @flags != 0 || @width || @precision

      Primitive.string_append_byte(@result, PERCENT)
    end

    def text(string) = Primitive.format_text(@result, string, @flags, @width || 0, @precision || -1)
    def padded(string) = Primitive.format_text(@result, string, @flags, @width || 0, -1)

    def character(value)
      string = Convert.try_str(value)
      return Primitive.format_text(@result, string, @flags, @width || 0, 1) if string

      code = Convert.to_c_int(value)
      encoding = Primitive.string_encoding(@result)
      encoding = Encodings::BINARY if encoding == Encodings::US_ASCII && code >= 0x80
      raise ArgumentError, "invalid character" if code < 0
      raise RangeError, "#{code} out of char range" if encoding == Encodings::BINARY && code > 0xff
      raise ArgumentError, "invalid character" if Primitive.encoding_code_length(encoding, code) < 0

      padded(Strings.append_code(Primitive.string_buffer(0, encoding), code))
    end

    def integer(value, base, conversion)
      value = Numbers.integer(value) unless Primitive.integer?(value)
      if Primitive.fixnum?(value) && (base == 10 || (value >= 0 && @flags & ALTERNATE == 0 && conversion != 88))
        Primitive.format_fixnum(@result, value, base, @flags, @width || 0, @precision || -1)
      else
        padded(NumberFormat.integer(value, base, conversion, @flags, @width || 0, @precision || -1))
      end
    end

    def float(value, conversion)
      unless Primitive.float?(value)
        if conversion == 102 && (Primitive.integer?(value) || Primitive.kind_of?(value, Rational))
          return padded(NumberFormat.exact(value, @flags, @width || 0, @precision || -1))
        end

        value = Numbers.float(value)
      end
      return padded(NumberFormat.not_finite(value, @flags)) unless Primitive.float_is_finite(value)
      if conversion == 97 || conversion == 65
        return padded(NumberFormat.hexadecimal(value, conversion, @flags, @width || 0, @precision || -1))
      end

      Primitive.format_float(@result, value, conversion, @flags, @width || 0, @precision || -1) or
        raise Errors.no_memory
    end
  end
end
