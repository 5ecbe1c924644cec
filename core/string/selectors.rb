class String
  def count(*selectors)
    raise Errors.arity(0, 1, -1) if selectors.empty?

    first = __selectors(selectors)[0]
    is_byte = selectors.size == 1 && Primitive.string_bytesize(first) == 1 && Primitive.string_is_ascii(first)
    if is_byte && Primitive.string_encoding(self) <= Encodings::US_ASCII && Primitive.string_is_valid(self)
      return Primitive.string_count_byte(self, Primitive.string_byte(first, 0))
    end

    Primitive.string_count_selected(self, selectors)
  end

  def delete(*selectors) = __delete(selectors)
  def squeeze(*selectors) = Primitive.string_remove_selected(self, __selectors(selectors), true)
  def tr(sources, targets) = __translate(sources, targets, false) || Primitive.string_copy(self)
  def tr_s(sources, targets) = __translate(sources, targets, true) || Primitive.string_copy(self)

  def delete!(*selectors)
    rest = __delete(selectors)
    Primitive.check_frozen(self) unless Primitive.string_is_empty(self)
    Strings.change(self, rest)
  end

  def squeeze!(*selectors)
    rest = Primitive.string_remove_selected(self, __selectors(selectors), true)
    Primitive.check_frozen(self)
    Strings.change(self, rest)
  end

  def tr!(sources, targets) = __take_translation(__translate(sources, targets, false))
  def tr_s!(sources, targets) = __take_translation(__translate(sources, targets, true))

  def __take_translation(changed)
    Primitive.check_frozen(self) unless Primitive.string_is_empty(self)
    changed && __replace(changed)
  end

  def __delete(selectors)
    return Primitive.string_copy(self) if Primitive.string_is_empty(self)
    raise Errors.arity(0, 1, -1) if selectors.empty?

    Primitive.string_remove_selected(self, __selectors(selectors), false)
  end

  # Converts them in place.
  def __selectors(selectors)
    index = 0
    while index < selectors.size
      selectors[index] = Strings.compatible(self, selectors[index])
      index += 1
    end
    selectors
  end

  # nil if no character is selected.
  def __translate(sources, targets, squeezes)
    sources = Convert.to_str(sources)
    targets = Convert.to_str(targets)
    return if Primitive.string_is_empty(self)

    if Primitive.string_is_empty(targets)
      rest = __delete([sources])
      return Primitive.string_bytesize(rest) < Primitive.string_bytesize(self) ? rest : nil
    end

    encoding = Strings.common_encoding(self, sources)
    encoding = Strings.common_encoding(sources, targets) unless encoding == Strings.common_encoding(self, targets)
    Primitive.string_translate(self, sources, targets, encoding, squeezes)
  end
end
