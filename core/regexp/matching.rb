class Regexp
  def match(text, position = 0)
    return Matches.remember(nil) if text.nil? && __pattern

    text = Regexps.operand(text) unless Primitive.string?(text)
    match = Matches.remember(__search(text, Matches.offset_within(text, position)))
    match && block_given? ? yield(match) : match
  end

  def match?(text, position = 0)
    return false if text.nil?

    text = Regexps.operand(text) unless Primitive.string?(text)
    __found?(text, Primitive.same?(position, 0) ? 0 : Primitive.string_offset_of(text, Convert.to_long(position)))
  end

  def =~(text)
    text = Regexps.operand(text) unless Primitive.string?(text) || text.nil?
    match = Matches.remember(text && __search(text, 0))
    match && __index_of(match)
  end

  # Where the search succeeded, which `\K` puts before the match.
  def __index_of(match)
    string = match.__string
    start = match.__begin(0)
    start = (0...start).find { |offset| __match_at(string, offset) } || start if start > 0 && __pattern.may_keep?
    Primitive.string_index_of(string, start)
  end

  def ===(value)
    value = Primitive.symbol_name(value) if Primitive.symbol?(value)
    value = Convert.try_str(value) unless Primitive.string?(value)
    Matches.remember(value && __search(value, 0)) ? true : false
  end

  def ~
    line = Matches.asked_for(Matches::LAST_LINE)
    Primitive.string?(line) ? self =~ line : Matches.remember(nil)
  end

  # The core's own searches. They take byte offsets and leave $~ alone.
  def __search(string, from) = (offsets = __offsets(string, from)) && Matches.make(self, string, offsets)

  def __offsets(string, from)
    offsets = Primitive.regexp_search_directly(@__programs, string, from, 0, true)
    Primitive.fixnum?(offsets) ? __pattern.search(string, from, 0, @__timeout, true) : offsets
  end

  def __found?(string, from)
    found = Primitive.regexp_search_directly(@__programs, string, from, 0, false)
    (Primitive.fixnum?(found) ? __pattern.search(string, from, 0, @__timeout, false) : found) ? true : false
  end

  def __match_at(string, from)
    offsets = Primitive.regexp_search_directly(@__programs, string, from, Pattern::ANCHORED, true)
    offsets = __search_as(Pattern::ANCHORED, string, from) if Primitive.fixnum?(offsets)
    offsets && Matches.make(self, string, offsets)
  end

  def __search_backward(string, from)
    offsets = __search_as(Pattern::BACKWARD, string, from)
    offsets && Matches.make(self, string, offsets)
  end

  def __search_as(manner, string, from) = __pattern.search(string, from, manner, @__timeout, true)
  def __programs = @__programs
end

module Internal
  module Matches
    LAST_MATCH = Abi::FRAME_LAST_MATCH
    LAST_LINE = Abi::FRAME_LAST_LINE

    def self.last = Primitive.caller_frame_local(LAST_MATCH)

    # For a user, to whom nil would be a wrong answer if native code did not keep it.
    def self.asked_for(which = LAST_MATCH)
      value = Primitive.caller_frame_local(which)
      Frames.caller_environment if Primitive.nil?(value) && !Primitive.frame_local_kept?
      value
    end

    def self.remember(match)
      Primitive.set_caller_frame_local(LAST_MATCH, match)
      match
    end

    def self.make(regexp, string, offsets)
      string = Primitive.freeze(Primitive.string_copy(string)) unless Primitive.frozen?(string)
      Primitive.allocate(MatchData).__describe(regexp, string, offsets)
    end

    # A position past the end counts as the end.
    def self.offset_within(text, position)
      return 0 if Primitive.same?(position, 0)

      position = Convert.to_long(position)
      offset = Primitive.string_offset_of(text, position)
      offset < 0 && position > 0 ? Primitive.string_bytesize(text) : offset
    end
  end

  module Runtime
    def self.match_group(match, group) = match && match.__group(group)
    def self.match_named(match, name) = match && match.__send__(:[], name)
    def self.match_before(match) = match && match.__before
    def self.match_after(match) = match && match.__after
    def self.match_last_group(match) = match && match.__last_group

    def self.check_match(value)
      value.nil? || Primitive.kind_of?(value, MatchData) ? value : raise(Errors.wrong_type(value, "MatchData"))
    end
  end
end

# These serve aliases. The front end reads the variables themselves from the frame.
Globals.virtual(:$~, -> { Matches.asked_for }, ->(value, _name) { Matches.remember(Runtime.check_match(value)) })
Globals.read_only(:$&) { Runtime.match_group(Matches.asked_for, 0) }
Globals.read_only(:$`) { Runtime.match_before(Matches.asked_for) }
Globals.read_only(:$') { Runtime.match_after(Matches.asked_for) }
Globals.read_only(:$+) { Runtime.match_last_group(Matches.asked_for) }
