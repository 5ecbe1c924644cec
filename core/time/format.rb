# autoload: Internal::TimeFormat
module Internal
  # Time#strftime.
  class TimeFormat
    DAYS = %w[Sunday Monday Tuesday Wednesday Thursday Friday Saturday]
    MONTHS = %w[January February March April May June July August September October November December]
    COMPOSITES = {
      "c" => "%a %b %e %H:%M:%S %Y", "D" => "%m/%d/%y", "x" => "%m/%d/%y", "F" => "%Y-%m-%d", "T" => "%H:%M:%S",
      "X" => "%H:%M:%S", "R" => "%H:%M", "r" => "%I:%M:%S %p", "v" => "%e-%^b-%4Y"
    }
    MODIFIABLE = { "E" => "cCxXyY", "O" => "deHkIlmMSuUVwWy" }
    PAIRS = Array.new(100) { |number| number.to_s.rjust(2, "0") }
    PERCENT = 37
    WIDEST = 1 << 24

    def initialize(moment)
      @moment = moment
      @format = @place = @padding = @width = @unpadded = @upper = @swapped = @colons = nil
    end

    def render(format)
      size = format.bytesize
      result = Primitive.string_buffer(size + 24, Primitive.string_encoding(format))
      place = 0
      while (start = Primitive.string_find_byte(format, PERCENT, place)) >= 0
        Primitive.string_append_slice(result, format, place, start - place)
        length = PlainTimeFormat.append(result, @moment, format, start + 1)
        place = length ? start + 1 + length : append_directive(result, format, start)
      end
      Primitive.string_append_slice(result, format, place, size - place)
      result
    end

    private

    # Returns where the directive ends.
    def append_directive(result, format, start)
      @format ||= Primitive.string_copy_as(format, Encodings::BINARY)
      @place = start + 1
      text = directive || @format.byteslice(start, @place - start)
      Primitive.string_append_slice(result, text, 0, text.bytesize)
      @place
    end

    # Nil for an unknown one, which stays as it is written.
    def directive
      read_flags
      letter = @format.getbyte(@place)
      return @colons > 0 ? nil : unfinished unless letter

      if letter == 69 || letter == 79 # E, O
        allowed = MODIFIABLE[letter.chr]
        letter = @format.getbyte(@place += 1)
        return unless letter && allowed.include?(letter.chr)
      end
      return if letter == 122 ? @colons > 3 : stray_colons?

      @place += 1
      date_field(letter) || clock_field(letter) || other_field(letter.chr)
    end

    # Only %z takes colons, but CRuby passes over each run of four.
    def stray_colons? = @colons % 4 != 0
    def widest = WIDEST
    def unfinished = raise(ArgumentError, "invalid format: #{@format}")

    def read_flags
      @padding = @width = nil
      @unpadded = @upper = @swapped = false
      @colons = 0
      while (byte = @format.getbyte(@place)) && (byte < 65 || byte == 94 || byte == 95)
        if @colons > 0 && byte != 58 then break
        elsif byte >= 48 && byte <= 57 && (@width || byte > 48) then @width = ((@width || 0) * 10) + byte - 48
        elsif @width && byte != 58 then break
        elsif byte == 45 then drop_padding # -
        elsif byte == 48 then @padding = "0"
        elsif byte == 95 then @padding = " " # _
        elsif byte == 94 then @upper = true # ^
        elsif byte == 35 then @swapped = true # #
        elsif byte == 58 then @colons += 1 # :
        else break
        end
        @place += 1
      end
      raise Posix.error(-Posix::ERANGE, @format) if @width && @width > widest
    end

    def drop_padding
      @unpadded = true
      @padding = nil
    end

    def date_field(letter)
      moment = @moment
      case letter
      when 89 then year(moment.year) # Y
      when 109 then number(moment.month, 2) # m
      when 100 then number(moment.day, 2) # d
      when 101 then number(moment.day, 2, " ") # e
      when 121 then number(moment.year % 100, 2) # y
      when 106 then number(moment.year_day, 3) # j
      when 66 then name(MONTHS[moment.month - 1]) # B
      when 98, 104 then name(MONTHS[moment.month - 1][0, 3]) # b, h
      when 65 then name(DAYS[moment.weekday]) # A
      when 97 then name(DAYS[moment.weekday][0, 3]) # a
      end
    end

    def clock_field(letter)
      moment = @moment
      case letter
      when 72 then number(moment.hour, 2) # H
      when 77 then number(moment.minute, 2) # M
      when 83 then number(moment.second, 2) # S
      when 107 then number(moment.hour, 2, " ") # k
      when 73 then number(((moment.hour + 11) % 12) + 1, 2) # I
      when 108 then number(((moment.hour + 11) % 12) + 1, 2, " ") # l
      when 76 then fraction(@width || 3) # L
      when 78 then fraction(@width || 9) # N
      when 122 then offset # z
      end
    end

    def other_field(letter)
      moment = @moment
      case letter
      when "s" then number(moment.seconds, 1)
      when "p" then word(moment.hour < 12 ? "AM" : "PM", @swapped)
      when "P" then name(moment.hour < 12 ? "am" : "pm")
      when "Z" then word(Zones.abbreviation(moment), @swapped)
      when "C" then number(moment.year / 100, 2)
      when "u" then number(((moment.weekday + 6) % 7) + 1, 1)
      when "w" then number(moment.weekday, 1)
      when "U" then number((moment.year_day + 6 - moment.weekday) / 7, 2)
      when "W" then number((moment.year_day + 6 - ((moment.weekday + 6) % 7)) / 7, 2)
      when "G" then year(thursday.year)
      when "g" then number(thursday.year % 100, 2)
      when "V" then number((thursday.year_day + 6) / 7, 2)
      when "n" then word("\n")
      when "t" then word("\t")
      when "%" then word("%")
      else composite(COMPOSITES[letter])
      end
    end

    def composite(format)
      @unpadded = false
      word(TimeFormat.new(@moment).render(format)) if format
    end

    # An ISO week belongs to the year of its Thursday.
    def thursday
      day = @moment.days + 3 - ((@moment.weekday + 6) % 7)
      Moment.utc(((day * Calendar::DAY) + (Calendar::DAY / 2)) * Moment::BILLION)
    end

    def year(value) = number(value, value < 0 ? 5 : 4)

    def number(value, width, padding = "0")
      return value.to_s if @unpadded

      width = @width || width
      padding = @padding || padding
      return PAIRS[value] if width == 2 && value >= 0 && value < 100 && padding == "0"

      pad(value.to_s, width, padding)
    end

    def pad(text, width, padding)
      return text if text.bytesize >= width
      return text.rjust(width, padding) unless padding == "0" && text.start_with?("-", "+")

      text[0] + text[1..].rjust(width - 1, "0")
    end

    def name(text) = word(@swapped ? text.upcase : text)

    def word(text, lower = false)
      text = lower ? text.downcase : text.upcase if lower || @upper
      @width && !@unpadded && !text.empty? ? text.rjust(@width, @padding || " ") : text
    end

    def fraction(digits) = (@moment.fraction * (10**digits)).div(Moment::BILLION).to_s.rjust(digits, "0")

    def offset
      seconds = @moment.offset.round
      sign = seconds < 0 || (@unpadded && @moment.utc?) ? "-" : "+"
      tail = offset_tail(seconds.abs / 60 % 60, seconds.abs % 60)
      hours = seconds.abs / 3600
      width = Bounds.max((@width || 0) - tail.size, trims_offset? && hours < 10 ? 2 : 3)
      pad("#{sign}#{hours}", width, @padding || "0") + tail
    end

    def trims_offset? = false

    def offset_tail(minutes, seconds)
      fields = [minutes, seconds].map { |field| field.to_s.rjust(2, "0") }
      return fields[0] if @colons == 0
      return "" if @colons == 3 && minutes == 0 && seconds == 0

      @colons == 1 || (@colons == 3 && seconds == 0) ? ":#{fields[0]}" : ":#{fields[0]}:#{fields[1]}"
    end
  end
end
