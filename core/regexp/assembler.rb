# autoload: Internal::RegexpAssembler
module Internal
  # Writes a parsed pattern as the instructions of runtime/regexp/instructions.h. A memo point precedes each choice.
  #
  #   a|b   becomes   0: memo_point   2: choice 8   4: character a   6: jump 10   8: character b   10: match
  class RegexpAssembler
    include RegexpNodes

    OPCODES = Primitive.backtracker_instructions.split.each_with_index.to_h { |name, opcode| [name.to_sym, opcode] }

    # An operand whose value is not yet known.
    class Label
      attr_accessor :address
    end

    # Beside the position, what the future of a memo point depends on. See SCOPE_ in instructions.h.
    class Scope
      attr_reader :atomic_depth, :look_end, :loops
      attr_accessor :table

      def initialize(atomic_depth, look_end, loops)
        @atomic_depth = atomic_depth
        @look_end = look_end
        @loops = loops
      end

      def in_atomic = Scope.new(@atomic_depth + 1, @look_end, @loops)
      def in_loop(local, values) = Scope.new(@atomic_depth, @look_end, [*@loops, local, values])
    end

    def initialize(tree, encoding)
      @tree = tree
      @repertoire = Repertoire.for(tree.required_encoding || encoding)
      @code = []
      @tables = []
      @locals = 0
      @subroutines = Lists.map(tree.groups) { |group| Label.new if group.is_called }
      @scope = Scope.new(0, -1, [])
      @is_behind = false
      @lasting_groups = lasting_groups(tree.root, false)
      @may_memoize = tree.references.empty?
    end

    def program
      Lists.each(@lasting_groups) { |group| emit(:open, group.number, new_local, 0) }
      write(@tree.groups[0])
      emit(:match)
      @tree.groups.each { |group| subroutine(group) if group.is_called }
      has_levels = @tree.references.any? { |node| Primitive.kind_of?(node, BackReference) && node.level }
      tables = Lists.map(@tables) { |table| linked(table) }
      Primitive.backtracker_new(linked(@code), tables, @tree.groups.size, @locals, @may_memoize, has_levels)
    end

    private

    def linked(words) = Lists.map(words) { |word| Primitive.fixnum?(word) ? word : word.address }
    def emit(name, *operands) = @code.push(OPCODES.fetch(name), *operands)
    def table(words) = (@tables << words).size - 1
    def new_local = (@locals += 1) - 1
    def memo_point = emit(:memo_point, @scope.table ||= table([@scope.atomic_depth, @scope.look_end, *@scope.loops]))

    def place(label = Label.new)
      label.address = @code.size
      label
    end

    # Gives the block a label for whatever comes after what it writes.
    def with_exit
      yield label = Label.new
      place(label)
    end

    def within(scope)
      outer = @scope
      @scope = scope
      yield
      @scope = outer
    end

    def write(node)
      case node = resolved(node)
      when Text then Lists.each(node.codes) { |code| emit(:character, code) }
      when OneOf then emit(:member, table(node.edges))
      when Sequence then Lists.each(node.children) { |child| write(child) }
      when Alternation then alternatives(node.children) { |child| write(child) }
      when Repeat then repeat(node)
      when Anchor then emit(node.kind)
      when Boundary then emit(:boundary, table(@repertoire.edges(node.word)), node.is_wanted ? 1 : 0)
      when Capture then node.is_called ? emit(:call, @subroutines[node.number]) : capture(node)
      when Lookaround then lookaround(node)
      when Atomic then atomic(node)
      when Absence then absence(node)
      when Group then write(node.body)
      when BackReference then back_reference(node)
      when Call then write(node.group)
      else condition(node)
      end
    end

    def resolved(node)
      case node
      when NamedSet, CharacterClass, Grapheme then @repertoire.resolve(node, @is_behind)
      when Text then node.ignores_case ? @repertoire.resolve(node, @is_behind) : node
      else node
      end
    end

    def alternatives(nodes)
      memo_point if nodes.size > 1
      with_exit do |done|
        nodes[0...-1].each do |node|
          with_exit do |other|
            emit(:choice, other)
            yield node
            emit(:jump, done)
          end
        end
        yield nodes[-1]
      end
    end

    def capture(node)
      return write(node.body) if node.number.nil? || node.number == 0

      is_undone = @lasting_groups.include?(node) ? 0 : 1
      emit(:open, node.number, local = new_local, is_undone)
      write(node.body)
      emit(:close, node.number, local, is_undone)
    end

    # CRuby does not undo the capture of a group that every match must pass through. That shows only inside `(?~...)`.
    def lasting_groups(node, is_absent)
      case node
      when Alternation, Condition then return []
      when Repeat then return [] if node.min != node.max
      when Lookaround then return [] if node.is_negated
      when Capture then return [] if node.is_called
      end
      inner = node.children.flat_map { |child| lasting_groups(child, is_absent || Primitive.kind_of?(node, Absence)) }
      is_lasting = is_absent && Primitive.kind_of?(node, Capture) && node.number
      is_lasting && @tree.references.none? { |reference| reference.groups.include?(node) } ? inner << node : inner
    end

    def subroutine(group)
      place(@subroutines[group.number])
      capture(group)
      emit(:return)
    end

    def atomic(node)
      emit(:atomic)
      within(@scope.in_atomic) { write(node.body) }
      emit(:end_atomic)
    end

    def lookaround(node)
      look_end = Label.new
      sets_offsets = !node.is_negated && node.any? { |inner| sets_offset?(inner) }
      with_exit do |done|
        emit(:look, node.is_negated ? done : failure = Label.new)
        within(Scope.new(0, sets_offsets ? -1 : look_end, [])) { node.is_behind ? look_behind(node) : write(node.body) }
        place(look_end)
        emit(:end_look)
        emit(:jump, done) && place(failure) unless node.is_negated
        emit(:fail)
      end
    end

    def sets_offset?(node)
      Primitive.kind_of?(node, Capture) ? node.number : Primitive.kind_of?(node, Anchor) && node.kind == :keep
    end

    def look_behind(node)
      was_behind = @is_behind
      @is_behind = true
      alternatives(node.alternatives) do |alternative|
        emit(:step_back, Bounds.min(alternative.width, UNBOUNDED))
        write(alternative)
      end
      @is_behind = was_behind
    end

    def absence(node)
      @may_memoize = false
      emit(:absence, reach = new_local)
      new_local
      head = place
      with_exit do |done|
        with_exit do |probed|
          emit(:probe, reach, probed, done)
          write(node.body)
          emit(:probe_found, reach)
        end
        emit(:probe_next, reach, head)
      end
    end

    def back_reference(node)
      folds = node.ignores_case ? table(@repertoire.folding.representatives) : -1
      emit(node.level ? :level_reference : :reference, table(node.targets), folds, *node.level)
    end

    def condition(node)
      with_exit do |done|
        with_exit do |otherwise|
          emit(:if_captured, node.targets[0], otherwise)
          write(node.children[0])
          emit(:jump, done)
        end
        write(node.children[1])
      end
    end

    # Repeats

    def repeat(node)
      return if node.max == 0

      body = resolved(node.body)
      body = OneOf.new(CodeSets.of(body.codes)) if Primitive.kind_of?(body, Text) && body.codes.size == 1
      return run(node, body) if Primitive.kind_of?(body, OneOf) && !node.is_lazy

      with_exit do |done|
        if Unrolling.counted?(node)
          counted_loop(node, body, done)
        elsif node.max == UNBOUNDED
          unbounded_loop(node, body, done)
        else
          node.min.times { write(body) }
          (node.max - node.min).times { optional(node, done) && write(body) }
        end
      end
    end

    def run(node, members)
      set = table(members.edges)
      memo_point if node.min < node.max && node.max < UNBOUNDED
      return emit(:run, set, node.min, node.max) if node.max < UNBOUNDED

      emit(:run, set, node.min, node.min) if node.min > 0
      with_exit do |done|
        emit(:star, set, done)
        head = place
        optional(node, done)
        emit(:member, set)
        emit(:jump, head)
      end
    end

    # Chooses between what follows and `done`.
    def optional(node, done)
      memo_point
      return emit(:choice, done) unless node.is_lazy

      with_exit do |more|
        emit(:choice, more)
        emit(:jump, done)
      end
    end

    def unbounded_loop(node, body, done)
      start = Label.new
      node.min == 1 && !Unrolling.small?(node.body) ? emit(:jump, start) : node.min.times { write(body) }
      head = place
      optional(node, done)
      place(start)
      turn(body, done)
      emit(:jump, head)
    end

    def counted_loop(node, body, done)
      ceiling = node.max == UNBOUNDED ? node.min : node.max
      emit(:zero, counter = new_local)
      within(@scope.in_loop(counter, ceiling + 1)) do
        head = place
        memo_point
        emit(:count, counter, node.min, node.max, node.is_lazy ? 1 : 0, done)
        turn(body, done)
        emit(:increment, counter, ceiling)
        emit(:jump, head)
      end
    end

    # An empty turn ends the loop.
    def turn(body, done)
      return write(body) unless body.nullable?

      emit(:turn, start = new_local)
      within(@scope.in_loop(start, 0)) { write(body) }
      emit(:end_turn, start, Unrolling.captures?(body) ? 1 : 0, done)
    end
  end
end
