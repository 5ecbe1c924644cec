# autoload: Internal::PlainTimeFormat
module Internal
  # The directives that nearly every format is made of, written straight into the result. TimeFormat has them all.
  module PlainTimeFormat
    COLON = 58
    MINUS = 45

    # For the directive whose "%" is before `place`. Gives its length from there, or nil if it wrote nothing.
    def self.append(result, moment, format, place)
      case Primitive.string_byte_at(format, place)
      when 89 then year(result, moment.year) # Y
      when 109 then pair(result, moment.month) # m
      when 100 then pair(result, moment.day) # d
      when 72 then pair(result, moment.hour) # H
      when 77 then pair(result, moment.minute) # M
      when 83 then pair(result, moment.second) # S
      when 98 then abbreviation(result, TimeFormat::MONTHS[moment.month - 1]) # b
      when 97 then abbreviation(result, TimeFormat::DAYS[moment.weekday]) # a
      when 70 then year(result, moment.year) && two_more(result, MINUS, moment.month, moment.day) # F
      when 84 then pair(result, moment.hour) && two_more(result, COLON, moment.minute, moment.second) # T
      when 122 then offset(result, moment.offset, false) # z
      when COLON then offset(result, moment.offset, true) if Primitive.string_byte_at(format, place + 1) == 122
      end
    end

    def self.pair(result, number)
      Primitive.string_append_byte(result, 48 + number / 10)
      Primitive.string_append_byte(result, 48 + number % 10)
      1
    end

    def self.year(result, year)
      pair(result, year / 100) && pair(result, year % 100) if Primitive.fixnum?(year) && year >= 0 && year <= 9999
    end

    def self.two_more(result, separator, first, second)
      Primitive.string_append_byte(result, separator)
      pair(result, first)
      Primitive.string_append_byte(result, separator)
      pair(result, second)
    end

    def self.abbreviation(result, name)
      Primitive.string_append_slice(result, name, 0, 3)
      1
    end

    def self.offset(result, seconds, has_colon)
      return unless Primitive.fixnum?(seconds) && seconds.abs < 100 * 3600

      Primitive.string_append_byte(result, seconds < 0 ? MINUS : 43)
      pair(result, seconds.abs / 3600)
      Primitive.string_append_byte(result, COLON) if has_colon
      pair(result, seconds.abs / 60 % 60)
      has_colon ? 2 : 1
    end
  end
end
