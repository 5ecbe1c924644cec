# autoload: Internal::RegexpTranslator
module Internal
  # Writes a parsed pattern in PCRE2's syntax, for compiling with MULTILINE and DOTALL. Groups lose their names, and
  # sets are spelled out, so that PCRE2's own tables of Unicode play no part.
  #
  #   (?<year>\h+) (.)\k<year>   becomes   ([0-9A-Fa-f]+)\x{20}\N\g{1}
  class RegexpTranslator
    include RegexpNodes

    # By the subject's encoding, the first code that cannot occur.
    CODE_LIMITS = { Encodings::BINARY => 0x100, Encodings::UTF_8 => 0x110000, Encodings::US_ASCII => 0x80 }
    ANCHORS = {
      line_start: "^", line_end: "$", text_start: "\\A", text_end: "\\z", last_line_end: "\\Z",
      search_start: "\\G", keep: "\\K"
    }
    SHORTHANDS = { "[digit]" => %w[\\d \\D], "[space]" => %w[\\s \\S], "\\w" => %w[\\w \\W] }

    # PCRE2 knows boundaries only in ASCII, and calls out for the others. It looks past a negative assertion for the
    # characters that a match must start with.
    AMID_ASCII = "(?=(?<![^\\0-\\x7f])(?![^\\0-\\x7f]))"
    WORD_BOUNDARY = "(?!(?#{AMID_ASCII}\\B|(?C2)))"
    NOT_WORD_BOUNDARY = "(?!(?#{AMID_ASCII}\\b|(?C1)))"

    UNBOUNDED_REPEATS = ["*", "+"]
    NO_AUTO_POSSESS = "(*NO_AUTO_POSSESS)"

    # A program for subjects in an encoding of CODE_LIMITS. False if PCRE2 refuses it, or would match otherwise.
    def self.compile(tree, encoding, is_anchored)
      translator = new(tree, encoding)
      return false unless translator.faithful?

      Primitive.regexp_compile(translator.text, encoding == Encodings::UTF_8, is_anchored, translator.visible_groups)
    end

    attr_reader :text

    def initialize(tree, encoding)
      @tree = tree
      @limit = CODE_LIMITS[encoding]
      @repertoire = Repertoire.for(tree.required_encoding || encoding)
      @has_ascii_cases = !tree.required_encoding && encoding != Encodings::UTF_8
      @called = tree.references.empty? ? [] : Lists.select(tree.groups) { |group| group.is_called && group.number > 0 }
      @is_faithful = true
      @open_groups = []
      @is_behind = false
      @text = Primitive.string_buffer(64, Encodings::US_ASCII)
      write(tree.root)
    end

    def faithful? = @is_faithful

    # PCRE2's numbers for the groups that are Ruby's, if it has others too.
    def visible_groups = @called.empty? ? nil : Lists.map(@tree.groups) { |group| number_of(group) }

    private

    def write(node)
      case node
      when Text then node.ignores_case ? caseless_text(node) : Primitive.regexp_write_codes(@text, node.codes, @limit)
      when Sequence then sequence(node.children)
      when Repeat then repeat(node)
      when OneOf then node.equal?(NOT_NEWLINE) ? @text << "\\N" : Primitive.regexp_write_set(@text, node.edges, @limit)
      when NamedSet then named_set(node)
      when CharacterClass then resolved(node)
      when Anchor then @text << ANCHORS[node.kind]
      when Capture then capture(node)
      when Alternation then alternatives(node.children)
      when Boundary then boundary(node)
      when Lookaround then lookaround(node)
      when Atomic then atomic(node.body)
      when Absence then @is_faithful = false
      when Group then enclose("(?:", node.body)
      when Grapheme then @limit == 0x80 ? write(Repertoire::SIMPLE_GRAPHEME) : resolved(node)
      when BackReference then back_reference(node)
      when Call then call(node.group)
      else condition(node)
      end
    end

    def enclose(opening, node)
      @text << opening
      write(node)
      @text << ")"
    end

    def sequence(nodes)
      Lists.each(nodes) { |node| Primitive.kind_of?(node, Alternation) ? enclose("(?:", node) : write(node) }
    end

    def alternatives(nodes)
      Lists.each(nodes) do |node|
        write(node)
        @text << "|"
      end
      @text.chop!
    end

    def resolved(node)
      node = @repertoire.resolve(node, @is_behind)
      Primitive.kind_of?(node, OneOf) ? write(node) : enclose("(?:", node)
    end

    def caseless_text(node)
      return resolved(node) unless @has_ascii_cases

      @text << "(?i:"
      Primitive.regexp_write_codes(@text, node.codes, @limit)
      @text << ")"
    end

    def named_set(node)
      spellings = SHORTHANDS[node.name] if node.is_ascii
      spellings ? @text << spellings[node.is_negated ? 1 : 0] : resolved(node)
    end

    def boundary(node)
      return @text << (node.is_wanted ? "\\b" : "\\B") if node.word.is_ascii || @limit <= 0x100

      Primitive.regexp_define_word_characters(@repertoire.edges(node.word))
      @text << (node.is_wanted ? WORD_BOUNDARY : NOT_WORD_BOUNDARY)
    end

    def single?(node)
      case node
      when OneOf, NamedSet, CharacterClass then true
      else Primitive.kind_of?(node, Text) && node.codes.size == 1
      end
    end

    def repeat(node, manner = node.is_lazy && "?")
      body = node.body
      if single?(body)
        write(body)
      else
        @is_faithful = false if node.max > 1 && body.nullable? && ends_otherwise?(node)
        Primitive.kind_of?(body, Capture) ? write(body) : enclose("(?:", body)
      end
      @text << (node.max == UNBOUNDED ? UNBOUNDED_REPEATS[node.min] || "{#{node.min},}" : "{#{node.min},#{node.max}}")
      @text << manner if manner
    end

    # PCRE2 ends only an unbounded loop at an empty turn, and does so whatever the turn has captured.
    def ends_otherwise?(node)
      Unrolling.counted?(node) || (node.max == UNBOUNDED && Unrolling.captures?(node.body))
    end

    # PCRE2 10.47 takes the end of an atomic group that may be empty for the end of the pattern, and then wrongly finds
    # that a repeat before the group need never give anything back.
    def atomic(body)
      is_run = Primitive.kind_of?(body, Repeat) && !body.is_lazy && single?(body.body)
      return repeat(body, "+") if is_run

      @text.prepend(NO_AUTO_POSSESS) if body.nullable? && !@text.start_with?(NO_AUTO_POSSESS)
      enclose("(?>", body)
    end

    def lookaround(node)
      was_behind = @is_behind
      @is_behind ||= node.is_behind
      enclose("(?#{"<" if node.is_behind}#{node.is_negated ? "!" : "="}", node.body)
      @is_behind = was_behind
    end

    # A call does not set the capture of the group that it calls, so it calls an extra group around that one.
    def capture(node)
      return enclose("(?:", node.body) unless node.number

      @text << "(" if node.is_called
      @open_groups << node
      enclose("(", node.body)
      @open_groups.pop
      @text << ")" if node.is_called
    end

    def number_of(group) = group.number + @called.count { |called| called.number <= group.number }

    # What the call captures stays captured afterwards.
    def call(group)
      @is_faithful = false if @tree.keep? || !@tree.references.all?(Call)
      kept = Lists.map(@tree.groups.drop(1)) { |each| number_of(each) }
      @text << "(?#{group.number == 0 ? 0 : number_of(group) - 1}#{"(#{kept.join(",")})" unless kept.empty?})"
    end

    # To Ruby, a group that is still open has captured nothing. To PCRE2, it has what it had before.
    def open?(node) = node.groups.any? { |group| @open_groups.include?(group) }

    def back_reference(node)
      @is_faithful = false if node.level || open?(node) || (node.ignores_case && @limit > 0x100)
      choices = Lists.map(node.groups.reverse) { |group| "\\g{#{number_of(group)}}" }.join("|")
      choices = "(?>#{choices})" if node.groups.size > 1
      @text << (node.ignores_case ? "(?i:#{choices})" : choices)
    end

    def condition(node)
      @is_faithful = false if open?(node)
      @text << "(?(#{number_of(node.groups[0])})"
      alternatives(Lists.map(node.children) { |branch| Group.new(branch) })
      @text << ")"
    end
  end
end
