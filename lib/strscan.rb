# autoload: Internal::Library_strscan

# The last match is an Array of byte offsets, two for each group, or nil. Searches fill one Array again and again.
class StringScanner
  class Error < StandardError; end

  # In the order of runtime/library/scanner.c. The last is assigned only once the others are.
  Primitive.class_declare_slot(self, :@__string)
  Primitive.class_declare_slot(self, :@__position)
  Primitive.class_declare_slot(self, :@__previous)
  Primitive.class_declare_slot(self, :@__offsets)
  Primitive.class_declare_slot(self, :@__regexp)
  Primitive.class_declare_slot(self, :@__base)
  Primitive.class_declare_slot(self, :@__spare)
  Primitive.class_declare_slot(self, :@__last_regexp)

  Version = "3.1.6"
  Id = "$Id$"

  def self.must_C_version = self

  def initialize(string, options = nil, fixed_anchor: false, **)
    __start(string, fixed_anchor || (Primitive.hash?(options) && options[:fixed_anchor]) ? 0 : Pattern::REBASED)
  end

  # As in CRuby, a copy takes neither the names of the last match's groups nor the fixed anchor.
  def initialize_copy(original)
    return self if Primitive.same?(self, original)
    raise Errors.wrong_type(original, "StringScanner") unless Primitive.kind_of?(original, StringScanner)

    string, position, previous, offsets, last_regexp = original.__state
    return self unless string

    __start(string, Pattern::REBASED)
    @__position, @__previous, @__offsets, @__last_regexp = position, previous, offsets, last_regexp
    self
  end

  def fixed_anchor? = @__base == 0
  def string = __string
  def pos = __string && @__position
  def eos? = Primitive.string_bytesize(@__string || __string) <= @__position
  def rest? = !__eos?
  def rest_size = __eos? ? 0 : __length - @__position
  def rest = __slice(@__position, __length) || __slice(0, 0)
  def reset = __string && __move(0)
  def terminate = __move(__length)
  alias pointer pos

  def charpos
    position = __eos? ? __length : @__position
    is_whole = Primitive.string_is_boundary(@__string, position)
    is_whole ? Primitive.string_index_of(@__string, position) : __slice(0, position).length
  end

  def string=(string)
    __start(string, @__base || Pattern::REBASED)
    string
  end

  def concat(more)
    Primitive.check_frozen(__string)
    Strings.append(@__string, Convert.to_str(more))
    self
  end
  alias << concat

  def pos=(position)
    position = Convert.to_long(position)
    position += __length if position < 0
    raise RangeError, "index out of range" if position < 0 || position > __length

    @__position = position
  end
  alias pointer= pos=

  def beginning_of_line?
    @__position == 0 || Primitive.string_byte(@__string, @__position - 1) == 10 unless __length < @__position
  end
  alias bol? beginning_of_line?

  def scan(pattern) = Scanning.text(self, pattern, Pattern::ANCHORED, true)
  def skip(pattern) = Scanning.length(self, pattern, Pattern::ANCHORED, true)
  def check(pattern) = Scanning.text(self, pattern, Pattern::ANCHORED, false)
  def match?(pattern) = Scanning.length(self, pattern, Pattern::ANCHORED, false)
  Primitive.scanner_install_shortcuts(self)

  def scan_until(pattern) = Scanning.text(self, pattern, 0, true)
  def skip_until(pattern) = Scanning.length(self, pattern, 0, true)
  def check_until(pattern) = Scanning.text(self, pattern, 0, false)
  def exist?(pattern) = Scanning.length(self, pattern, 0, false)
  def scan_full(pattern, advances, as_text) = Scanning.either(self, pattern, Pattern::ANCHORED, advances, as_text)
  def search_full(pattern, advances, as_text) = Scanning.either(self, pattern, 0, advances, as_text)

  def getch = __step(true) && Primitive.string_character(@__string, @__previous)
  def get_byte = __step(false) && Primitive.string_byteslice(@__string, @__previous, 1)
  def scan_byte = __step(false) && Primitive.string_byte(@__string, @__previous)
  def peek_byte = __eos? ? nil : Primitive.string_byte(@__string, @__position)

  def peek(length)
    length = Convert.to_long(length)
    raise ArgumentError, "negative string size (or size too big)" if length < 0 && !__eos?

    Primitive.string_bytes_at(__string, @__position, length) || __slice(0, 0)
  end

  def unscan
    raise Error, "unscan failed: previous match record not exist" unless __last_match

    __move(@__previous)
  end

  def matched? = !__last_match.nil?
  def matched = __last_match && __slice(@__offsets[0], @__offsets[1])
  def matched_size = __last_match && @__offsets[1] - @__offsets[0]
  def pre_match = __last_match && __slice(0, @__offsets[0])
  def post_match = __last_match && __slice(@__offsets[1], __length)
  def size = __last_match && __size
  def captures = __last_match && Array.new(__size - 1) { |index| __group(index + 1) }
  def values_at(*groups) = __last_match && groups.map { |group| __group(group) }
  def named_captures = __string && @__regexp ? @__regexp.__pattern.names.to_h { |name, _| [name.b, __group(name)] } : {}
  def [](group) = __group(group)

  def __group(group)
    offsets = @__offsets || __last_match or return
    unless Primitive.fixnum?(group)
      group = Primitive.symbol?(group) || Primitive.string?(group) ? __named(group.to_s) : Convert.to_long(group)
    end
    group += __size if group < 0
    Patterns.group(@__string, offsets, group) if group >= 0 && group < Primitive.array_length(offsets) >> 1
  end

  def inspect
    return "#<#{self.class} (uninitialized)>".b if @__string.nil?
    return "#<#{self.class} fin>".b if __eos?

    bytes = @__string.b
    after = rest_size > 5 ? "#{bytes[@__position, 5]}..." : bytes[@__position..]
    before = @__position > 5 ? "...#{bytes[@__position - 5, 5]}" : bytes[0, @__position]
    "#<#{self.class} #{@__position}/#{bytes.size} #{"#{before.b.dump} " if @__position > 0}@ #{after.b.dump}>".b
  end

  def __string = @__string || raise(ArgumentError, "uninitialized StringScanner object")
  def __length = Primitive.string_bytesize(__string)
  def __eos? = __length <= @__position
  def __last_match = @__offsets || (__string && nil)
  def __state = [@__string, @__position, @__previous, @__offsets && Lists.copy(@__offsets), @__last_regexp]

  # As in CRuby, a match of anything but a Regexp has the groups of the last one, all unset, unless that failed.
  def __size = @__regexp || !@__last_regexp ? @__offsets.size / 2 : @__last_regexp.__pattern.group_count

  def __start(string, base)
    @__string = Convert.to_str(string)
    @__position = @__previous = 0
    @__offsets = @__regexp = nil
    @__base = base
    @__spare = Primitive.array_new(2)
    @__last_regexp ||= nil
  end

  # What `scanner_try_match` does, for any pattern.
  def __match(pattern, anchoring, advances)
    stop = Patterns.regexp?(pattern) ? __match_regexp(pattern, anchoring) : __match_text(pattern, anchoring)
    return if stop.nil?

    @__previous = @__position
    @__position = stop if advances
    stop - @__previous
  end

  # These two give the offset where the match ends, or nil.
  def __match_regexp(regexp, anchoring)
    is_past_end = __length < @__position
    @__offsets = nil
    @__regexp = is_past_end ? nil : regexp
    @__offsets = regexp.__search_as(anchoring | @__base, @__string, @__position) unless is_past_end
    @__last_regexp = @__offsets && regexp
    @__offsets && Primitive.array_get(@__offsets, 1)
  end

  def __match_text(text, anchoring)
    is_past_end = __length < @__position
    @__offsets = @__regexp = nil
    return if is_past_end

    text = Convert.to_str(text)
    Strings.common_encoding(@__string, text)
    start = anchoring == 0 ? Primitive.string_find(@__string, text, @__position) : @__position
    __note(start, start + text.bytesize) if start >= 0 && Primitive.string_has_bytes_at(@__string, start, text)
  end

  def __note(start, stop)
    offsets = @__offsets = @__spare
    Primitive.array_truncate(offsets, 0)
    Primitive.array_push(offsets, start)
    Primitive.array_push(offsets, stop)
    stop
  end

  def __step(by_character)
    @__regexp = @__offsets = nil
    return if __eos?

    length = by_character ? Primitive.string_character_length(@__string, @__position) : 1
    __note(@__previous = @__position, @__position += length)
  end

  def __move(position)
    @__position = position
    @__offsets = @__regexp = nil
    self
  end

  def __slice(start, stop) = Primitive.string_bytes_at(@__string, start, stop - start)

  def __named(name)
    groups = @__regexp && @__regexp.__pattern.names[name] or raise IndexError, "undefined group name reference: #{name}"
    groups.rfind { |group| @__offsets[group * 2] >= 0 } || groups.last
  end

  def __scan_integer(pattern, base)
    @__offsets = @__regexp = nil
    unless Primitive.encoding_extends_ascii(Primitive.string_encoding(__string))
      raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{@__string.encoding}"
    end

    return if __eos?

    match = pattern.__match_at(Primitive.string_is_valid(@__string) ? @__string : @__string.b, @__position) or return
    @__offsets = [@__previous = @__position, @__position = match.__end(0)]
    __slice(@__previous, @__position).to_i(base)
  end

  private

  def scan_base10_integer = __scan_integer(/[-+]?\d+/, 10)
  def scan_base16_integer = __scan_integer(/[-+]?(?:0x(?=\h))?\h+/, 16)
end

module Internal
  # These are not the scanner's own methods, so that a subclass's instances run the same native code.
  module Scanning
    STRING_SLOT = 0
    PREVIOUS_SLOT = 2

    def self.length(scanner, pattern, anchoring, advances)
      length = Primitive.scanner_try_match(scanner, pattern, anchoring, advances)
      Primitive.undefined?(length) ? scanner.__match(pattern, anchoring, advances) : length
    end

    def self.text(scanner, pattern, anchoring, advances)
      length = length(scanner, pattern, anchoring, advances) or return
      Primitive.string_bytes_at(Primitive.slot_get(scanner, STRING_SLOT), Primitive.slot_get(scanner, PREVIOUS_SLOT), length)
    end

    def self.either(scanner, pattern, anchoring, advances, as_text)
      as_text ? text(scanner, pattern, anchoring, advances) : length(scanner, pattern, anchoring, advances)
    end
  end
end

ScanError = StringScanner::Error unless Object.const_defined?(:ScanError)
