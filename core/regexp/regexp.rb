class Regexp
  IGNORECASE = 1
  EXTENDED = 2
  MULTILINE = 4
  FIXEDENCODING = 16
  NOENCODING = 32

  class TimeoutError < RegexpError; end

  def self.compile(...) = new(...)
  def self.try_convert(value) = Convert.try_convert(value, Regexp, :to_regexp)

  def self.escape(text) = Primitive.regexp_escape(Regexps.operand(text))
  class << self
    alias quote escape
  end

  def self.union(*patterns)
    patterns = Convert.try_ary(patterns[0]) || patterns if patterns.size == 1
    RegexpUnion.of(patterns)
  end

  def self.last_match(group = undefined)
    match = Matches.asked_for
    Primitive.undefined?(group) || match.nil? ? match : match.__group(match.__index(group))
  end

  def self.timeout = Regexps.timeout

  def self.timeout=(seconds)
    Regexps.timeout = Regexps.seconds(seconds)
    seconds
  end

  def self.linear_time?(source, options = undefined, timeout: nil) = Regexps.pattern(source, options).linear_time?

  def initialize(source, options = undefined, timeout: nil)
    __define(Regexps.pattern(source, options), Regexps.seconds(timeout))
  end

  def initialize_copy(original)
    return self if Primitive.same?(self, original)

    super
    __define(original.__pattern, original.timeout) unless Primitive.same?(@__pattern, original.__pattern)
    self
  end

  def source = Primitive.string_copy(__pattern.source)
  def options = __pattern.options
  def timeout = @__timeout
  def casefold? = __pattern.options & IGNORECASE != 0
  def encoding = Encodings.at(@__pattern ? @__pattern.encoding : Encodings::BINARY)
  def fixed_encoding? = @__pattern ? @__pattern.fixed? : false
  def names = __pattern.names.keys.map { |name| Primitive.string_copy(name) }
  def named_captures = __pattern.names.transform_values { |groups| Lists.copy(groups) }

  def ==(other)
    return true if Primitive.same?(self, other)
    return false unless Primitive.kind_of?(other, Regexp)

    mine = __pattern
    theirs = other.__pattern
    (mine.options ^ theirs.options) & ~NOENCODING == 0 && mine.encoding == theirs.encoding &&
      mine.source == theirs.source
  end
  alias eql? ==

  def hash = Primitive.hash_code_combine(__pattern.options & 7, Primitive.string_hash_code(__pattern.source))

  def inspect = @__pattern ? RegexpPrinting.literal(@__pattern.source, @__pattern.options) : Convert.any_to_s(self)
  def to_s = Primitive.string_copy(__pattern.as_group)

  def __pattern = @__pattern || raise(TypeError, "uninitialized Regexp")

  def __define(pattern, timeout)
    Primitive.check_frozen(self)
    raise TypeError, "already initialized regexp" if @__pattern

    @__pattern = pattern
    @__timeout = timeout
    @__programs = pattern.programs
    self
  end
end

module Internal
  module Regexps
    # The bits of an Integer that count as options.
    KNOWN_OPTIONS = 0x37
    OPTION_LETTERS = { "i" => Regexp::IGNORECASE, "x" => Regexp::EXTENDED, "m" => Regexp::MULTILINE }
    LONGEST_TIMEOUT = 18_446_744_073.709553

    @timeout = nil

    def self.timeout = @timeout

    def self.timeout=(seconds)
      @timeout = seconds
    end

    def self.make(source, options) = Primitive.allocate(Regexp).__define(Pattern.for(source, options), nil)

    # A Regexp itself, or a String read as one.
    def self.from(value)
      return value if Primitive.kind_of?(value, Regexp)

      make(Convert.try_str(value) || raise(Errors.wrong_type(value, "Regexp")), 0)
    end

    def self.operand(value)
      return value if Primitive.string?(value)

      Primitive.symbol?(value) ? Primitive.symbol_name(value) : Convert.to_str(value)
    end

    def self.pattern(source, options)
      unless Primitive.kind_of?(source, Regexp)
        options = options(options)
        return Pattern.for(Convert.to_str(source), options)
      end

      Warnings.warn("flags ignored") unless Primitive.undefined?(options) || options.nil?
      source.__pattern
    end

    def self.options(value)
      return 0 if Primitive.undefined?(value)
      return value & KNOWN_OPTIONS if Primitive.fixnum?(value)

      letters = Convert.try_str(value)
      return lettered_options(letters) if letters

      Warnings.verbose("expected true or false as ignorecase: #{Convert.inspect(value)}") unless Convert.special?(value)
      value ? Regexp::IGNORECASE : 0
    end

    def self.lettered_options(letters)
      letters.each_char.inject(0) do |options, letter|
        option = OPTION_LETTERS[letter]
        option ? options | option : raise(ArgumentError, "unknown regexp option: #{letters}")
      end
    end

    def self.seconds(value)
      return nil if value.nil?

      seconds = Convert.to_double(value)
      raise ArgumentError, "invalid timeout: #{value}" if seconds <= 0.0

      seconds > LONGEST_TIMEOUT ? LONGEST_TIMEOUT : seconds
    end
  end
end
