class String
  def split(pattern = nil, limit = 0)
    limit = Convert.to_c_int(limit)
    if block_given? && limit <= 0 && Splitting.in_batches?(self, pattern)
      Splitting.each_batch(self, pattern, limit) { |piece| yield piece }
      return self
    end

    matches = block_given? ? [] : nil
    pieces = limit == 1 ? [Primitive.string_copy(self)] : Splitting.pieces(self, pattern, limit, matches)
    count = Primitive.string_is_empty(self) ? 0 : pieces.size
    count -= 1 while limit == 0 && count > 0 && Primitive.string_is_empty(pieces[count - 1])
    Primitive.array_resize(pieces, count) if count < pieces.size
    return pieces unless block_given?

    Splitting.each_piece(pieces, matches) { |piece| yield piece }
    self
  end

  def each_char
    return Enumerators.sized(self, :each_char) { Primitive.string_length(self) } unless block_given?

    string = Strings.snapshot(self)
    offset = 0
    while offset < Primitive.string_bytesize(string)
      character = Primitive.string_character(string, offset)
      offset += Primitive.string_bytesize(character)
      yield character
    end
    self
  end
  alias __each_char each_char

  def chars
    block_given? ? __each_char { |character| yield character } : Primitive.string_split_characters(self, 0)
  end

  def each_codepoint
    return Enumerators.sized(self, :each_codepoint) { Primitive.string_length(self) } unless block_given?
    return __each_byte { |byte| yield byte } if Primitive.string_is_single_byte(self)

    string = Strings.snapshot(self)
    offset = 0
    while offset < Primitive.string_bytesize(string)
      code = Primitive.string_codepoint(string, offset)
      raise Strings.broken(string) if code < 0

      offset += Primitive.string_character_length(string, offset)
      yield code
    end
    self
  end
  alias __each_codepoint each_codepoint

  def codepoints
    return __each_codepoint { |code| yield code } if block_given?
    return Primitive.string_bytes(self) if Primitive.string_is_single_byte(self)

    codes = []
    if Primitive.string_encoding(self) == Encodings::UTF_8 && Primitive.string_is_valid(self)
      Primitive.unpack_utf8(codes, self, 0, Strings::LONGEST)
    else
      __each_codepoint { |code| codes << code }
    end
    codes
  end

  def each_grapheme_cluster(&)
    return Enumerators.sized(self, :each_grapheme_cluster) { Graphemes.list(self).size } unless block_given?

    Graphemes.each(self, &)
    self
  end

  def grapheme_clusters(&)
    return Graphemes.list(self) unless block_given?

    Graphemes.each(self, &)
    self
  end

  def each_line(separator = undefined, chomp: undefined, &)
    is_default = Primitive.undefined?(separator)
    unless block_given?
      keywords = Primitive.undefined?(chomp) ? nil : { chomp: }
      return Enumerators.create(self, :each_line, is_default ? [] : [separator], keywords, nil)
    end

    Splitting.each_line(self, is_default ? $/ : separator, !Primitive.undefined?(chomp) && chomp, &)
    self
  end

  def lines(separator = $/, chomp: false)
    lines = block_given? ? self : []
    Splitting.each_line(self, separator, chomp) { |line| block_given? ? yield(line) : lines << line }
    lines
  end
end

module Internal
  module Splitting
    LINE_FEED = 10
    CARRIAGE_RETURN = 13
    SPACE = 32
    BATCH = 16

    Globals.define(:$;, nil) do |value, name|
      next if value.nil?

      pattern = Patterns.regexp?(value) ? value : Convert.try_str(value)
      raise TypeError, "value of #{name} must be String or Regexp" unless pattern

      Warnings.deprecated("non-nil '#{name}' is deprecated")
      pattern
    end
    alias $-F $;

    # With the empty pieces at the end. `matches`, unless it is nil, gets the value of `$~` for each of a Regexp's.
    def self.pieces(string, pattern, limit, matches)
      if pattern.nil?
        pattern = $;
        Warnings.deprecated("$; is set to non-nil value") if pattern
      end
      pattern = Patterns.coerce(pattern) unless pattern.nil?
      return by_regexp(string, pattern, limit, matches) if Patterns.regexp?(pattern)
      return words(string, limit) if pattern.nil?
      raise Strings.broken(pattern) unless Primitive.string_is_valid(pattern)
      return words(string, limit) if space?(pattern)

      Strings.common_encoding(string, pattern)
      raise Strings.broken(string) unless Primitive.string_is_valid(string)
      return Primitive.string_split(string, pattern, limit) unless Primitive.string_is_empty(pattern)

      characters = Primitive.string_split_characters(string, limit)
      limit < 0 || characters.size < limit ? characters << Strings.empty_like(string) : characters
    end

    def self.space?(pattern)
      size = Primitive.string_bytesize(pattern)
      unit = Primitive.encoding_unit(Primitive.string_encoding(pattern))
      size == unit && Primitive.string_codepoint(pattern, 0) == SPACE
    end

    def self.words(string, limit)
      raise Strings.broken(string) unless Primitive.string_is_valid(string)

      Primitive.string_split_words(string, limit)
    end

    def self.by_regexp(string, regexp, limit, matches)
      pieces = []
      string = Strings.snapshot(string)
      start = 0
      offsets = regexp.__offsets(string, 0)
      while offsets
        if Primitive.array_get(offsets, 1) <= start
          offsets = Patterns.following(string, regexp, offsets)
          next
        end

        pieces << Strings.between(string, start, Primitive.array_get(offsets, 0))
        pieces.concat(Patterns.scanned(string, offsets).compact) if Primitive.array_length(offsets) > 2
        start = Primitive.array_get(offsets, 1)
        matches << Matches.make(regexp, string, offsets) while matches && matches.size < pieces.size
        break if (limit -= 1) == 1

        offsets = regexp.__offsets(string, start)
      end
      last_match = Patterns.remember(regexp, string, offsets)
      matches << last_match if matches
      pieces << Strings.from(string, start)
    end

    def self.in_batches?(string, pattern)
      is_text = Primitive.string?(pattern) ? !Primitive.string_is_empty(pattern) : pattern.nil? && $;.nil?
      is_text && Primitive.string_bytesize(string) > BATCH
    end

    # Splits a few pieces off at a time, so that a block that breaks does not pay for the rest. Empty pieces wait until
    # it is known that they are not the last.
    def self.each_batch(string, separator, limit)
      separator = separator ? Strings.snapshot(separator) : Strings.ascii_like(string, " ")
      rest = Strings.snapshot(string)
      waiting = []
      while rest
        batch = pieces(rest, separator, BATCH + 1, nil)
        rest = batch.size > BATCH && !Primitive.string_is_empty(batch[BATCH]) ? batch.pop : nil
        batch.__each_element do |piece|
          next waiting << piece if limit == 0 && Primitive.string_is_empty(piece)

          yield waiting.shift until waiting.empty?
          yield piece
        end
      end
    end

    def self.each_piece(pieces, matches)
      pieces.each_with_index do |piece, index|
        Matches.remember(matches[index]) unless matches.empty?
        yield piece
      end
      Matches.remember(matches.last) unless matches.empty?
    end

    def self.each_line(string, separator, chomp, &)
      return yield string if separator.nil?
      return if Primitive.string_is_empty(string)

      separator = Strings.snapshot(Convert.to_str(separator))
      string = Strings.snapshot(string)
      return each_paragraph(string, chomp, &) if Primitive.string_is_empty(separator)

      separator = newline_for(string) if Primitive.string_equal(separator, "\n")
      Strings.common_encoding(string, separator)
      is_newline = Primitive.string_equal(separator, Strings.ascii_like(string, "\n"))
      size = Primitive.string_bytesize(string)
      start = 0
      while (found = Primitive.string_find(string, separator, start)) >= 0
        stop = found + Primitive.string_bytesize(separator)
        found = Primitive.string_skip_control_back(string, found, CARRIAGE_RETURN) if chomp && is_newline
        yield Primitive.string_byteslice(string, start, (chomp ? found : stop) - start)
        start = stop
      end
      yield Strings.between(string, start, size) if start < size
    end

    def self.newline_for(string)
      encoding = Primitive.string_encoding(string)
      Primitive.encoding_extends_ascii(encoding) ? "\n" : Transcode.convert("\n", Encodings::US_ASCII, encoding, nil)
    end

    # A paragraph ends with two line breaks, and further ones are dropped.
    def self.each_paragraph(string, chomp)
      newline = Strings.ascii_like(string, "\n")
      size = Primitive.string_bytesize(string)
      start = from = 0
      while (found = Primitive.string_find(string, newline, from)) >= 0
        from = found + Primitive.string_bytesize(newline)
        stop = after_break(string, from)
        next if stop == from

        found = Primitive.string_skip_control_back(string, found, CARRIAGE_RETURN)
        yield Strings.between(string, start, chomp ? found : stop)
        stop = after_break(string, from = stop) until stop == from
        start = from
      end
      yield Strings.between(string, start, size) if start < size
    end

    def self.after_break(string, offset)
      ["\n", "\r\n"].each do |text|
        text = Strings.ascii_like(string, text)
        return offset + Primitive.string_bytesize(text) if Primitive.string_has_bytes_at(string, offset, text)
      end
      offset
    end
  end
end
