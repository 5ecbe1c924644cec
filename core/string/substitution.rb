class String
  def sub(pattern, replacement = undefined, &)
    Substitution.first(self, pattern, replacement, &) || Primitive.string_copy(self)
  end

  def sub!(pattern, replacement = undefined, &)
    Primitive.check_frozen(self) if block_given? || !Primitive.undefined?(replacement)
    changed = Substitution.first(self, pattern, replacement, &)
    changed && __replace(changed)
  end

  def gsub(pattern, replacement = undefined, &)
    return Enumerators.unsized(self, :gsub, pattern) if Primitive.undefined?(replacement) && !block_given?

    Substitution.all(self, pattern, replacement, &) || Primitive.string_copy(self)
  end

  def gsub!(pattern, replacement = undefined, &)
    Primitive.check_frozen(self)
    return Enumerators.unsized(self, :gsub!, pattern) if Primitive.undefined?(replacement) && !block_given?

    changed = Substitution.all(self, pattern, replacement, &)
    changed && __replace(changed)
  end
end

module Internal
  # `first` and `all` return a new String, or nil if nothing matches.
  module Substitution
    BACKSLASH = 92

    def self.first(string, pattern, replacement, &)
      raise Errors.arity(1, 2, 2) if Primitive.undefined?(replacement) && !block_given?

      replacement = coerce(replacement)
      match = Matches.remember(Patterns.search(string, Patterns.coerce(pattern), 0)) or return
      source = match.__string
      text = text_for(string, match, replacement, &)
      size = Primitive.string_bytesize(source)
      result = Primitive.string_buffer(size + Primitive.string_bytesize(text), Primitive.string_encoding(source))
      Strings.append_slice(result, source, 0, match.__begin(0))
      rest = match.__end(0)
      if Primitive.string_common_encoding(source, text) < 0
        is_replaceable = Primitive.string_is_ascii(result) && Primitive.string_is_ascii(Strings.from(source, rest))
        raise Strings.incompatible(source, text) unless is_replaceable
      end
      Strings.append(result, text)
      Strings.append_slice(result, source, rest, size)
      result
    end

    def self.all(string, pattern, replacement, &)
      replacement = coerce(replacement)
      pattern = Patterns.coerce(pattern)
      is_literal = Primitive.string?(replacement) && Primitive.string_find_byte(replacement, BACKSLASH, 0) < 0
      if is_literal && Primitive.string?(pattern) && !Primitive.string_is_empty(pattern)
        return all_literal(string, pattern, replacement)
      end

      result = nil
      copied = 0
      last = Patterns.each_match(string, pattern) do |match|
        source = match.__string
        result ||= Primitive.string_buffer(Primitive.string_bytesize(source) + 16, Primitive.string_encoding(source))
        Matches.remember(match) unless Primitive.string?(replacement)
        text = is_literal ? replacement : text_for(string, match, replacement, &)
        start = match.__begin(0)
        Strings.append_slice(result, source, copied, start) if start > copied
        Strings.append(result, text)
        copied = match.__end(0)
      end
      Strings.append_slice(result, last.__string, copied, Primitive.string_bytesize(last.__string)) if last
      result
    end

    # Makes a MatchData only for the last occurrence.
    def self.all_literal(string, pattern, replacement)
      found = Primitive.string_find(string, Patterns.checked(string, pattern), 0)
      return Matches.remember(nil) if found < 0

      length = Primitive.string_bytesize(pattern)
      result = Primitive.string_buffer(Primitive.string_bytesize(string) + 16, Primitive.string_encoding(string))
      copied = 0
      while found >= 0
        Strings.append_slice(result, string, copied, found)
        Strings.append(result, replacement)
        copied = found + length
        found = Primitive.string_find(string, pattern, copied)
      end
      Strings.append_slice(result, string, copied, Primitive.string_bytesize(string))
      Matches.remember(Matches.literal(pattern, string, copied - length, copied))
      result
    end

    def self.coerce(replacement)
      return replacement if Primitive.string?(replacement) || Primitive.undefined?(replacement)

      Convert.try_hash(replacement) || Convert.to_str(replacement)
    end

    def self.text_for(string, match, replacement)
      return match.__expand(replacement) if Primitive.string?(replacement)

      text = Convert.to_s(Primitive.undefined?(replacement) ? yield(match.__group(0)) : replacement[match.__group(0)])
      Patterns.check_unchanged(string, Primitive.string_bytesize(match.__string))
      text
    end
  end
end
