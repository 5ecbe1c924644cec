# autoload: Internal::RegexpParser
module Internal
  # Reads Ruby's regexp syntax into RegexpNodes, and finds every mistake in it.
  class RegexpParser
    include RegexpNodes

    class Error < StandardError; end

    # A mistake in how a character is spelled.
    class SpellingError < Error; end

    DEPTH_LIMIT = 4095

    # `names` maps each name to its group numbers. `required_encoding` is nil if the pattern suits any text.
    # `groups` holds the Captures by number, and `references` the nodes that name them.
    attr_reader :names, :required_encoding, :groups, :references, :warnings

    def initialize(source, encoding, options)
      @encoding = encoding
      @options = options & 7
      @required_encoding = Primitive.encoding_extends_ascii(encoding) ? nil : encoding
      @names = {}
      @groups = [Capture.new(nil)]
      @references = []
      @depth = 0
      @has_keep = @has_search_start = @has_numbered_references = false
      @warnings = @lookbehinds = @properties = nil
      read(source)
      parse
    end

    def root = @groups[0].body
    def keep? = @has_keep
    def search_start? = @has_search_start

    private

    def parse
      @groups[0].number = 0
      @groups[0].body = alternation
      fail!("unmatched close parenthesis") if peek
      @required_encoding ||= @encoding if @properties
      @properties&.each { |name, written| check_property(name, written) }
      resolve_references if @references.size > 0
      @lookbehinds&.each { |lookbehind| check_lookbehind(lookbehind) }
    end

    def alternation
      fail!("parse depth limit over") if (@depth += 1) > DEPTH_LIMIT
      node = sequence
      if peek == :|
        node = Alternation.new([node])
        node.children << sequence while accept(:|)
      end
      @depth -= 1
      node
    end

    def sequence
      items = []
      @text = nil
      while (token = next_token) && token != :| && token != :")"
        if (operator = OPERATORS[token]) == :repeat && (repeat = quantifier)
          repeat_last(items, repeat)
        elsif operator && operator != :repeat && (node = atom(token))
          items << node
          @text = nil
        elsif token == :"\\"
          escaped_codes.each { |code| add_character(items, code) }
        else
          warn("regular expression has ']' without escape") if token == :"]" && @position > 0
          add_character(items, take_code)
        end
      end
      items.size == 1 ? items[0] : Sequence.new(items)
    end

    OPERATORS = {
      "*": :repeat, "+": :repeat, "?": :repeat, "{": :repeat,
      "\\": :atom, "[": :atom, "(": :atom, ".": :atom, "^": :atom, "$": :atom
    }

    # nil, having passed the backslash, for an escape that stands for characters.
    def atom(token)
      @position += 1
      case token
      when :"\\" then escape
      when :"[" then character_class(ignores_case?)
      when :"(" then group
      when :"." then option?(Regexp::MULTILINE) ? ANY_CHARACTER : NOT_NEWLINE
      else Anchor.new(token == :^ ? :line_start : :line_end)
      end
    end

    # @text is the run of characters that is being read.
    def add_character(items, code)
      return @text.codes << code if @text

      items << (@text = Text.new([code], ignores_case?))
    end

    def ignores_case? = @options & Regexp::IGNORECASE != 0
    def option?(option) = @options & option != 0

    def require_encoding(encoding)
      if @required_encoding && @required_encoding != encoding
        misspelled!("UTF-8 character in non UTF-8 regexp") if encoding == Encodings::UTF_8
        misspelled!("escaped non ASCII character in UTF-8 regexp")
      end
      @required_encoding = encoding
    end

    def fail!(message) = raise(Error, message)
    def misspelled!(message) = raise(SpellingError, message)
    def warn(message) = (@warnings ||= []) << message
  end
end
