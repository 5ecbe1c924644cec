# autoload: Internal::CaseFolding
module Internal
  # Which characters of an encoding are alike but for case. A character's fold is an Array of codes: "ß" folds to "ss".
  class CaseFolding
    include RegexpNodes

    LONGEST_FOLD = 3

    # Folds that overlap, as in "sss", can be matched in many ways. This many characters are considered together.
    LONGEST_OVERLAP = 6

    def initialize(table)
      @folds = {}
      @sources = {}
      index = 0
      while index < table.size
        fold = @folds[table[index]] = table[index + 2, table[index + 1]]
        (@sources[fold] ||= fold.size == 1 ? [fold[0]] : []) << table[index]
        index += 2 + fold.size
      end
      @cased = CodeSets.of(@sources.values.flatten)
      @expanding = CodeSets.of(@folds.keys.select { |code| @folds[code].size > 1 })
    end

    # A node that matches the characters in any case.
    def text(codes, keeps_width)
      return Sequence.new(Lists.map(codes) { |code| one_of(alike(code)) }) if keeps_width || @expanding.empty?

      folded = codes.flat_map { |code| @folds[code] || code }
      parts = []
      start = 0
      while start < folded.size
        stop = overlap_end(folded, start)
        parts << spellings(folded[start...stop])
        start = stop
      end
      Sequence.new(parts)
    end

    # The set with its members' other cases. The block gives the members that may reach across the end of ASCII.
    def closure(set)
      added = []
      crossing = nil
      CodeSets.each(CodeSets.intersection(set, @cased)) do |code|
        Lists.each(alike(code)) do |other|
          crosses = (code < 0x80) != (other < 0x80)
          added.push(other, other) unless crosses && CodeSets.intersection(crossing ||= yield, [code, code + 1]).empty?
        end
      end
      CodeSets.union(set, Primitive.code_set_of_ranges(added))
    end

    # Nodes for the runs of characters that members of the set fold to.
    def expansions(set)
      folds = []
      CodeSets.each(CodeSets.intersection(set, @expanding)) { |code| folds << @folds[code] }
      Lists.map(folds.uniq) { |fold| text(fold, true) }
    end

    # For the backtracker: the codes that fold, and then for each one that stands for all its cases.
    def representatives
      codes = @folds.keys.sort
      codes + Lists.map(codes) { |code| alike(code)[0] }
    end

    private

    def alike(code) = @sources[@folds[code] || [code]] || [code]
    def one_of(codes) = codes.size == 1 ? Text.new(codes, false) : OneOf.new(CodeSets.of(codes))

    def overlap_end(folded, start)
      stop = start + 1
      index = start
      while index < stop && index < start + LONGEST_OVERLAP
        2.upto(Bounds.min(LONGEST_FOLD, folded.size - index)) do |length|
          stop = index + length if index + length > stop && @sources.key?(folded[index, length])
        end
        index += 1
      end
      stop
    end

    def spellings(folded)
      return one_of(alike(folded[0])) if folded.size == 1

      choices = (1..Bounds.min(LONGEST_FOLD, folded.size)).filter_map do |length|
        first = length == 1 ? alike(folded[0]) : @sources[folded[0, length]] || next
        length == folded.size ? one_of(first) : Sequence.new([one_of(first), spellings(folded[length..])])
      end
      Alternation.new(choices)
    end
  end
end
