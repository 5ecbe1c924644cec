# Asks CRuby's regexp engine for its named sets of characters and its case folding, in every encoding.
# runtime/regexp/tables.c reads the result.
#
# A table is a list of numbers, named "ENCODING:NAME". Unicode's encodings share those whose ENCODING is empty.
#   - A set lists its edges: the codes at which membership changes, starting from outside.
#   - "case folds" lists, for each character that folds to something else: its code, a length, and that many codes.

POSIX_NAMES = %w[alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit].freeze
JAPANESE_SCRIPTS = %w[hiragana katakana han latin greek cyrillic].freeze
SURROGATES = 0xd800..0xdfff
LAST_CODE_POINT = 0x10ffff

# The engine cannot list its properties, and testing them all on every code point would take minutes. So its binary
# suggests the names and the code points that are worth asking about.
class Binary
  # The code points of the properties are stored within this many bytes of their names.
  REACH = 800_000

  def initialize(path)
    @bytes = File.binread(path)
    @names_offset = @bytes.index("\0inbasiclatin\0") or raise "#{path} has no names of properties"
  end

  def words = @bytes.byteslice(@names_offset - 30_000, 60_000).split("\0").grep(/\A[a-z][a-z\d=.]*\z/).uniq

  # Both ends of whatever looks like a range in a sorted list of 32-bit code points. The binary may leave out the zeros
  # at the end of a list.
  def edges
    runs = (0..3).flat_map do |alignment|
      @bytes.byteslice(@names_offset - REACH + alignment, 2 * REACH).scan(/\G(?:.{4})*?\K(?:..[\0-\x10]\0){2,}.{4}/mn)
    end
    ends = runs.flat_map do |run|
      *whole, cut = run.unpack("V*")
      [whole.each_cons(2).select { |first, last| first <= last }, cut & 0xffff, cut & 0xffffff].flatten
    end
    ends | ends.map(&:succ)
  end
end

# Characters of one encoding, in order. Each stands for all the codes up to the next.
class Sample
  def initialize(encoding, codes, text)
    @encoding = encoding
    @text = text.freeze
    @code_at = {}
    offset = 0
    text.each_char.with_index do |character, index|
      @code_at[offset] = codes[index]
      offset += character.bytesize
    end
  end

  def regexp(source, options = 0) = Regexp.new(source.dup.force_encoding(@encoding), options | Regexp::FIXEDENCODING)

  # nil if the engine does not know the set.
  def edges(source)
    edges = []
    @text.scan(regexp("(?:#{source})++")) { edges.concat($~.byteoffset(0)) }
    edges.filter_map { @code_at[it] }
  rescue RegexpError
    nil
  end

  def characters(source) = @text.scan(regexp(source))

  def sets(properties)
    sources = { "\\w" => "(?u)\\w", "\\R" => "(?=\\R)(?m:.)" }
    POSIX_NAMES.each { sources["[#{it}]"] = "[[:#{it}:]]" }
    properties.each { sources[it] = "\\p{#{it}}" }
    sources.transform_values { edges(it) }.compact
  end
end

def unicode_tables
  binary = Binary.new("/cruby/ruby.wasm")
  codes = (binary.edges | [*0..0x100, SURROGATES.end + 1]).reject { it > LAST_CODE_POINT || SURROGATES.cover?(it) }.sort
  everything = [*0...SURROGATES.begin, *SURROGATES.end + 1..0x1ffff].pack("U*")
  folds = everything.scan(/[\p{Cased}\p{Changes_When_Casefolded}]/).flat_map do |character|
    folded = character.downcase(:fold)
    folded == character ? [] : [character.ord, folded.size, *folded.codepoints]
  end
  Sample.new(Encoding::UTF_8, codes, codes.pack("U*")).sets(binary.words | POSIX_NAMES).merge("case folds" => folds)
end

SINGLE_BYTES = (0..0xff).map { [it].pack("C") }
DOUBLE_BYTES = (0x81..0xfe).flat_map { |lead| (0x40..0xfe).map { [lead, it].pack("C*") } }
# Those of EUC-JP. Other encodings treat all their longer characters alike.
TRIPLE_BYTES = (0xa1..0xfe).flat_map { |row| (0xa1..0xfe).map { [0x8f, row, it].pack("C*") } }

def characters_of(encoding)
  is_single_byte = SINGLE_BYTES.all? { it.force_encoding(encoding).valid_encoding? } || encoding == Encoding::US_ASCII
  candidates = is_single_byte ? SINGLE_BYTES : SINGLE_BYTES + DOUBLE_BYTES + TRIPLE_BYTES
  candidates.select { it.force_encoding(encoding).valid_encoding? && it.size == 1 }
end

# Letters that match each other fold to the last of them.
def legacy_folds(sample, letters)
  text = letters.join
  letters.flat_map do |letter|
    caseless = sample.regexp(Regexp.escape(letter), Regexp::IGNORECASE)
    folded = letter.ord >= 0x80 && caseless.match?("ss") ? "ss" : text.scan(caseless).select { it.size == 1 }.max_by(&:ord)
    folded.nil? || folded == letter ? [] : [letter.ord, folded.size, *folded.codepoints]
  end
end

def legacy_tables(encoding)
  characters = characters_of(encoding)
  sample = Sample.new(encoding, characters.map(&:ord), characters.join)
  sets = sample.sets(POSIX_NAMES + JAPANESE_SCRIPTS)
  letters = characters.select { it.bytesize == 1 }
  letters |= sample.characters("[\\p{Latin}\\p{Greek}\\p{Cyrillic}]") if sets.key?("greek")
  sets.merge("case folds" => legacy_folds(sample, letters))
end

# The count, and then each number's difference from the one before, with its sign in the lowest bit. All are written
# in base 128, high digits first.
def compressed(numbers)
  differences = [0, *numbers].each_cons(2).map { |before, number| number - before }
  [numbers.size, *differences.map { it < 0 ? -2 * it - 1 : 2 * it }].pack("w*")
end

$VERBOSE = nil
tables = unicode_tables.transform_keys { ":#{it}" }
Encoding.list.each do |encoding|
  next if encoding.dummy? || encoding.name.match?(/UTF|CESU/)

  legacy_tables(encoding).each { |name, numbers| tables["#{encoding.name}:#{name}"] = numbers }
end

bytes = "".b
offsets = Hash.new { |known, numbers| (known[numbers] = bytes.size).tap { bytes << compressed(numbers) } }
entries = tables.sort.map do |name, numbers|
  numbers_offset = offsets[numbers]
  "{#{bytes.size}, #{numbers_offset}},".tap { bytes << name << 0 }
end

puts "/* Generated by tables/regexp_tables.c.rb. */", '#include "regexp/tables.h"'
puts "const size_t regexp_table_count = #{entries.size};", "const TableEntry regexp_table_entries[] = {", entries, "};"
puts "const uint8_t regexp_table_bytes[] = {", bytes.bytes.each_slice(32).map { "#{it.join(",")}," }, "};"
