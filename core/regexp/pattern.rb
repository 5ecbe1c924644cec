# autoload: Internal::Pattern
module Internal
  # What a Regexp means, apart from the object: equal Regexps share one. It is parsed at once, and compiled for each
  # kind of search when that is first needed. PCRE2 runs what it can within a budget, and the Backtracker the rest.
  class Pattern
    # The manner of a search is a sum of these.
    ANCHORED = 1
    BACKWARD = 2
    REBASED = 4 # the subject seems to begin where the search does

    CACHE_LIMIT = 500
    CACHE = {}

    # `programs` has two of PCRE2's for binary, UTF-8 and ASCII subjects in turn, of which the second is anchored.
    # One is nil until it has been needed, and false if there is none.
    attr_reader :source, :options, :encoding, :names, :programs

    # Interpolated literals make the same Regexp again and again.
    def self.for(source, options, is_interpolated = false)
      cached = CACHE[source]
      return cached if cached&.written_as?(source, options)

      CACHE.clear if CACHE.size >= CACHE_LIMIT
      text = Primitive.freeze(Primitive.string_copy(source))
      CACHE[text] = new(text, options, is_interpolated)
    end

    def initialize(text, options, is_interpolated)
      @text = text
      @written_options = options
      @was_verbose = Warnings.verbose?
      @tree = parse(is_interpolated)
      @tree.warnings&.each { |message| Warnings.warn("#{message}: #{RegexpPrinting.quoted(text)}") }
      @source = Primitive.freeze(Primitive.string_copy_as(text, @encoding))
      @names = @tree.names
      @names = @names.transform_keys { |name| Primitive.string_copy_as(name, @encoding) } unless fixed? || @names.empty?
      @programs = [nil, nil, nil, nil, nil, nil]
      @as_alternative = @as_group = nil
    end

    # Whether making it again would change nothing, and warn of nothing.
    def written_as?(text, options)
      options == @written_options && Primitive.string_encoding(text) == Primitive.string_encoding(@text) &&
        !@tree.warnings && (@was_verbose || !Warnings.verbose?)
    end

    def fixed? = @options & Regexp::FIXEDENCODING != 0
    def group_count = @tree.groups.size
    def may_keep? = @tree.keep?
    def linear_time? = LinearTime.new(Repertoire.for(@encoding)).promised?(@tree.groups[0], nil, false)
    def as_alternative = @as_alternative ||= RegexpPrinting.group(@source, @options, "/")
    def as_group = @as_group ||= RegexpPrinting.group(@source, @options)

    # The byte offsets of the groups, or with `capture` false something true; nil if there is no match.
    def search(string, from, manner, timeout, capture)
      return nil if from < 0 || from > Primitive.string_bytesize(string)

      encoding = subject_encoding(string)
      timeout ||= Regexps.timeout
      program = program(encoding, manner)
      result = program ? Primitive.regexp_search(program, string, from, manner, capture, timeout) : 0
      return result unless Primitive.fixnum?(result)

      backtracker = (@backtrackers ||= {})[encoding] ||= Backtracker.new(@tree, encoding)
      result = backtracker.search(string, from, manner, timeout)
      Primitive.same?(result, false) ? raise(error("failed to allocate memory")) : result
    end

    private

    # Once it is in `programs`, searches use it with no further check.
    def program(encoding, manner)
      return false if encoding > Encodings::US_ASCII || warns_of?(encoding)
      return false if manner & BACKWARD != 0 && @tree.search_start?

      is_anchored = manner & (ANCHORED | BACKWARD) != 0
      index = 2 * encoding + (is_anchored ? 1 : 0)
      @programs[index] = RegexpTranslator.compile(@tree, encoding, is_anchored) if @programs[index].nil?
      @programs[index]
    end

    # US-ASCII for any subject that holds only that.
    def subject_encoding(string)
      return Encodings::US_ASCII if Primitive.string_is_ascii(string) && Primitive.encoding_extends_ascii(@encoding)

      encoding = Primitive.string_encoding(string)
      unless Primitive.string_is_valid(string)
        raise ArgumentError, "invalid byte sequence in #{Primitive.encoding_name(encoding)}"
      end
      if encoding != @encoding && (fixed? || !Primitive.encoding_extends_ascii(encoding))
        raise Encoding::CompatibilityError, "incompatible encoding regexp match " \
          "(#{Primitive.encoding_label(@encoding)} regexp with #{Primitive.encoding_label(encoding)} string)"
      end

      name = Primitive.encoding_name(encoding) if warns_of?(encoding)
      Warnings.warn("historical binary regexp match /.../n against #{name} string") if name
      encoding
    end

    def warns_of?(encoding)
      @options & Regexp::NOENCODING != 0 && encoding != Encodings::BINARY && encoding != Encodings::US_ASCII
    end

    def parse(is_interpolated)
      encoding = readable_encoding(@text, @written_options)
      raise RegexpParser::SpellingError, "invalid multibyte character" unless Primitive.string_is_valid(@text)

      tree = RegexpParser.new(@text, encoding, @written_options)
      settle_encoding(tree.required_encoding, encoding, @written_options)
      tree
    rescue RegexpParser::Error => problem
      is_bare = is_interpolated && Primitive.kind_of?(problem, RegexpParser::SpellingError)
      raise is_bare ? ArgumentError.new(problem.message) : error(problem.message), cause: nil
    end

    def readable_encoding(text, options)
      encoding = Primitive.string_encoding(text)
      raise error("can't make regexp with dummy encoding") if Primitive.encoding_is_dummy(encoding)
      return encoding if options & Regexp::NOENCODING == 0
      return Encodings::BINARY if encoding == Encodings::BINARY || Primitive.string_is_ascii(text)

      raise error("/.../n has a non escaped non ASCII character in non ASCII-8BIT script")
    end

    def settle_encoding(required, written, options)
      asked = options & Regexp::FIXEDENCODING != 0
      if required && required != written && (asked || options & Regexp::NOENCODING != 0)
        raise error("incompatible character encoding")
      end

      @encoding = required || (asked ? written : Encodings::US_ASCII)
      @options = required ? options | Regexp::FIXEDENCODING : options
    end

    def error(message) = RegexpError.new("#{message}: #{RegexpPrinting.literal(@text, @written_options & 7)}")
  end
end
