module Internal
  # Encodings as the runtime's numbers, which spare most programs from loading class Encoding.
  module Encodings
    BINARY = 0
    UTF_8 = 1
    US_ASCII = 2
    UTF_16BE = 3
    UTF_16LE = 4
    UTF_32BE = 5
    UTF_32LE = 6
    UTF_16 = 7
    UTF_32 = 8

    @charmap = @locale = @external = @internal = nil

    def self.at(index) = Encoding.__all[index]
    def self.name(index) = Primitive.encoding_name(index)
    def self.label(index) = Primitive.encoding_label(index)

    def self.charmap = @charmap ||= Primitive.locale_charmap
    def self.locale = @locale ||= named(charmap) || US_ASCII
    def self.external = @external || locale
    def self.internal = @internal

    def self.external=(index)
      @external = index
    end

    def self.internal=(index)
      @internal = index
    end

    # What `inspect` gives its results.
    def self.for_inspect
      index = @internal || external
      Primitive.encoding_extends_ascii(index) ? index : US_ASCII
    end

    # Of an Encoding or a name.
    def self.index(value)
      !Primitive.string?(value) && Primitive.kind_of?(value, Encoding) ? value.__index : index_of_name(value)
    end

    def self.index_of_name(value)
      name = Convert.to_str(value)
      unless Primitive.encoding_extends_ascii(Primitive.string_encoding(name))
        raise ArgumentError, "invalid encoding name (non ASCII)"
      end
      raise ArgumentError, "invalid encoding name (NUL byte)" if Primitive.string_find_byte(name, 0, 0) >= 0

      named(name) || (BINARY if name?(name, "internal")) or raise ArgumentError, "unknown encoding name - #{name}"
    end

    # nil for an unknown name, and for "internal" when there is no such encoding.
    def self.named(name)
      index = Primitive.encoding_find(name)
      return index if index >= 0
      return external if name?(name, "external") || name?(name, "filesystem")
      return locale if name?(name, "locale")

      @internal if name?(name, "internal")
    end

    def self.name?(name, wanted) = Primitive.string_compare_ignoring_case(name, wanted) == 0

    def self.incompatible(first, second)
      Encoding::CompatibilityError.new("incompatible character encodings: #{label(first)} and #{label(second)}")
    end
  end
end
