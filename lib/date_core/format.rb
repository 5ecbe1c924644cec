# autoload: Internal::Library_date_core

module Internal
  # Date#strftime, which sees a Date as Time's sees a Moment.
  class DateFormat < TimeFormat
    class Fields
      attr_reader :date

      def initialize(date)
        @date = date
      end

      def year = @date.__year
      def month = @date.__month
      def day = @date.__day
      def year_day = @date.__year_day
      def weekday = @date.__weekday
      def hour = @date.__seconds / 3600
      def minute = @date.__seconds / 60 % 60
      def second = @date.__seconds % 60
      def fraction = @date.__nanoseconds % Moment::BILLION
      def offset = @date.__offset
      def seconds = (@date.__number - DayNumbers::UNIX_EPOCH) * Calendar::DAY + @date.__seconds - offset
      def utc? = false
    end

    # CRuby doubles a buffer of this size until the text fits, and gives up when it is 1024 times the format's size.
    SMALLEST_BUFFER = 1024

    def self.render(date, format)
      text = new(Fields.new(date)).render(format)
      text.bytesize > longest(format) ? raise(Posix.error(-Posix::ERANGE, format)) : text
    end

    def self.longest(format) = (SMALLEST_BUFFER << (format.bytesize - 1).bit_length) - 1

    private

    def unfinished = nil
    def stray_colons? = @colons > 0
    def widest = DateFormat.longest(@format)
    def drop_padding = @unpadded = true
    def trims_offset? = @unpadded
    def thursday = Fields.new(@moment.date.__plus(3 - @moment.date.__number % 7))
    def composite(format) = format && word(DateFormat.render(@moment.date, format))

    def other_field(letter)
      case letter
      when "Z" then composite("%:z")
      when "v" then composite("%e-%^b-%Y")
      when "Q" then number(@moment.seconds * 1000 + @moment.fraction.div(1_000_000), 1)
      when "+" then composite("%a %b %e %H:%M:%S %Z %Y")
      else super
      end
    end
  end
end
