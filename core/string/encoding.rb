class String
  def encoding = Encodings.at(Primitive.string_encoding(self))
  def b = Primitive.string_copy_as(self, Encodings::BINARY)
  def ascii_only? = Primitive.string_is_ascii(self)
  def valid_encoding? = Primitive.string_is_valid(self)

  def force_encoding(encoding)
    Primitive.check_frozen(self)
    Primitive.string_set_encoding(self, Encodings.index(encoding))
    self
  end

  def encode(to = undefined, from = undefined, **options)
    Primitive.allocate(Primitive.class_of(self)).__take_converted(Transcode.encode(self, to, from, options))
  end

  def encode!(to = undefined, from = undefined, **options)
    Primitive.check_frozen(self)
    __take_converted(Transcode.encode(self, to, from, options))
  end

  # CRuby knows from now on whether it is valid, and `scrub` can tell.
  def __take_converted(text)
    __replace(text)
    Primitive.string_learn_validity(self) if Primitive.encoding_unit(Primitive.string_encoding(self)) > 1
    self
  end

  def scrub(replacement = nil, &) = Scrubbing.scrub(self, replacement, &) || Primitive.string_copy(self)

  def scrub!(replacement = nil, &)
    scrubbed = Scrubbing.scrub(self, replacement, &)
    scrubbed ? __replace(scrubbed) : self
  end

  def unicode_normalize(form = :nfc) = __normalizer.normalize(self, form)
  def unicode_normalize!(form = :nfc) = __replace(__normalizer.normalize(self, form))
  def unicode_normalized?(form = :nfc) = __normalizer.normalized?(self, form)

  def __normalizer
    Strings.load_normalizer
    UnicodeNormalize
  end
end

module UnicodeNormalize; end

module Internal
  module Strings
    def self.load_normalizer = @has_normalizer ||= Kernel.require("unicode_normalize/normalize.rb") || true
  end
end
