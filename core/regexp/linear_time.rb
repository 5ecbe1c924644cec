# autoload: Internal::LinearTime
module Internal
  # Regexp.linear_time?, with CRuby's answers. Searches here are linear in all the cases that it promises, and in more.
  class LinearTime
    include RegexpNodes

    def initialize(repertoire) = @repertoire = repertoire

    # `place` is :atomic or :lookaround inside one of those, and otherwise nil.
    def promised?(node, place, is_repeated)
      case node
      when Reference, Absence then return false
      when Capture then return false if node.is_called || (place && node.number)
      when Sequence then return false if place && node.children.each_cons(2).any? { |pair| made_atomic?(*pair) }
      when Atomic, Grapheme then place ? (return false) : place = :atomic
      when Lookaround
        is_nested = node.is_negated || !node.is_behind
        place == :atomic ? (return false) : place = :lookaround if is_nested
      when Repeat
        return !node.any? { |inner| Primitive.kind_of?(inner, Capture) && inner.is_called } if node.max == 0
        return false if is_repeated && Unrolling.counted?(node)

        is_repeated = true
      end
      node.children.all? { |child| promised?(child, place, is_repeated) }
    end

    private

    # CRuby reads `a*b` as `(?>a*)b`.
    def made_atomic?(node, following)
      return false unless Primitive.kind_of?(node, Repeat) && node.max == UNBOUNDED && !node.is_lazy
      return false unless node.body.children.empty?

      own = first_codes(node.body)
      other = own && first_codes(following)
      other && CodeSets.intersection(own, other).empty?
    end

    # nil where CRuby does not work them out.
    def first_codes(node)
      case node
      when Text then CodeSets.of(node.codes[0, 1]) unless node.ignores_case
      when NamedSet, CharacterClass then @repertoire.edges(node)
      when Repeat then first_codes(node.body) if node.min > 0
      when Lookaround then first_codes(node.body) unless node.is_behind || node.is_negated
      when Sequence, Group then first_codes(node.children[0]) unless Primitive.kind_of?(node, Absence)
      end
    end
  end
end
