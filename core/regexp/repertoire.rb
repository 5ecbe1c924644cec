# autoload: Internal::Repertoire, Internal::CodeSets
module Internal
  # Sets of characters as their edges: the codes at which membership changes, in order.
  module CodeSets
    ASCII = [0, 0x80]

    def self.of(codes) = Primitive.code_set_of_ranges(codes.flat_map { |code| [code, code] })
    def self.union(first, second) = Primitive.code_set_combine(first, second, 0b1110)
    def self.intersection(first, second) = Primitive.code_set_combine(first, second, 0b1000)
    def self.complement(set) = Primitive.code_set_combine(set, set, 0b0001)

    def self.each(set, &)
      set.each_slice(2) { |first, stop| first.upto(stop - 1, &) }
    end
  end

  # What a pattern's sets mean in one encoding, by CRuby's tables.
  class Repertoire
    include RegexpNodes

    REPERTOIRES = []
    # Outside Unicode, CRuby limits only these to ASCII when asked to. So `\s` takes a no-break space in ISO-8859-1.
    ALWAYS_CUT_SETS = ["\\w", "[word]", "[graph]", "[print]"]
    DIVIDING_SETS = ["\\w", "[word]", "[ascii]", "ascii"]
    CASELESS_SHORTHANDS = ["[digit]", "[space]", "[xdigit]"]

    SIMPLE_GRAPHEME = Atomic.new(Alternation.new([CRLF, ANY_CHARACTER]))

    def self.for(encoding)
      encoding = Encodings::UTF_8 if Primitive.encoding_is_unicode(encoding)
      REPERTOIRES[encoding] ||= new(encoding)
    end

    def initialize(encoding)
      @is_unicode = encoding == Encodings::UTF_8
      @prefix = @is_unicode ? ":" : "#{Primitive.encoding_name(encoding)}:"
      @tables = {}
    end

    def knows?(name) = Primitive.regexp_has_table(@prefix + name)
    def table(name) = @tables[name] ||= Primitive.regexp_table(@prefix + name)
    def folding = @folding ||= CaseFolding.new(table("case folds"))

    # The same in terms of OneOf and exact Text, for a set, a Grapheme or Text that ignores case. In a lookbehind it
    # `keeps_width`, so one character never matches several.
    def resolve(node, keeps_width)
      case node
      when Text then folding.text(node.codes, keeps_width)
      when Grapheme then grapheme
      when NamedSet then OneOf.new(edges(node))
      else node.ignores_case ? caseless_class(node, keeps_width) : OneOf.new(edges(node))
      end
    end

    def edges(set) = set.is_negated ? CodeSets.complement(members(set)) : members(set)

    # Whether a class lists some character twice.
    def repeats_members?(node)
      parts = node.ranges.each_slice(2).map { |first, last| [first, last + 1] }
      parts.concat(Lists.map(node.sets) { |set| CodeSets.intersection(part_edges(set), CodeSets::ASCII) })
      parts.inject([]) do |listed, part|
        CodeSets.intersection(listed, part).empty? ? CodeSets.union(listed, part) : (return true)
      end
      node.rest ? repeats_members?(node.rest) : false
    end

    private

    def grapheme
      return SIMPLE_GRAPHEME unless @is_unicode

      @grapheme ||= RegexpParser.new(grapheme_source, Encodings::UTF_8, Regexp::EXTENDED).root
    end

    # An extended grapheme cluster, as Unicode's annex 29 defines it.
    def grapheme_source
      control, prepend, extend, mark, flag, l, v, t, lv, lvt =
        Lists.map(%w[Control Prepend Extend SpacingMark Regional_Indicator L V T LV LVT]) do |name|
          "\\p{Grapheme_Cluster_Break=#{name}}"
        end
      consonant, linker, sign = Lists.map(%w[Consonant Linker Extend]) { |name| "\\p{InCB=#{name}}" }
      picture = "\\p{Extended_Pictographic}"
      <<~PATTERN
        (?> \\r\\n | [#{control}\\r\\n] |
          #{prepend}*
          (?: #{l}* (?: #{v}+ | #{lv} #{v}* | #{lvt} ) #{t}* | #{l}+ | #{t}+
            | #{flag}{2}
            | #{picture} (?: #{extend}* \\u200d #{picture} )*
            | #{consonant} (?: #{sign}* #{linker} [#{sign}#{linker}]* #{consonant} )+
            | [^#{control}\\r\\n] )
          [#{extend}#{mark}\\u200d]* )
      PATTERN
    end

    # Before any negation.
    def members(set)
      return class_members(set) { |part| part_edges(part) } unless Primitive.kind_of?(set, NamedSet)

      is_cut = set.is_ascii && (@is_unicode || ALWAYS_CUT_SETS.include?(set.name))
      is_cut ? CodeSets.intersection(table(set.name), CodeSets::ASCII) : table(set.name)
    end

    def class_members(node, &)
      members = Primitive.code_set_of_ranges(node.ranges)
      Lists.each(node.sets) { |set| members = CodeSets.union(members, yield(set)) }
      node.rest ? CodeSets.intersection(members, class_members(node.rest, &)) : members
    end

    # Inside a class, `\w` lacks a few numerals that it has outside.
    def part_edges(set)
      is_word = Primitive.kind_of?(set, NamedSet) && set.name == "\\w"
      edges(is_word ? NamedSet.new("[word]", set.is_negated, set.is_ascii) : set)
    end

    def caseless_class(node, keeps_width)
      listed = members(node)
      closed = folding.closure(listed) { class_members(node) { |set| crossing_edges(set) } }
      return OneOf.new(CodeSets.complement(closed)) if node.is_negated

      expansions = keeps_width ? [] : folding.expansions(listed)
      expansions.empty? ? OneOf.new(closed) : Alternation.new([OneOf.new(closed), *expansions])
    end

    # The members that match their other cases even across the end of ASCII, as "k" does the Kelvin sign. Those of a set
    # that is meant to divide ASCII from the rest do not.
    def crossing_edges(set)
      if Primitive.kind_of?(set, CharacterClass)
        members = class_members(set) { |part| crossing_edges(part) }
        return set.is_negated ? CodeSets.complement(members) : members
      end

      divides = DIVIDING_SETS.include?(set.name) || (set.is_ascii && !CASELESS_SHORTHANDS.include?(set.name))
      divides ? [] : edges(set)
    end
  end
end
