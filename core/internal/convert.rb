module Internal
  # Implicit conversions. The `to_` ones raise TypeError, and the `try_` ones return nil, if the method is missing.
  module Convert
    FIXNUM_MAX = 0x3fff_ffff_ffff_ffff
    FIXNUM_MIN = -0x4000_0000_0000_0000

    def self.to_int(value) = Primitive.integer?(value) ? value : convert(value, Integer, :to_int)
    def self.to_str(value) = Primitive.string?(value) ? value : convert(value, String, :to_str)
    def self.to_ary(value) = Primitive.array?(value) ? value : convert(value, Array, :to_ary)
    def self.to_hash(value) = Primitive.hash?(value) ? value : convert(value, Hash, :to_hash)

    def self.try_int(value) = Primitive.integer?(value) ? value : try_convert(value, Integer, :to_int)
    def self.try_str(value) = Primitive.string?(value) ? value : try_convert(value, String, :to_str)
    def self.try_ary(value) = Primitive.array?(value) ? value : try_convert(value, Array, :to_ary)
    def self.try_hash(value) = Primitive.hash?(value) ? value : try_convert(value, Hash, :to_hash)
    def self.try_a(value) = Primitive.array?(value) ? value : try_convert(value, Array, :to_a)

    # Accepts what a C `long` holds, and gives the nearest fixnum.
    def self.to_long(value) = Primitive.fixnum?(value) ? value : saturated_long(value)

    def self.saturated_long(value)
      word = to_word(value)
      return word if Primitive.fixnum?(word)

      word < 0 ? FIXNUM_MIN : FIXNUM_MAX
    end

    # An Integer that a C `long` holds.
    def self.to_word(value)
      return value if Primitive.fixnum?(value)
      raise TypeError, "no implicit conversion from nil to integer" if Primitive.nil?(value)
      return float_to_word(value) if Primitive.float?(value)

      integer = to_int(value)
      return integer if integer >= -0x8000_0000_0000_0000 && integer <= 0x7fff_ffff_ffff_ffff

      raise RangeError, "bignum too big to convert into 'long'"
    end

    def self.float_to_word(float)
      return float.to_i if float >= -9_223_372_036_854_775_808.0 && float < 9_223_372_036_854_775_808.0

      raise RangeError, "float #{Kernel.format("%-.10g", float)} out of range of integer"
    end

    def self.to_c_int(value)
      integer = to_word(value)
      return integer if integer >= -0x8000_0000 && integer <= 0x7fff_ffff

      raise RangeError, "integer #{integer} too #{integer < 0 ? "small" : "big"} to convert to 'int'"
    end

    # Only from a Numeric.
    def self.to_float(value)
      return value if Primitive.float?(value)
      return value.to_f if Primitive.fixnum?(value)
      raise TypeError, "can't convert #{describe(value)} into Float" unless Primitive.kind_of?(value, Numeric)

      Numbers.quotient_of_parts(value) || convert(value, Float, :to_f)
    end

    # From anything with `to_f`, but for strings, nil and booleans.
    def self.to_double(value)
      return value if Primitive.float?(value)
      return value.to_f if Primitive.fixnum?(value)
      raise TypeError, "no implicit conversion to float from string" if Primitive.string?(value)
      raise TypeError, "no implicit conversion to float from #{describe(value)}" if special?(value)

      Numbers.quotient_of_parts(value) || convert(value, Float, :to_f)
    end

    def self.to_sym(value) = Primitive.symbol?(value) ? value : name_to_sym(value)

    def self.name_to_sym(value)
      string = try_str(value)
      raise TypeError, "#{inspect(value)} is not a symbol nor a string" unless string

      string.to_sym
    end

    def self.flag(value, name)
      return value if Primitive.same?(value, true) || Primitive.same?(value, false)

      raise ArgumentError, "expected true or false as #{name}: #{inspect(value)}"
    end

    def self.convert(value, type, name)
      return value if Primitive.kind_of?(value, type)

      result = check_call(value, name)
      raise Errors.no_conversion(value, type, name) if Primitive.undefined?(result)
      raise Errors.conversion_mismatch(value, type, name, result) unless Primitive.kind_of?(result, type)

      result
    end

    def self.try_convert(value, type, name)
      return value if Primitive.kind_of?(value, type)
      return if Primitive.lacks_method(value, name)

      result = check_call(value, name)
      return if Primitive.undefined?(result) || Primitive.nil?(result)
      raise Errors.conversion_mismatch(value, type, name, result) unless Primitive.kind_of?(result, type)

      result
    end

    # Calls the method if the value has it or claims to, and otherwise returns `undefined`.
    def self.check_call(value, name, *arguments)
      return undefined if Primitive.lacks_method(value, name)

      is_asked = Methods.overridden?(value, :respond_to?)
      return undefined if is_asked && !ask_respond_to(value, name, true)
      if Primitive.method_find(Primitive.dispatch_class(value), name)
        return Primitive.send_with(value, name, arguments, nil, nil)
      end

      check_missing_call(value, name, arguments)
    end

    def self.check_missing_call(value, name, arguments)
      is_claimed = Methods.overridden?(value, :respond_to_missing?)
      return undefined if is_claimed && !Primitive.send_with(value, :respond_to_missing?, [name, true], nil, nil)
      return undefined unless Methods.overridden?(value, :method_missing)

      outer_error = Primitive.error_info
      begin
        Primitive.send_with(value, :method_missing, [name, *arguments], nil, nil)
      rescue NoMethodError
        raise if is_claimed || Primitive.method_find(Primitive.dispatch_class(value), name)

        Primitive.set_error_info(outer_error)
        undefined
      end
    end

    def self.responds?(value, name, include_private = false)
      return ask_respond_to(value, name, include_private) if Methods.overridden?(value, :respond_to?)

      Methods.responds?(value, name, include_private)
    end

    def self.ask_respond_to(value, name, include_private)
      method = Primitive.method_find(Primitive.dispatch_class(value), :respond_to?)
      return Primitive.method_call(method, value, [name], nil, nil) ? true : false unless include_private

      arity = Parameters.method_arity(method)
      raise ArgumentError, "respond_to? must accept 1 or 2 arguments (requires #{arity})" if arity > 2

      Redefinitions.warn_of_old_respond_to(value, name, method) if arity == 1 && Warnings.enabled?(:deprecated)
      arguments = arity == 1 ? [name] : [name, true]
      Primitive.method_call(method, value, arguments, nil, nil) ? true : false
    end

    def self.to_s(value)
      return value if Primitive.string?(value)

      string = value.__send__(:to_s)
      Primitive.string?(string) ? string : any_to_s(value)
    end

    def self.inspect(value)
      string = to_s(value.__send__(:inspect))
      string.ascii_only? ? string : printable(string)
    end

    def self.printable(string)
      encoding = Encoding.default_internal || Encoding.default_external
      return string if Primitive.same?(string.encoding, encoding) && encoding.ascii_compatible?

      Escapes.non_ascii(string)
    end

    # A name in any encoding, in one that a message can take in.
    def self.readable(name)
      text = Primitive.symbol_name(name)
      return text if Primitive.string_is_ascii(text) || Primitive.string_encoding(text) == Encodings::UTF_8

      text.encode(Encoding::UTF_8, invalid: :replace, undef: :replace)
    end

    def self.any_to_s(value) = binary_if_ascii("#<#{class_name(value)}:#{address(value)}>")

    # As CRuby's formatted descriptions are.
    def self.binary_if_ascii(text)
      Primitive.string_set_encoding(text, Encodings::BINARY) if Primitive.string_is_ascii(text)
      text
    end

    def self.address(value) = Primitive.object_address(value)
    def self.class_name(value) = module_name(Primitive.class_of(value))

    # With no call that a user could intercept.
    def self.module_name(mod)
      Primitive.module_name(mod) || "#<#{Primitive.class?(mod) ? "Class" : class_name(mod)}:#{address(mod)}>"
    end

    def self.special?(value) = Primitive.nil?(value) || Primitive.same?(value, true) || Primitive.same?(value, false)

    # How error messages name a value's type: nil, true and false go by their own names.
    def self.describe(value)
      return "nil" if Primitive.nil?(value)
      return value ? "true" : "false" if special?(value)

      class_name(value)
    end
  end
end
