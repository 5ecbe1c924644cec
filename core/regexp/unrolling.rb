# autoload: Internal::Unrolling
module Internal
  # CRuby writes a small repeat out turn by turn, and runs a larger one with a counter. Programs can tell which: only
  # the second ends at an empty turn, and `Regexp.linear_time?` is false if it is inside another repeat.
  module Unrolling

    class << self
      include RegexpNodes

      # The sizes are those of CRuby's bytecode, in bytes.
      LARGEST_UNROLLED = 50
      JUMP = 5
      CLASS = 33

      def counted?(repeat)
        return false if repeat.max <= 1 || (repeat.max == UNBOUNDED && repeat.min <= 1)

        size = size(repeat.body)
        return size * repeat.min > LARGEST_UNROLLED && !any_run?(repeat) if repeat.max == UNBOUNDED

        repeat.is_lazy || (size + JUMP) * repeat.max > LARGEST_UNROLLED
      end

      def small?(node) = size(node) <= LARGEST_UNROLLED

      # Whether an empty turn of this body may change what a group holds.
      def captures?(node)
        case node
        when Call then true
        when Lookaround, Absence then false
        else (Primitive.kind_of?(node, Capture) && !node.number.nil?) || node.children.any? { |child| captures?(child) }
        end
      end

      private

      def size(node)
        case node
        when Text then text_size(node.codes.size, node.ignores_case)
        when OneOf, Anchor, Boundary then 1
        when NamedSet then node.name == "\\w" ? 1 : CLASS
        when CharacterClass then node.sets.empty? && node.ranges.uniq.size == 1 && !node.is_negated ? 2 : CLASS
        when Grapheme then LARGEST_UNROLLED
        when Repeat then node.bytecode_size ||= repeat_size(node)
        else overhead(node) + node.children.sum { |child| size(child) }
        end
      end

      def text_size(length, ignores_case) = length + (length <= (ignores_case ? 1 : 5) ? 1 : 5)

      def overhead(node)
        case node
        when Alternation then 2 * JUMP * (node.children.size - 1)
        when Capture then node.is_called ? 17 : node.number ? 6 : 0
        when Lookaround then (node.is_behind ? 5 : node.is_negated ? 1 : 2) + (node.is_negated ? JUMP : 0)
        when Atomic then 2
        when Absence then 12
        when BackReference then node.targets[0] <= 2 ? 1 : 3
        when Call then JUMP
        when Condition then 12
        else 0
        end
      end

      def repeat_size(repeat)
        return 0 if repeat.max == 0

        size = size(repeat.body)
        return 1 + size * repeat.min if any_run?(repeat)

        checked = repeat.body.nullable? ? size + 6 : size
        return checked + 2 * JUMP if counted?(repeat)
        return (size > LARGEST_UNROLLED ? JUMP : size) * repeat.min + checked + 2 * JUMP if repeat.max == UNBOUNDED

        size * repeat.max + JUMP * (repeat.max - repeat.min + (repeat.is_lazy ? 1 : 0))
      end

      # `.*` has an instruction of its own.
      def any_run?(repeat) = repeat.max == UNBOUNDED && !repeat.is_lazy && Primitive.kind_of?(repeat.body, OneOf)
    end
  end
end
