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
      pattern = Patterns.coerce(pattern)
      offsets = Patterns.first(string, pattern)
      match = Patterns.remember(pattern, string, offsets) or return
      source = match.__string
      text = literal?(replacement) ? replacement : text_for(string, pattern, match, replacement, &)
      return mix(source, offsets, text) if Primitive.string_encoding(text) != Primitive.string_encoding(source)

      size = Primitive.string_bytesize(source)
      result = Primitive.string_buffer(size + Primitive.string_bytesize(text), Primitive.string_encoding(source))
      Primitive.string_append_replacing(result, source, 0, Primitive.array_get(offsets, 0), text)
      Primitive.string_append_replacing(result, source, Primitive.array_get(offsets, 1), size, "")
      result
    end

    # If the two are incompatible, the text's encoding will do as long as the rest of the source is ASCII.
    def self.mix(source, offsets, text)
      start, stop = offsets
      encoding = Primitive.string_common_encoding(source, text)
      if encoding < 0
        rest = [Strings.between(source, 0, start), Strings.from(source, stop)]
        raise Strings.incompatible(source, text) unless rest.all? { |part| Primitive.string_is_ascii(part) }

        encoding = Primitive.string_encoding(text)
      end
      result = Primitive.string_copy_as(source, encoding)
      Primitive.string_splice(result, start, stop - start, text)
      result
    end

    def self.all(string, pattern, replacement, &)
      replacement = coerce(replacement)
      pattern = Patterns.coerce(pattern)
      offsets = Patterns.first(string, pattern) or return Matches.remember(nil)
      source = Strings.snapshot(string)
      size = Primitive.string_bytesize(source)
      encoding = Primitive.string_encoding(source)
      result = Primitive.string_buffer(size + 16, encoding)
      is_literal = literal?(replacement)
      is_table = Primitive.hash?(replacement) && !Primitive.hash_default_proc(replacement)
      copied = 0
      if is_literal && Primitive.string?(pattern) && !Primitive.string_is_empty(pattern)
        copied = Primitive.string_append_replacing_all(result, source, pattern, replacement)
        last = [copied - Primitive.string_bytesize(pattern), copied]
        offsets = nil
      end
      while offsets
        last = offsets
        text = if is_literal then replacement
               elsif is_table then Convert.to_s(replacement[Patterns.group(source, offsets, 0)])
               else text_for(string, pattern, Patterns.remember(pattern, source, offsets), replacement, &)
               end
        Primitive.string_append_replacing(result, source, copied, Primitive.array_get(offsets, 0), text)
        copied = Primitive.array_get(offsets, 1)
        copied = copy_skipped(result, source, offsets) if Primitive.string_encoding(result) != encoding
        offsets = Patterns.following(source, pattern, offsets)
      end
      Primitive.string_append_replacing(result, source, copied, size, "")
      Patterns.remember(pattern, source, last)
      result
    end

    # The character after an empty match may be incompatible, which must raise before the block runs again.
    def self.copy_skipped(result, source, offsets)
      start, stop = offsets
      resume = Bounds.min(Primitive.string_resume_after(source, start, stop), Primitive.string_bytesize(source))
      Primitive.string_append_replacing(result, source, stop, resume, "")
      resume
    end

    def self.literal?(replacement)
      Primitive.string?(replacement) && Primitive.string_find_byte(replacement, BACKSLASH, 0) < 0
    end

    def self.coerce(replacement)
      return replacement if Primitive.string?(replacement) || Primitive.undefined?(replacement)

      Convert.try_hash(replacement) || Convert.to_str(replacement)
    end

    def self.text_for(string, pattern, match, replacement)
      return match.__expand(replacement) if Primitive.string?(replacement)

      found = Primitive.string?(pattern) && Primitive.undefined?(replacement) ? pattern : match.__group(0)
      text = Convert.to_s(Primitive.undefined?(replacement) ? yield(found) : replacement[found])
      Patterns.check_unchanged(string, Primitive.string_bytesize(match.__string))
      text
    end
  end
end
