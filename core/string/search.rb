class String
  # Broken text is found nowhere.
  def __find(other, from) = Primitive.string_is_valid(other) ? Primitive.string_find(self, other, from) : -1
  def __find_last(other, from) = Primitive.string_is_valid(other) ? Primitive.string_find_last(self, other, from) : -1

  def include?(other) = __find(Strings.compatible(self, other), 0) >= 0

  def index(pattern, start = 0)
    from = Primitive.string_offset_of(self, Convert.to_long(start))
    found = from < 0 ? __miss(pattern) : __search(pattern, from)
    found && Primitive.string_index_of(self, found)
  end

  def rindex(pattern, start = undefined)
    from = Primitive.string_bytesize(self)
    unless Primitive.undefined?(start)
      start = Convert.to_long(start)
      from = Primitive.string_offset_of(self, start)
      return __miss(pattern) if from < 0 && start < 0

      from = Primitive.string_bytesize(self) if from < 0
    end
    found = __search_backward(pattern, from)
    found && Primitive.string_index_of(self, found)
  end

  def byteindex(pattern, start = 0)
    from = Convert.to_long(start)
    size = Primitive.string_bytesize(self)
    from += size if from < 0
    return __miss(pattern) if from < 0 || from > size

    Strings.check_boundary(self, from)
    __search(pattern, from)
  end

  def byterindex(pattern, start = Strings::LONGEST)
    from = Convert.to_long(start)
    size = Primitive.string_bytesize(self)
    from += size if from < 0
    return __miss(pattern) if from < 0

    from = size if from > size
    Strings.check_boundary(self, from)
    __search_backward(pattern, from)
  end

  def __miss(pattern)
    Matches.remember(nil) if Patterns.regexp?(pattern)
  end

  def __search(pattern, from)
    return Matches.remember(pattern.__search(self, from))&.__begin(0) if Patterns.regexp?(pattern)

    found = __find(Strings.compatible(self, pattern), from)
    found if found >= 0
  end

  def __search_backward(pattern, from)
    return Matches.remember(pattern.__search_backward(self, from))&.__begin(0) if Patterns.regexp?(pattern)

    found = __find_last(Strings.compatible(self, pattern), from)
    found if found >= 0
  end

  def start_with?(*prefixes)
    index = 0
    while index < prefixes.size
      prefix = prefixes[index]
      if Patterns.regexp?(prefix)
        return true if Matches.remember(prefix.__match_at(self, 0))
      elsif __prefix?(Strings.compatible(self, prefix))
        return true
      end

      index += 1
    end
    false
  end
  alias __start_with? start_with?

  def end_with?(*suffixes)
    index = 0
    while index < suffixes.size
      return true if __suffix?(Strings.compatible(self, suffixes[index]))

      index += 1
    end
    false
  end
  alias __end_with? end_with?

  # Their encodings must be compatible.
  def __prefix?(prefix) = Primitive.same?(Primitive.string_try_starts_with(self, prefix), true)
  def __suffix?(suffix) = Primitive.same?(Primitive.string_try_ends_with(self, suffix), true)

  def partition(pattern)
    if Patterns.regexp?(pattern)
      match = Matches.remember(pattern.__search(self, 0))
      return __around(match.__begin(0), match.__group(0)) if match
    else
      pattern = Strings.compatible(self, Patterns.coerce(pattern))
      found = __find(pattern, 0)
      return __around(found, Primitive.string_copy(pattern)) if found >= 0
    end
    [Primitive.string_copy(self), Strings.empty_like(self), Strings.empty_like(self)]
  end

  def rpartition(pattern)
    if Patterns.regexp?(pattern)
      match = Matches.remember(pattern.__search_backward(self, Primitive.string_bytesize(self)))
      return __around(match.__begin(0), match.__group(0)) if match
    else
      pattern = Strings.compatible(self, Patterns.coerce(pattern))
      found = __find_last(pattern, Primitive.string_bytesize(self))
      return __around(found, Primitive.string_copy(pattern)) if found >= 0
    end
    [Strings.empty_like(self), Strings.empty_like(self), Primitive.string_copy(self)]
  end

  def __around(start, middle)
    [Strings.between(self, 0, start), middle, Strings.from(self, start + Primitive.string_bytesize(middle))]
  end

  def =~(pattern)
    raise TypeError, "type mismatch: String given" if Primitive.string?(pattern)
    return pattern =~ self unless Primitive.kind_of?(pattern, Regexp)

    match = Matches.remember(pattern.__search(self, 0))
    match && pattern.__index_of(match)
  end
  alias __match_index =~

  def match(pattern, start = undefined, *others)
    regexp = Regexps.from(Strings.plain(pattern))
    match = Primitive.undefined?(start) ? regexp.__send__(:match, self) : regexp.__send__(:match, self, start, *others)
    match && block_given? ? yield(match) : match
  end
  alias __match match

  def match?(pattern, start = 0)
    regexp = Regexps.from(Strings.plain(pattern))
    from = Primitive.same?(start, 0) ? 0 : Primitive.string_offset_of(self, Convert.to_long(start))
    from >= 0 && regexp.__found?(self, from)
  end
  alias __match? match?

  def scan(pattern)
    pattern = Patterns.coerce(pattern)
    raise Strings.broken(self) unless Primitive.string_is_valid(self)

    found = block_given? ? self : []
    source = Strings.snapshot(self)
    last = nil
    offsets = Patterns.first(source, pattern)
    while offsets
      last = offsets
      item = Patterns.scanned(source, offsets)
      if block_given?
        Patterns.remember(pattern, source, offsets)
        yield item
        Patterns.check_unchanged(self, Primitive.string_bytesize(source))
      else
        found << item
      end
      offsets = Patterns.following(source, pattern, offsets)
    end
    Patterns.remember(pattern, source, last)
    found
  end
end

module Internal
  # Searching for what may be a String or a Regexp.
  module Patterns
    def self.regexp?(value) = !Primitive.string?(value) && Primitive.kind_of?(value, Regexp)

    def self.coerce(value)
      return value if Primitive.string?(value) || Primitive.kind_of?(value, Regexp)

      Convert.try_str(value) or raise Errors.wrong_type(value, "Regexp")
    end

    # A match is an Array of offsets, two for each group. A MatchData is made only where somebody could see it.
    def self.first(string, pattern)
      return pattern.__offsets(string, 0) unless Primitive.string?(pattern)

      unless Primitive.string_is_valid(pattern)
        raise RegexpError, "invalid multibyte character: #{RegexpPrinting.literal(pattern, 0)}"
      end

      Strings.common_encoding(string, pattern)
      find_text(string, pattern, 0)
    end

    def self.following(string, pattern, offsets)
      from = Primitive.string_resume_after(string, Primitive.array_get(offsets, 0), Primitive.array_get(offsets, 1))
      return if from > Primitive.string_bytesize(string)

      Primitive.string?(pattern) ? find_text(string, pattern, from) : pattern.__offsets(string, from)
    end

    def self.find_text(string, text, from)
      start = Primitive.string_find(string, text, from)
      [start, start + Primitive.string_bytesize(text)] if start >= 0
    end

    def self.remember(pattern, string, offsets)
      Matches.remember(offsets && Matches.make(Primitive.string?(pattern) ? nil : pattern, string, offsets))
    end

    def self.group(string, offsets, group)
      start = Primitive.array_get(offsets, 2 * group)
      Primitive.string_bytes_at(string, start, Primitive.array_get(offsets, (2 * group) + 1) - start) if start >= 0
    end

    # The groups, or the whole match if there are none.
    def self.scanned(string, offsets)
      count = Primitive.array_length(offsets) >> 1
      return group(string, offsets, 0) if count == 1

      groups = Primitive.array_new(count - 1)
      groups << group(string, offsets, groups.size + 1) while groups.size < count - 1
      groups
    end

    def self.check_unchanged(string, size)
      raise "string modified" unless Primitive.string_bytesize(string) == size
    end
  end
end
