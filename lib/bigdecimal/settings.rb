# autoload: Internal::Library_bigdecimal

class BigDecimal < Numeric
  EXCEPTION_INFINITY = 1
  EXCEPTION_OVERFLOW = 1
  EXCEPTION_NaN = 2
  EXCEPTION_UNDERFLOW = 4
  EXCEPTION_ZERODIVIDE = 16
  EXCEPTION_ALL = 255

  ROUND_MODE = 256
  ROUND_UP = 1
  ROUND_DOWN = 2
  ROUND_HALF_UP = 3
  ROUND_HALF_DOWN = 4
  ROUND_CEILING = 5
  ROUND_FLOOR = 6
  ROUND_HALF_EVEN = 7

  class << self
    def mode(which, value = nil)
      raise Errors.wrong_type(which, "Integer") unless Primitive.fixnum?(which)
      return DecimalSettings.own.switch_exceptions(which, value) if which & EXCEPTION_ALL != 0
      raise TypeError, "first argument for BigDecimal.mode invalid" unless which == ROUND_MODE

      DecimalSettings.own.rounding = DecimalSettings.rounding_named(value) unless value.nil?
      DecimalSettings::ROUNDINGS.index(DecimalSettings.current.rounding)
    end

    def limit(digits = nil)
      previous = DecimalSettings.current.limit
      return previous if digits.nil?

      digits = Convert.to_c_int(digits)
      raise ArgumentError, "argument must be positive" if digits < 0

      DecimalSettings.own.limit = digits
      previous
    end

    def save_exception_mode(&) = DecimalSettings.own.restoring(:@exceptions, &)
    def save_rounding_mode(&) = DecimalSettings.own.restoring(:@rounding, &)
    def save_limit(&) = DecimalSettings.own.restoring(:@limit, &)
  end
end

module Internal
  # How BigDecimals round and what raises. Each fiber has its own.
  class DecimalSettings
    # Rounding's modes, by BigDecimal's numbers for them.
    ROUNDINGS = [nil, :away, :truncate, :up, :down, :ceil, :floor, :even]
    NAMES = {
      up: :away, down: :truncate, truncate: :truncate, half_up: :up, default: :up, half_down: :down, half_even: :even,
      banker: :even, ceiling: :ceil, ceil: :ceil, floor: :floor
    }
    SWITCHES = 0x17

    attr_accessor :rounding, :limit
    attr_reader :exceptions

    def self.current
      own = @are_changed ? Primitive.ivar_get(Fiber.current, :@__decimal_settings) : undefined
      Primitive.undefined?(own) ? DEFAULT : own
    end

    # For changing.
    def self.own
      @are_changed = true
      Primitive.ivar_set(Fiber.current, :@__decimal_settings, new) if Primitive.same?(current, DEFAULT)
      current
    end

    # For the steps of a longer computation, to which the program's rounding, limit and exceptions do not apply.
    def self.by_default
      own = current
      return yield if Primitive.same?(own, DEFAULT)

      begin
        Primitive.ivar_set(Fiber.current, :@__decimal_settings, DEFAULT)
        yield
      ensure
        Primitive.ivar_set(Fiber.current, :@__decimal_settings, own)
      end
    end

    def self.signal(exception, message)
      raise FloatDomainError, message if current.exceptions & exception != 0
    end

    def self.rounding_named(mode)
      return half_named(mode[:half]) if Primitive.hash?(mode)
      return NAMES[mode] || raise(ArgumentError, "invalid rounding mode (#{mode})") if Primitive.symbol?(mode)

      number = Convert.to_c_int(mode)
      (number > 0 && ROUNDINGS[number]) || raise(ArgumentError, "invalid rounding mode")
    end

    def self.half_named(half)
      half.nil? ? current.rounding : Rounding.mode(half)
    rescue ArgumentError
      raise ArgumentError, "invalid rounding mode (#{half})", cause: nil
    end

    def initialize
      @rounding = :up
      @limit = @exceptions = 0
    end

    DEFAULT = new

    def switch_exceptions(which, value)
      return @exceptions if value.nil?
      raise ArgumentError, "second argument must be true or false" unless Convert.special?(value)

      @exceptions = value ? @exceptions | (which & SWITCHES) : @exceptions & ~which
    end

    def restoring(variable)
      saved = Primitive.ivar_get(self, variable)
      yield nil
    ensure
      Primitive.ivar_set(self, variable, saved)
    end
  end
end
