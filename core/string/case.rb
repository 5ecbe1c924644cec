class String
  def upcase(*options) = Cases.change(self, Cases::UP, options)
  def downcase(*options) = Cases.change(self, Cases::DOWN, options)
  def swapcase(*options) = Cases.change(self, Cases::SWAP, options)

  # As in CRuby, an empty String is its own result.
  def capitalize(*options)
    result = Cases.change(self, Cases::CAPITALIZE, options)
    Primitive.string_bytesize(self) == 0 ? self : result
  end

  def upcase!(*options) = Cases.change!(self, Cases::UP, options)
  def downcase!(*options) = Cases.change!(self, Cases::DOWN, options)
  def capitalize!(*options) = Cases.change!(self, Cases::CAPITALIZE, options)
  def swapcase!(*options) = Cases.change!(self, Cases::SWAP, options)

  def casecmp(other)
    other = Convert.try_str(other)
    other && Cases.compare(self, other)
  end

  def casecmp?(other)
    other = Convert.try_str(other)
    other && Cases.same?(self, other)
  end
end

module Internal
  module Cases
    UP = Abi::CASE_UP
    DOWN = Abi::CASE_DOWN
    CAPITALIZE = Abi::CASE_CAPITALIZE
    FOLD = Abi::CASE_FOLD
    SWAP = Abi::CASE_SWAP
    ASCII = Abi::CASE_ASCII
    TURKIC = Abi::CASE_TURKIC

    def self.change(string, change, options) = convert(string, options.empty? ? change : mode(change, options))

    def self.change!(string, change, options)
      change = mode(change, options) unless options.empty?
      Primitive.check_frozen(string)
      change_valid_start(string, change) if change & ASCII != 0 && !Primitive.string_is_valid(string)
      Strings.change(string, convert(string, change))
    end

    # CRuby works in place, so what comes before the first invalid character has changed when it raises.
    def self.change_valid_start(string, mode)
      return if Primitive.string_change_case(string, mode)

      stop = Primitive.string_skip_valid(string, 0)
      Primitive.string_splice(string, 0, stop, convert(Strings.between(string, 0, stop), mode))
    end

    def self.convert(string, mode)
      Strings.check_not_dummy(string) unless Primitive.string_is_ascii(string)
      Primitive.string_change_case(string, mode) or raise ArgumentError, "input string invalid"
    end

    def self.compare(string, other)
      Primitive.string_compare_ignoring_case(string, other) if Primitive.string_common_encoding(string, other) >= 0
    end

    def self.same?(string, other)
      return if Primitive.string_common_encoding(string, other) < 0

      Primitive.string_equal(convert(string, FOLD), convert(other, FOLD))
    end

    def self.mode(change, options)
      first, second = options.map { |option| option if Primitive.symbol?(option) }
      is_language = first == :turkic || first == :lithuanian
      raise ArgumentError, "too many options" if options.size > (is_language ? 2 : 1)

      if is_language
        other_language = first == :turkic ? :lithuanian : :turkic
        raise ArgumentError, "invalid second option" if options.size == 2 && second != other_language

        return first == :turkic || second ? change | TURKIC : change
      end
      return change | ASCII if first == :ascii
      raise ArgumentError, "invalid option" unless first == :fold
      raise ArgumentError, "option :fold only allowed for downcasing" unless change == DOWN

      FOLD
    end
  end
end
