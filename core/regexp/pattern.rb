# autoload: Internal::Pattern
module Internal
  # What a Regexp means, apart from the object: equal Regexps share one. It is compiled once for each variant of search.
  class Pattern
    # A variant is a sum of these. Without UTF8 a program reads bytes, which also serves for ASCII subjects.
    UTF8 = 1
    ANCHORED = 2
    BACKWARD = 4
    TIMED = 8
    REBASED = 16 # the subject seems to begin where the search does
    PATIENT = 32 # for a search that ran away: never tries the same thing twice, and has no limit on its steps

    FAILURE_TIMEOUT = 1
    FAILURE_MEMORY = 2
    FAILURE_RUNAWAY = 3
    FAILURE_INTERRUPTED = 5

    CACHE_LIMIT = 500
    CACHE = {}

    attr_reader :source, :options, :encoding, :names

    # Interpolated literals make the same Regexp again and again.
    def self.for(source, options)
      cached = CACHE[source]
      return cached if cached&.written_as?(source, options)

      CACHE.clear if CACHE.size >= CACHE_LIMIT
      text = Primitive.freeze(Primitive.string_copy(source))
      CACHE[text] = new(text, options)
    end

    def initialize(text, options)
      @text = text
      @written_options = options
      @text_encoding = readable_encoding(text, options)
      wide = @text_encoding != Encodings::BINARY && !Primitive.string_is_ascii(text)
      translation = translate(wide ? UTF8 : 0)
      settle_encoding(translation.required_encoding, options)
      @source = Primitive.freeze(Primitive.string_copy_as(text, @encoding))
      @names = translation.names
      @names = @names.transform_keys { |name| Primitive.string_copy_as(name, @encoding) } unless fixed?
      @straight = translation.straight?
      @visible_groups = translation.visible_groups
      @programs = []
      # ASCII subjects need no further check, unless this is nil.
      @ascii_variant = Primitive.encoding_extends_ascii(@encoding) ? own_variant : nil
      compile(own_variant, wide == (own_variant == UTF8) ? translation : translate(own_variant))
    end

    def written_as?(text, options)
      options == @written_options && Primitive.string_encoding(text) == Primitive.string_encoding(@text)
    end

    def fixed? = @options & Regexp::FIXEDENCODING != 0

    def may_keep? = @may_keep.nil? ? @may_keep = @text.b.include?("\\K") : @may_keep

    def as_group = @as_group ||= RegexpPrinting.group(@source, @options)

    # For Primitive.regexp_search_directly, if its results need no further work.
    def direct_program
      @programs[own_variant] if !@visible_groups && (own_variant == 0 || @encoding == Encodings::UTF_8)
    end

    # The same for any variant. Nil until a search has compiled it.
    def compiled_program(variant, is_ascii)
      own = @direct_variant ||= direct_program && @options & Regexp::NOENCODING == 0 && own_variant
      @programs[variant | (is_ascii ? own : UTF8)] if own
    end

    # Whether it never has a choice to come back to.
    def straight? = @straight

    # The byte offsets of the groups, or with `capture` false just true; nil if there is no match.
    def search(string, from, variant, timeout, capture)
      if @ascii_variant && Primitive.string_is_ascii(string)
        run(string, from, variant | @ascii_variant, timeout, capture)
      else
        search_non_ascii(string, from, variant, timeout, capture)
      end
    end

    private

    def search_failure(kind)
      return Regexp::TimeoutError.new("regexp match timeout") if kind == FAILURE_TIMEOUT
      return error("failed to allocate memory") if kind == FAILURE_MEMORY

      error(kind == FAILURE_RUNAWAY ? "too much backtracking" : "never ending recursion")
    end

    def search_non_ascii(string, from, variant, timeout, capture)
      encoding = Primitive.string_encoding(string)
      check_subject(string, encoding)
      return run(string, from, variant | UTF8, timeout, capture) if encoding == Encodings::UTF_8
      return run(string, from, variant, timeout, capture) if encoding == Encodings::BINARY

      subject = WideSubject.for(string)
      subject.narrow(run(subject.text, subject.widen(from), variant | UTF8, timeout, capture))
    end

    def run(string, from, variant, timeout, capture)
      variant |= TIMED if timeout ||= Primitive.regexp_default_timeout
      program = @programs[variant] || compile(variant, translate(variant))
      result = Primitive.regexp_search(program, string, from, timeout, capture, 0)
      result = start_again(program, string, from, capture) if Primitive.same?(result, FAILURE_INTERRUPTED)
      if Primitive.fixnum?(result)
        raise search_failure(result) unless result == FAILURE_RUNAWAY && variant & PATIENT == 0

        return run(string, from, variant | PATIENT, timeout, capture)
      end

      @visible_groups && Primitive.array?(result) ? @visible_groups.flat_map { |group| result[group * 2, 2] } : result
    end

    # Traps and other threads run in between, and may change the String.
    def start_again(program, string, from, capture)
      subject = Primitive.string_copy(string)
      restarts = 0
      result = FAILURE_INTERRUPTED
      while Primitive.same?(result, FAILURE_INTERRUPTED)
        Scheduler.preempt([])
        result = Primitive.regexp_search(program, subject, from, nil, capture, restarts += 1)
      end
      raise "string modified" unless Primitive.string_equal(subject, string)

      result
    end

    def check_subject(string, encoding)
      unless Primitive.string_is_valid(string)
        raise ArgumentError, "invalid byte sequence in #{Primitive.encoding_name(encoding)}"
      end
      return if encoding == @encoding

      if fixed? || !Primitive.encoding_extends_ascii(encoding)
        raise Encoding::CompatibilityError, "incompatible encoding regexp match " \
          "(#{Primitive.encoding_label(@encoding)} regexp with #{Primitive.encoding_label(encoding)} string)"
      end
      return if @options & Regexp::NOENCODING == 0 || encoding == Encodings::BINARY

      Warnings.warn("historical binary regexp match /.../n against #{Primitive.encoding_name(encoding)} string")
    end

    def readable_encoding(text, options)
      encoding = Primitive.string_encoding(text)
      raise error("can't make regexp with dummy encoding") if Primitive.encoding_is_dummy(encoding)

      if options & Regexp::NOENCODING != 0
        return Encodings::BINARY if encoding == Encodings::BINARY || Primitive.string_is_ascii(text)

        raise error("/.../n has a non escaped non ASCII character in non ASCII-8BIT script")
      end
      raise error("invalid multibyte character") unless Primitive.string_is_valid(text)

      encoding
    end

    def settle_encoding(required, options)
      asked = options & Regexp::FIXEDENCODING != 0
      if required && required != @text_encoding && (asked || options & Regexp::NOENCODING != 0)
        raise error("incompatible character encoding")
      end

      @encoding = required || (asked ? @text_encoding : Encodings::US_ASCII)
      @options = required ? options | Regexp::FIXEDENCODING : options
    end

    def own_variant = @encoding == Encodings::BINARY || @encoding == Encodings::US_ASCII ? 0 : UTF8

    def translate(variant)
      RegexpTranslator.translate(@text, @text_encoding, @written_options, variant, @source.nil?)
    rescue RegexpTranslator::Error => problem
      raise error(problem.message), cause: nil
    end

    def compile(variant, translation)
      program = Primitive.regexp_compile(translation.text, variant)
      raise error(program) if Primitive.string?(program)

      @programs[variant] = program
    end

    def error(message) = RegexpError.new("#{message}: #{RegexpPrinting.literal(@text, @written_options & 7)}")
  end
end
