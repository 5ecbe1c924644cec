module Internal
  # Encodings, which C gives and takes by their numbers.
  module CAPI
    # In the order of ONIGENC_CTYPE_.
    CHARACTER_TYPES = %w[newline alpha blank cntrl digit graph lower print punct space upper xdigit word alnum ascii].freeze

    def self.encoding_settings = Encodings
    def self.find_encoding(name) = Encodings.named(name) || -1

    def self.encoding_of(value)
      case value
      when String then Primitive.string_encoding(value)
      when Symbol, Regexp then value.encoding.__index
      when Encoding then value.__index
      when IO then (value.internal_encoding || value.external_encoding)&.__index
      end
    end

    # For what is not a String.
    def self.associate(value, index)
      Primitive.check_frozen(value)
      return value if encoding_of(value) == index
      raise ArgumentError, "cannot set encoding on non-encoding capable object" unless Primitive.kind_of?(value, Regexp)

      source = Primitive.string_copy_as(value.source, index)
      pattern = Pattern.for(source, value.options | Regexp::FIXEDENCODING)
      Primitive.ivar_remove(value, :@__pattern)
      value.__define(pattern, value.timeout)
    end

    def self.locale = Encodings.locale
    def self.rb_enc_default_external = Encoding.default_external
    def self.rb_enc_default_internal = Encoding.default_internal
    #: (VALUE) -> void
    def self.rb_enc_set_default_external(encoding) = Encoding.default_external = encoding
    #: (VALUE) -> void
    def self.rb_enc_set_default_internal(encoding) = Encoding.default_internal = encoding
    def self.rb_locale_charmap(_receiver) = Encoding.locale_charmap

    def self.to_encoding(value) = Encodings.index(value)
    #: (VALUE) -> encoding
    def self.rb_find_encoding(value) = Primitive.kind_of?(value, Encoding) ? value.__index : Encodings.named(Convert.to_str(value))

    #: (VALUE) -> int
    def self.rb_to_encoding_index(value)
      return value.__index if Primitive.kind_of?(value, Encoding)

      name = Convert.try_str(value)
      name && Strings.extends_ascii?(name) ? find_encoding(name) : -1
    end

    #: (VALUE, VALUE) -> encoding
    def self.rb_enc_compatible(value, other) = Encoding.compatible?(value, other)&.__index

    #: (VALUE, VALUE) -> encoding
    def self.rb_enc_check(value, other)
      rb_enc_compatible(value, other) || raise(Encodings.incompatible(encoding_of(value), encoding_of(other)))
    end

    #: (unsigned, encoding) -> VALUE
    def self.rb_enc_uint_chr(code, index) = Strings.append_code(Primitive.string_buffer(0, index), code)
    #: (bytes, encoding, int) -> VALUE
    def self.rb_enc_reg_new(source, index, options) = Regexp.new(Primitive.string_copy_as(source, index), options)
    #: (text, encoding) -> bool
    def self.rb_enc_symname_p(name, index) = rb_enc_symname2_p(name, index)
    #: (bytes, encoding) -> bool
    def self.rb_enc_symname2_p(name, index) = (name = Primitive.string_copy_as(name, index)).valid_encoding? && rb_symname_p(name.to_sym)

    def self.character_of_type?(code, type, index)
      character = Primitive.string_buffer(0, index)
      return false unless type > 0 && Primitive.string_append_codepoint(character, code)

      Regexp.new("[[:#{CHARACTER_TYPES[type]}:]]".encode(character.encoding)).match?(character)
    end

    def self.fold_case(character)
      Primitive.encoding_is_unicode(Primitive.string_encoding(character)) ? character.downcase(:fold) : character.downcase
    end

    def self.conversion_options(flags, given)
      converter = Encoding::Converter
      options = given ? given.dup : {}
      options[:invalid] = :replace if flags & converter::INVALID_MASK == converter::INVALID_REPLACE
      options[:undef] = :replace if flags & converter::UNDEF_MASK == converter::UNDEF_REPLACE
      options[:xml] = :text if flags & converter::XML_TEXT_DECORATOR != 0
      options[:xml] = :attr if flags & converter::XML_ATTR_CONTENT_DECORATOR != 0
      options[:universal_newline] = true if flags & converter::UNIVERSAL_NEWLINE_DECORATOR != 0
      options[:crlf_newline] = true if flags & converter::CRLF_NEWLINE_DECORATOR != 0
      options[:cr_newline] = true if flags & converter::CR_NEWLINE_DECORATOR != 0
      options[:lf_newline] = true if flags & converter::LF_NEWLINE_DECORATOR != 0
      options
    end

    #: (VALUE, VALUE, int, VALUE) -> VALUE
    def self.rb_str_encode(string, to, flags, options)
      raise ArgumentError, "rb_econv_open_opts called with invalid opthash" if options && !Primitive.frozen?(options)

      string.encode(to, **conversion_options(flags, options))
    end

    # The String itself if it cannot be converted.
    #: (VALUE, encoding, encoding, int, VALUE) -> VALUE
    def self.rb_str_conv_enc_opts(string, from, to, flags, options)
      from ||= Primitive.string_encoding(string)
      return string if to.nil? || from == to

      if to == Encodings::BINARY || (Primitive.string_is_ascii(string) && Primitive.encoding_extends_ascii(to))
        return Primitive.string_encoding(string) == to ? string : Primitive.string_copy_as(string, to)
      end

      string.encode(Encodings.at(to), Encodings.at(from), **conversion_options(flags, options))
    rescue EncodingError
      string
    end

    # A new encoding, or one more name for a known one.
    def self.add_encoding(index, name)
      Primitive.class_allow_records(Encoding)
      Encoding.__define_constants(Encoding.__all[index] ||= Primitive.allocate(Encoding).__set_up(index), name)
    ensure
      Primitive.class_forbid_allocation(Encoding)
    end
  end
end
