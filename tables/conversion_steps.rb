require_relative "byte_grammar"

# One of CRuby's converters: a step from one encoding to the next, or a decorator, whose source is nil.
#
# Its table maps a character's code to a code, to an Array of several, or to nil. A code is the code point in UTF-8 and
# its variants, and otherwise the character's bytes as a big-endian number.
class ConversionStep
  Converter = Encoding::Converter
  DECORATORS = %w[amp_escape xml_text_escape xml_attr_content_escape xml_attr_quote crlf_newline cr_newline lf_newline
                  universal_newline].freeze
  # These remember what came before, so no table can describe them. core/encoding/ has their rules.
  STATEFUL = %w[xml_attr_quote lf_newline universal_newline UTF-16 UTF-32 ISO-2022-JP ISO-2022-JP-KDDI CP50220
                CP50221].freeze
  FIRST_PLANE = [*0..0xd7ff, *0xe000..0xffff].freeze
  ALPHABETS = [*0..0x27ff, *0xf800..0xffff].freeze
  IDEOGRAPHS = [*0x20000..0x2ffff].freeze
  EMOJI = [*0x1f000..0x1f7ff].freeze
  # From this first byte on, GB18030's four-byte characters simply count through Unicode's other planes.
  GB18030_PLANES = 0x90
  VOICING_MARKS = [0xde, 0xdf].freeze

  attr_reader :source, :target
  attr_accessor :opposite

  def self.all
    reachable = Encoding.list.select do |encoding|
      encoding == Encoding::UTF_8 || Converter.search_convpath(encoding, Encoding::UTF_8)
    rescue Encoding::ConverterNotFoundError
      false
    end
    pairs = reachable.permutation(2).flat_map { |source, target| Converter.search_convpath(source, target) }
    steps = pairs.uniq.to_h { |pair| [pair, new(*pair)] }
    steps.each { |pair, step| step.opposite = steps[pair.reverse] }
    steps.values + DECORATORS.map { |name| new(nil, name) }
  end

  def initialize(source, target)
    @source = source
    @target = target
  end

  # As its messages spell them, which is not always as the encodings do. Only a failure shows them.
  def names
    return ["", target] unless source

    @names ||= spelled_names || opposite.spelled_names&.reverse || [source.name, target.name]
  end

  def reads_utf8? = utf8?(source)
  def writes_utf8? = utf8?(target)
  def stateful? = either?(*STATEFUL) || source == Encoding::UTF8_MAC
  def recodes_unicode? = either?(*%w[UTF-16 UTF-16BE UTF-16LE UTF-32 UTF-32BE UTF-32LE CESU-8])
  def large? = !recodes_unicode? && (multibyte?(source) || multibyte?(target))

  # Whether a character that the table leaves out stays as it is.
  def keeps_others? = source.nil? || (reads_utf8? && writes_utf8?)

  # What the step takes for characters, which can be more than its source encoding does. It is nil for Unicode's
  # encodings, and for those with shift sequences.
  def grammar
    return [[255, :accept]] unless source
    return if reads_utf8? || recodes_unicode? || (source.dummy? && stateful?)

    # Some steps take only the characters that they can convert, and that leaves no regular ranges.
    @grammar ||= ByteGrammar.learn(source == Encoding::GB18030 ? [8, 256] : [1, 1]) { |bytes| classify(bytes) }
  end

  def table
    @table ||= if source == Encoding::UTF8_MAC then compositions
               elsif target == Encoding::CP50220 then full_width_kana
               elsif stateful? || recodes_unicode? then {}
               else ask(candidates)
               end
  end

  protected

  def spelled_names
    (0x80..0xff).each do |byte|
      feed(trial = converter, byte.chr * 3, 0)
      return trial.primitive_errinfo[1, 2] if trial.last_error
    end
    nil
  end

  private

  def either?(*names) = names.include?(source.to_s) || names.include?(target.to_s)
  def utf8?(encoding) = encoding.to_s.match?(/\AUTF-?8/)
  def converter(**) = Converter.new(source || "", target, **)

  def multibyte?(encoding)
    return false if !encoding.is_a?(Encoding) || [Encoding::UTF_8, Encoding::US_ASCII].include?(encoding)

    !String.new("\xff", encoding:).valid_encoding?
  end

  def classify(bytes)
    @reader ||= converter
    status, output = feed(@reader, bytes.dup)
    return @reader.putback && :reject if status == :invalid_byte_sequence
    return :accept if status == :undefined_conversion || !output.empty?

    status, = feed(@reader, nil, 0)
    @reader = nil
    status == :incomplete_input ? :more : :accept
  end

  # Asking each step about all of Unicode would take minutes. So it is asked about the parts that it may have.
  def candidates
    if source == Encoding::GB18030
      return ByteGrammar.codes(grammar) { |first| first < GB18030_PLANES ? 4 : 2 }
    end
    return ByteGrammar.codes(grammar) { 4 } if grammar

    decoded = source == Encoding::UTF_8 && !keeps_others? ? opposite.table.values.grep(Integer) : []
    return FIRST_PLANE if target == Encoding::GB18030
    return FIRST_PLANE + EMOJI + (decoded.any? { |code| code >= IDEOGRAPHS[0] } ? IDEOGRAPHS : []) if large?

    convert((ALPHABETS - decoded).pack("U*")).empty? ? decoded.uniq : ALPHABETS | decoded
  end

  def ask(codes)
    table = {}
    keeps_others = keeps_others?
    writes_utf8 = writes_utf8?
    codes.zip(large? ? convert_together(codes) : codes.map { |code| convert(text_of(code)) }) do |code, bytes|
      value = bytes.empty? ? nil : writes_utf8 ? single(bytes.unpack("U*")) : code_of(bytes)
      table[code] = value unless value == (keeps_others ? code : nil)
    end
    table
  end

  # Empty if it has no conversion.
  def convert(text)
    @lenient ||= converter(undef: :replace, replace: "")
    feed(@lenient, text)[1].force_encoding(Encoding::BINARY)
  end

  # The 32-bit build overruns a destination that it has to grow, so this one has room from the start.
  def feed(converter, text, flags = Converter::PARTIAL_INPUT)
    room = 32 + (4 * (text&.bytesize || 0))
    output = String.new(capacity: room)
    [converter.primitive_convert(text, output, 0, room, flags), output]
  end

  # A line feed is never part of a longer character, so it can keep the others apart.
  def convert_together(codes)
    others = codes - [10]
    text = reads_utf8? ? others.zip([10].cycle).flatten.pack("U*") : "#{others.map { text_of(it) }.join("\n")}\n"
    lines = convert(text).split("\n", -1)
    raise "#{names.join(" to ")} loses line feeds" unless lines.pop == "" && lines.size == others.size

    codes.include?(10) ? lines.insert(codes.index(10), "\n") : lines
  end

  def text_of(code) = reads_utf8? ? [code].pack("U") : [code].pack("N")[-[(code.bit_length + 7) / 8, 1].max..]
  def single(codes) = codes.size == 1 ? codes[0] : codes

  def code_of(bytes)
    case bytes.bytesize
    when 1 then bytes.getbyte(0)
    when 2 then bytes.unpack1("n")
    when 3, 4 then bytes.rjust(4, "\0").unpack1("N")
    else bytes.bytes
    end
  end

  # For UTF8-MAC: each two characters that become one. The first is in the key's upper half.
  def compositions
    opposite.table.values.grep(Array).each_with_object({}) do |parts, table|
      first = parts[0]
      parts.drop(1).each do |second|
        key = (first << 16) + second
        composed = table[key] || single([first, second].pack("U*").encode(target, source).codepoints)
        break if composed.is_a?(Array)

        first = table[key] = composed
      end
    end
  end

  # For CP50220: what each half-width kana becomes, alone and with a voicing mark in the key's lower half.
  def full_width_kana
    (0xa1..0xdf).flat_map { |kana| [[kana], *VOICING_MARKS.map { |mark| [kana, mark] }] }.filter_map do |bytes|
      shifted = bytes.flat_map { |byte| [0x8e, byte] }.pack("C*").encode(target, source).b
      [bytes.inject { |kana, mark| (kana << 16) + mark }, shifted.unpack1("n", offset: 3)] if shifted.size == 8
    end.to_h
  end
end
