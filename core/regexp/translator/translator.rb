# autoload: Internal::RegexpTranslator
module Internal
  # Turns Ruby's regexp syntax into PCRE2's, in plain ASCII, for compiling with MULTILINE, DOTALL and
  # ALT_EXTENDED_CLASS. Groups lose their names.
  #
  #   (?<year>\h+) (.)\k<year>   becomes   ([0-9A-Fa-f]+)\ \N\g{1}
  class RegexpTranslator
    class Error < StandardError; end

    REPEAT_LIMIT = 100_000
    SIMPLE_REPEATS = { "?" => "?", "*" => "*", "+" => "+", "{0,1}" => "?", "{0,}" => "*", "{1,}" => "+" }
    # In a patient search, marks where several paths meet.
    JOIN = "(?C2)"

    # `names` maps each name to its group numbers. `required_encoding` is nil if the pattern suits any text.
    attr_reader :text, :names, :required_encoding

    # Some meanings depend on what comes later in the pattern. Those take a second pass, guided by the first.
    def self.translate(source, encoding, options, variant, warns)
      first = new(source, encoding, options, variant, warns, nil)
      first.provisional? ? new(source, encoding, options, variant, false, first) : first
    end

    def initialize(source, encoding, options, variant, warns, outline)
      @source = source
      @encoding = encoding
      @options = options & 7
      @wide = variant & Pattern::UTF8 != 0
      @backward = variant & Pattern::BACKWARD != 0
      @patient = variant & Pattern::PATIENT != 0
      @warns = warns
      @outline = outline
      @characters = split(source)
      @position = 0
      @names = {}
      @named_count = @plain_count = @highest_reference = @lookbehinds = 0
      @open_groups = []
      @levelled_groups = []
      @calls = []
      @absences = []
      @straight = true
      @has_memory = false
      @has_numbered_references = false
      @required_encoding = Primitive.encoding_extends_ascii(encoding) ? nil : encoding
      @text = pattern
    end

    def provisional? = @calls.size > 0 || @absences.size > 0 || (@named_count > 0 && @plain_count > 0)

    # Whether it has no repetition, alternative or reference.
    def straight? = @straight

    private

    def pattern
      text = alternation
      fail!("unmatched close parenthesis") if peek
      check_references
      text = without_joins(text) if @has_memory
      @options & Regexp::IGNORECASE == 0 ? text : "(?i)#{text}"
    end

    def alternation
      text = sequence
      while accept("|")
        @straight = false
        text << "|" << sequence
      end
      text
    end

    def sequence
      text = +""
      skip_ignored
      while (character = peek) && character != "|" && character != ")"
        text << repeated(measurable(atom))
      end
      text
    end

    def atom
      fail!("target of repeat operator is not specified") if quantifier
      case character = advance
      when "\\" then escape
      when "[" then character_class
      when "(" then @patient ? "(?:#{group}#{JOIN})" : group
      when "." then option?(Regexp::MULTILINE) ? "." : "\\N"
      when "^", "$" then character
      else @wide && option?(Regexp::IGNORECASE) ? caseless_literal(character) : literal(code_of(character))
      end
    end

    # PCRE2 folds one character to one, so it has to be told that "ss" and "ß" are alike.
    def caseless_literal(character)
      code = code_of(character)
      expansion = LongFolds::EXPANSIONS[code] || folded_run(code) || (return literal(code))
      "(?:#{literals(expansion)}|[#{literals(LongFolds::SOURCES[expansion])}])"
    end

    # Reads the rest of a run of characters that one character folds to.
    def folded_run(code)
      return nil unless LongFolds::FIRST_CODES.key?(code)

      [2, 1].each do |more|
        next if !peek(more - 1) || "*+?{".include?(peek(more) || " ")

        run = LongFolds.fold([code] + @characters[@position, more].map { |following| code_of(following) })
        return rewind(@position + more) || run if LongFolds::SOURCES.key?(run)
      end
      nil
    end

    # PCRE2 repeats neither an anchor nor a repetition without a group around it.
    def repeated(text)
      inner = nil
      skip_ignored
      while (repeat = quantifier)
        warn_of_nesting(inner, repeat) if inner
        text = "(?:#{text})" if inner || anchor?(text)
        text = @patient ? repeated_with_joins(text, repeat) : "#{text}#{repeat}"
        inner = repeat
        @straight = false
        skip_ignored
      end
      text
    end

    # A join must have one future, so none can be where a count is kept or where backtracking is cut short.
    def repeated_with_joins(text, repeat)
      is_simple = SIMPLE_REPEATS.key?(repeat) || SIMPLE_REPEATS.key?(repeat.chomp("?"))
      is_simple ? "(?:#{text}#{JOIN})#{repeat}#{JOIN}" : "#{without_joins(text)}#{repeat}#{JOIN}"
    end

    def without_joins(text) = @patient ? text.gsub(JOIN, "") : text

    def quantifier
      character = peek
      return interval if character == "{"
      return nil unless character == "*" || character == "+" || character == "?"

      advance
      "#{character}#{accept("?") || accept("+") || ""}"
    end

    # A brace that starts no interval is an ordinary character.
    def interval
      start = @position
      advance
      low = number(10)
      ranged = accept(",")
      high = ranged ? number(10) : low
      return rewind(start) unless (low || high) && accept("}")

      low ||= 0
      fail!("too big number for repeat range") if low > REPEAT_LIMIT || (high && high > REPEAT_LIMIT)
      fail!("upper is smaller than lower in repeat range") if high && high < low
      "{#{low},#{high}}#{"?" if ranged && accept("?")}"
    end

    def warn_of_nesting(inner, outer)
      inner, outer = Lists.map([inner, outer]) { |repeat| SIMPLE_REPEATS[repeat] }
      return unless inner && outer

      return warn("regular expression has redundant nested repeat operator '#{inner}'") if inner == outer

      warn("nested repeat operator '#{inner}' and '#{outer}' was replaced with '*' in regular expression")
    end

    def skip_ignored
      while (character = peek)
        if character == "(" && peek(1) == "?" && peek(2) == "#"
          skip_comment_group
        elsif !option?(Regexp::EXTENDED)
          break
        elsif character == "#"
          advance until peek.nil? || peek == "\n"
        else
          break unless space?(character) && character != "\v"

          advance
        end
      end
    end

    def skip_comment_group
      until (character = advance) == ")"
        fail!("end pattern in group") unless character
        advance if character == "\\"
      end
    end

    def literals(codes) = codes.size == 1 ? literal(codes[0]) : Lists.map(codes) { |code| literal(code) }.join

    def literal(code)
      return "\\x{#{Primitive.integer_to_string(code, 16)}}" if code < 0x20 || code > 0x7e

      character = Primitive.string_from_byte(code, Encodings::UTF_8)
      digit_value(character) < 36 ? character : "\\#{character}"
    end

    # A character's number in the text that PCRE2 will see.
    def code_of(character)
      code = Primitive.string_codepoint(character, 0)
      return code if code < 0x80

      require_encoding(@encoding)
      @encoding == Encodings::BINARY || @encoding == Encodings::UTF_8 ? code : WideSubject.unicode(code, @encoding)
    end

    def require_encoding(encoding)
      if @required_encoding && @required_encoding != encoding
        fail!("UTF-8 character in non UTF-8 regexp") if encoding == Encodings::UTF_8
        fail!("escaped non ASCII character in UTF-8 regexp")
      end
      @required_encoding = encoding
    end

    def option?(option) = @options & option != 0
    def fail!(message) = raise(Error, message)

    def warn(message)
      Warnings.warn("#{message}: #{RegexpPrinting.literal(@source, 0)}") if @warns
    end
  end
end
