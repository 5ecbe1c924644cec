# autoload: Internal::Report
module Internal
  # The text of `full_message`, and of an exception that ends the program.
  class Report
    BOLD = "\e[1m"
    UNDERLINE = "\e[1;4m"
    RESET = "\e[m"

    # How much of a stack overflow's backtrace is shown.
    OVERFLOW_HEAD = 8
    OVERFLOW_TAIL = 4

    JOKE_HINT = "The joke instructions need the option --joke.\n"
    HINTS = {
      Primitive: "Inline C needs the comment `# primitives: true` on the first line of the file.\n",
      the_answer_to_life_the_universe_and_everything: JOKE_HINT, bitblt: JOKE_HINT,
      "__label__": JOKE_HINT, "__goto__": JOKE_HINT
    }.freeze

    # A last line for a program that failed because one of Pyrope's own features is not turned on.
    def self.hint(exception)
      name = Primitive.kind_of?(exception, NameError) && Primitive.ivar_get(exception, :@__name)
      Primitive.symbol?(name) ? HINTS.fetch(name, "") : ""
    end

    # What $DEBUG prints for each exception that is raised.
    def self.trace(exception)
      return if Primitive.kind_of?(exception, SystemExit)

      Recursion.guard(:trace, Report) do |recursive|
        next if recursive

        location = Backtrace.caller_location
        place = location && " at #{location.path}:#{location.lineno}"
        parts = ["Exception '", Convert.to_s(Primitive.class_of(exception)), "'#{place} - ", Convert.to_s(exception)]
        $stderr.write(*parts, parts[-1].b.end_with?("\n") ? "" : "\n")
      end
    end

    def self.highlight(value) = Primitive.nil?(value) ? nil : Convert.flag(value, "highlight")

    def self.reversed?(order)
      return order == :bottom if order.nil? || order == :top || order == :bottom

      raise ArgumentError, "expected :top or :bottom as order: #{Convert.inspect(order)}"
    end

    def self.detailed_message(exception, highlight)
      message = Convert.check_call(exception, :message)
      message = Primitive.undefined?(message) ? nil : Convert.try_str(message)
      klass = Primitive.class_of(exception)
      name = Convert.module_name(klass)
      if message.nil? || message.empty? || !message.encoding.ascii_compatible?
        return underlined(Primitive.same?(klass, RuntimeError) ? "unhandled exception" : name, highlight)
      end

      decorate(message, name.start_with?("#") ? nil : name, highlight)
    end

    def self.underlined(text, highlight) = ascii(highlight ? "#{UNDERLINE}#{text}#{RESET}" : "#{text}")
    def self.ascii(text) = text.ascii_only? ? text.force_encoding(Encoding::US_ASCII) : text

    def self.decorate(message, name, highlight)
      first, newline, rest = message.b.partition("\n")
      text = highlight ? BOLD.b << first : first
      text << (highlight ? " (#{UNDERLINE}#{name}#{RESET}#{BOLD})#{RESET}" : " (#{name})").b if name
      text << newline unless rest.empty? && name
      rest.each_line do |line|
        content = line.delete_suffix("\n")
        text << (highlight && !content.empty? ? "#{BOLD}#{content}#{RESET}#{line[content.size..]}".b : line)
      end
      text.force_encoding(message.ascii_only? && name && !name.ascii_only? ? name.encoding : message.encoding)
    end

    def initialize(highlight, is_reversed, options)
      @highlight = highlight
      @is_reversed = is_reversed
      @options = { **options, highlight: }
      @text = "".b
    end

    def render(exception, reported = nil)
      errors = with_causes(exception, reported)
      if @is_reversed
        write("#{@highlight ? "#{BOLD}Traceback#{RESET}" : "Traceback"} (most recent call last):\n")
        errors.reverse!
      end
      errors.each { |error| write_error(error) }
      @text
    end

    private

    def with_causes(exception, reported)
      errors = [exception]
      while Primitive.kind_of?(cause = Primitive.ivar_get(errors[-1], :@__cause), Exception)
        break if Primitive.undefined?(cause) || Lists.index(errors, cause) || Primitive.kind_of?(cause, SystemExit)
        break if Primitive.same?(cause, reported)

        errors << cause
      end
      errors
    end

    def write(text)
      Primitive.string_append(@text, text) || Primitive.string_append_slice(@text, text, 0, text.bytesize)
    end

    def write_error(error)
      lines = Backtrace.check(attempt { error.backtrace }) || []
      write_backtrace(error, lines) if @is_reversed
      write("#{lines[0] || position}: ")
      write(message(error))
      write("\n") unless @text.getbyte(-1) == 10 && !lines.empty?
      write_backtrace(error, lines) unless @is_reversed
    end

    def position
      location = Backtrace.locations(Primitive.backtrace_capture(-1))[0]
      location ? "#{location.path}:#{location.lineno}:in '#{location.base_label}'" : $PROGRAM_NAME
    end

    def message(error)
      text = attempt { Convert.try_str(error.__send__(:detailed_message, **@options)) }
      text && !text.empty? ? text : Report.underlined(Convert.class_name(error), @highlight)
    end

    # A report must come out even if the exception's own methods are broken.
    def attempt
      yield
    rescue StandardError, ScriptError, SystemStackError
      nil
    end

    def write_backtrace(error, lines)
      count = lines.size
      skip_start, skipped = omitted(error, count)
      position = 1
      while position < count
        if position == skip_start
          write("\t ... #{skipped} levels...\n")
          position += skipped
        else
          index = @is_reversed ? count - position : position
          write(@is_reversed ? "\t#{index.to_s.rjust(count.to_s.size)}: from " : "\tfrom ")
          write("#{lines[index]}\n")
          position += 1
        end
      end
    end

    # The first line that is left out, and how many are.
    def omitted(error, count)
      limit = Exceptions.backtrace_limit
      return [limit + 1, count - limit - 1] if limit && limit >= 0 && count > limit + 2
      return [nil, 0] unless Primitive.kind_of?(error, SystemStackError) && count > OVERFLOW_HEAD + OVERFLOW_TAIL + 6

      [OVERFLOW_HEAD + 1, count - OVERFLOW_HEAD - OVERFLOW_TAIL - 1]
    end
  end
end
