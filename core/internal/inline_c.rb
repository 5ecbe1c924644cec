# autoload: Internal::InlineC
module Internal
  # The conversions and errors of runtime/inline/ruby.h.
  module InlineC
    def self.to_long(value) = Convert.to_word(value)
    def self.to_c_int(value) = Convert.to_c_int(value)
    def self.to_double(value) = Convert.to_double(value)
    def self.to_string(value) = Convert.to_str(value)
    def self.to_c_string(value) = Strings.c_string(value)

    # As in CRuby, a negative number wraps around.
    def self.to_unsigned_long(value)
      is_beyond = Primitive.float?(value) && !Bounds.within?(value, 0, 2.0**64)
      return Convert.to_word(value) if Primitive.nil?(value) || is_beyond

      integer = Convert.to_int(value)
      raise RangeError, "bignum too big to convert into 'unsigned long'" if integer >= 1 << 64
      raise RangeError, "bignum out of range of unsigned long" if integer < -(1 << 63)

      integer
    end

    def self.to_unsigned_int(value)
      integer = to_unsigned_long(value)
      return integer if integer >= -0x8000_0000 && integer <= 0xffff_ffff

      raise RangeError, "integer #{integer} too #{integer < 0 ? "small" : "big"} to convert to 'unsigned int'"
    end

    def self.refuse_type(value, expected) = raise(Errors.wrong_type(value, Convert.module_name(expected)))
    def self.raise_error(error_class, message) = raise(error_class, message)

    def self.class_at(path)
      raise ArgumentError, "undefined class/module #{path}" unless Object.const_defined?(path)

      found = Object.const_get(path)
      Primitive.module?(found) ? found : raise(TypeError, "#{path} does not refer to class/module")
    end
  end
end
