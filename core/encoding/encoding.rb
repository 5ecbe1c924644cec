# autoload: Encoding
class Encoding
  UNICODE_VERSION = Primitive.freeze(Primitive.unicode_version)

  class CompatibilityError < EncodingError; end
  class ConverterNotFoundError < EncodingError; end

  class UndefinedConversionError < EncodingError
    def source_encoding = @__source && Encoding.find(@__source)
    def source_encoding_name = @__source
    def destination_encoding = @__destination && Encoding.find(@__destination)
    def destination_encoding_name = @__destination
    def error_char = @__character

    def __describe(source, destination, character)
      @__source = source
      @__destination = destination
      @__character = character
      self
    end
  end

  class InvalidByteSequenceError < EncodingError
    def source_encoding = @__source && Encoding.find(@__source)
    def source_encoding_name = @__source
    def destination_encoding = @__destination && Encoding.find(@__destination)
    def destination_encoding_name = @__destination
    def error_bytes = @__bytes
    def readagain_bytes = @__again
    def incomplete_input? = @__is_incomplete

    def __describe(source, destination, bytes, again, is_incomplete)
      @__source = source
      @__destination = destination
      @__bytes = bytes
      @__again = again
      @__is_incomplete = is_incomplete
      self
    end
  end

  class << self
    def __all = @__all
    def list = [*@__all]
    def name_list = [*@__all.flat_map(&:__fixed_names), "locale", "external", "filesystem", "internal"]
    def locale_charmap = Primitive.string_copy(Encodings.charmap)
    def default_external = @__all[Encodings.external]
    def default_internal = Encodings.internal && @__all[Encodings.internal]
    def _load(name) = name

    def aliases
      @__all.each_with_object({}) do |encoding, aliases|
        encoding.names.drop(1).each { |name| aliases[name] = encoding.name }
      end
    end

    def find(name)
      return name if Primitive.kind_of?(name, Encoding)

      name = Convert.to_str(name)
      Encodings.name?(name, "internal") ? default_internal : @__all[Encodings.index(name)]
    end

    def default_external=(encoding)
      Warnings.verbose("setting Encoding.default_external")
      raise ArgumentError, "default external can not be nil" if encoding.nil?

      Encodings.external = Encodings.index(encoding)
      encoding
    end

    def default_internal=(encoding)
      Warnings.verbose("setting Encoding.default_internal")
      Encodings.internal = encoding.nil? ? nil : Encodings.index(encoding)
      encoding
    end

    def compatible?(first, second)
      first_index = __index_of(first) or return
      second_index = __index_of(second) or return
      index = __common_index(first, first_index, second, second_index)
      @__all[index] if index >= 0
    end

    def __index_of(value)
      return Primitive.string_encoding(value) if Primitive.string?(value)
      return Primitive.string_encoding(Primitive.symbol_name(value)) if Primitive.symbol?(value)
      return value.__index if Primitive.kind_of?(value, Encoding)
      return value.encoding.__index if Primitive.kind_of?(value, Regexp)

      (value.internal_encoding || value.external_encoding)&.__index if Primitive.kind_of?(value, IO)
    end

    def __common_index(first, first_index, second, second_index)
      is_first_text = Primitive.string?(first)
      is_second_text = Primitive.string?(second)
      return Primitive.string_common_encoding(first, second) if is_first_text && is_second_text
      return first_index if first_index == second_index || (is_second_text && Primitive.string_is_empty(second))
      return -1 unless Primitive.encoding_extends_ascii(first_index) && Primitive.encoding_extends_ascii(second_index)
      return first_index if !is_second_text && second_index == Encodings::US_ASCII
      return second_index if !is_first_text && first_index == Encodings::US_ASCII

      text = is_first_text ? first : (second if is_second_text)
      text && Primitive.string_is_ascii(text) ? second_index : -1
    end

    # "Shift_JIS" gives Shift_JIS and SHIFT_JIS, and "eucJP-ms" gives EucJP_ms and EUCJP_MS.
    def __define_constants(encoding, name)
      first = Primitive.string_byte(name, 0)
      return if first <= 57

      name = Primitive.string_translate(name, "-.:", "_", Encodings::US_ASCII, false) || Primitive.string_copy(name)
      is_all_small = Primitive.string_equal(name, Primitive.string_change_case(name, Cases::DOWN))
      Primitive.string_set_byte(name, 0, first & ~32)
      Primitive.constant_store(self, Primitive.symbol_from_string(name), encoding) unless is_all_small
      capitals = Primitive.string_change_case(name, Cases::UP)
      Primitive.constant_store(self, Primitive.symbol_from_string(capitals), encoding)
    end
  end

  # Native code cannot rely on the layout of a class that forbids allocation, so primitives read these slots.
  Primitive.class_declare_slot(self, :@__index)
  Primitive.class_declare_slot(self, :@__name)

  def __set_up(index)
    @__index = index
    @__name = Primitive.string_deduplicate(Encodings.name(index))
    Primitive.freeze(self)
  end

  def __index = Primitive.encoding_object_index(self)
  def __fixed_names = Primitive.string_split_words(Primitive.encoding_names(@__index), 0).each { Primitive.freeze(it) }

  def to_s = Primitive.encoding_object_name(self)
  alias name to_s

  def names
    names = __fixed_names
    names << "locale" if @__index == Encodings.locale
    names << "external" << "filesystem" if @__index == Encodings.external
    names << "internal" if @__index == Encodings.internal
    names
  end

  def inspect
    text = "#<Encoding:#{Encodings.label(@__index)}#{" (dummy)" if dummy?}>"
    Primitive.string_copy_as(text, Encodings::US_ASCII)
  end

  def dummy? = Primitive.encoding_is_dummy(__index)
  def ascii_compatible? = Primitive.encoding_extends_ascii(__index)
  def _dump(_depth = nil) = @__name

  @__all = []
  while (index = @__all.size) < Primitive.encoding_count
    encoding = Primitive.allocate(self).__set_up(index)
    @__all << encoding
    encoding.__fixed_names.each { |name| __define_constants(encoding, name) }
  end

  Primitive.class_forbid_allocation(self)
  singleton_class.undef_method :new
end
