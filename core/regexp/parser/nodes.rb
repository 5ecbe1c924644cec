# autoload: Internal::RegexpNodes
module Internal
  # The tree of a parsed pattern. Characters are codes in the pattern's encoding.
  module RegexpNodes
    UNBOUNDED = 2**40

    class Node
      def children = []

      # Whether it can match without consuming anything.
      def nullable? = false

      # How many characters it consumes, or nil if that varies.
      def width = nil

      def any?(&test) = yield(self) || children.any? { |child| child.any?(&test) }
    end

    class Text < Node
      attr_reader :codes, :ignores_case

      def initialize(codes, ignores_case)
        @codes = codes
        @ignores_case = ignores_case
      end

      def width = @codes.size
    end

    # One character from a set. A Repertoire turns the other kinds of set into this.
    class OneOf < Node
      attr_reader :edges

      def initialize(edges) = @edges = edges
      def width = 1
    end

    # `name` is that of a table. The set's ASCII members alone count if it `is_ascii`.
    class NamedSet < Node
      attr_reader :name, :is_negated, :is_ascii

      def initialize(name, is_negated, is_ascii)
        @name = name
        @is_negated = is_negated
        @is_ascii = is_ascii
      end

      def width = 1
    end

    # The union of `ranges` (first and last codes in turn) and `sets`, intersected with `rest`, which follows `&&`.
    class CharacterClass < Node
      attr_reader :ranges, :sets, :is_negated, :ignores_case
      attr_accessor :rest

      def initialize(is_negated, ignores_case)
        @ranges = []
        @sets = []
        @rest = nil
        @is_negated = is_negated
        @ignores_case = ignores_case
      end

      def width = 1
    end

    class Grapheme < Node; end

    # `kind` is the name of the backtracker's instruction.
    class Anchor < Node
      attr_reader :kind

      def initialize(kind) = @kind = kind
      def nullable? = true
      def width = 0
    end

    class Boundary < Node
      attr_reader :word, :is_wanted

      def initialize(word, is_wanted)
        @word = word
        @is_wanted = is_wanted
      end

      def nullable? = true
      def width = 0
    end

    class Sequence < Node
      attr_reader :children

      def initialize(children) = @children = children
      def nullable? = @children.all? { |child| child.nullable? }
      def width = @children.sum { |child| child.width || (return nil) }
    end

    class Alternation < Node
      attr_reader :children

      def initialize(children) = @children = children
      def nullable? = @children.any? { |child| child.nullable? }

      def width
        first = @children[0].width
        first if @children.drop(1).all? { |child| child.width == first }
      end
    end

    # By itself, the scope of some options.
    class Group < Node
      attr_reader :body

      def initialize(body) = @body = body
      def children = [@body]
      def nullable? = @body.nullable?
      def width = @body.width
    end

    class Atomic < Group; end

    # `number` is 0 for the whole pattern, and nil for a plain group among named ones, which captures nothing.
    class Capture < Group
      attr_accessor :number, :is_called
      attr_writer :body

      # These are asked through calls and references, which may lead back here.
      def nullable?
        return @is_nullable unless @is_nullable.nil?

        @is_nullable = true
        @is_nullable = @body.nullable?
      end

      def width
        return @width if @is_measured

        @is_measured = true
        @width = @body.width
      end
    end

    class Repeat < Group
      attr_reader :min, :max, :is_lazy
      attr_accessor :bytecode_size # as Unrolling estimates it

      def initialize(body, min, max, is_lazy)
        @body = body
        @min = min
        @max = max
        @is_lazy = is_lazy
      end

      def nullable? = @min == 0 || @body.nullable?
      def width = @min == @max && (each = @body.width) ? each * @min : nil
    end

    class Lookaround < Group
      attr_reader :is_behind, :is_negated

      def initialize(body, is_behind, is_negated)
        @body = body
        @is_behind = is_behind
        @is_negated = is_negated
      end

      def nullable? = true
      def width = 0

      # Those of a lookbehind may differ in width.
      def alternatives = Primitive.kind_of?(@body, Alternation) ? @body.children : [@body]
    end

    class Absence < Group
      def nullable? = true
      def width = nil
    end

    # The nodes that name groups. `groups` holds the Captures, once the whole pattern has been read.
    class Reference < Node
      attr_accessor :groups
      attr_reader :targets

      def initialize(targets) = @targets = targets
    end

    class BackReference < Reference
      attr_reader :level, :ignores_case

      def initialize(targets, level, ignores_case)
        @targets = targets
        @level = level
        @ignores_case = ignores_case
      end

      def nullable? = @groups.any? { |group| group.nullable? }
    end

    # Its target may also be a name.
    class Call < Reference
      def group = @groups[0]
      def nullable? = group.nullable?
      def width = group.width
    end

    class Condition < Reference
      attr_accessor :children

      def nullable? = @children.any? { |child| child.nullable? }
    end

    ANY_CHARACTER = OneOf.new([0])
    NOT_NEWLINE = OneOf.new([0, 10, 11])
    CRLF = Text.new([13, 10], false)
    LINE_BREAK = Atomic.new(Alternation.new([CRLF, NamedSet.new("\\R", false, false)]))
  end
end
