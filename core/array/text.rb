class Array
  def join(separator = nil)
    if Primitive.nil?(separator) && (separator = $,)
      Warnings.deprecated("$, is set to non-nil value")
    end
    __join(Primitive.nil?(separator) || Primitive.array_is_empty(self) ? nil : Convert.to_str(separator))
  end

  def __join(separator)
    joined = Primitive.array_try_join(self, separator)
    Primitive.undefined?(joined) ? __join_anything(separator) : joined
  end

  def __join_anything(separator)
    # CRuby measures the leading Strings first, and so asks the item after them for `to_str` once more.
    other = Primitive.array_first_other_than_string(self)
    Convert.try_str(other) unless Primitive.leaf?(other)
    result = Primitive.string_buffer(2 * Primitive.array_length(self) + 22, Encodings::US_ASCII)
    __join_into(result, separator, true)
    result
  end

  # The result takes the encoding of the first piece, unless that is nested.
  def __join_into(result, separator, fresh)
    index = 0
    while index < Primitive.array_length(self)
      item = Primitive.array_get(self, index)
      Strings.append(result, separator) if separator && index > 0
      index += 1
      piece = Primitive.string?(item) ? item : Texts.joinable(item)
      if Primitive.array?(piece)
        Texts.join_nested(item, piece, result, separator)
      else
        if fresh && Primitive.string_is_empty(result)
          Primitive.string_set_encoding(result, Primitive.string_encoding(piece))
        end
        Strings.append(result, piece)
        index = Primitive.string_append_items(result, self, index, separator)
      end
      fresh = false
    end
  end

  def inspect
    return Texts.ascii("[]") if Primitive.array_is_empty(self)

    Recursion.guard(:inspect, self) do |recursive|
      next Texts.ascii("[...]") if recursive

      text = nil
      __each_element { |item| text = Texts.add_to_list(text, "[", Convert.inspect(item)) }
      text << "]"
    end
  end
  alias to_s inspect
end

module Internal
  # Building the text of `inspect` and `join`.
  module Texts
    def self.ascii(text) = Primitive.string_copy_as(text, Encodings::US_ASCII)

    def self.concatenate(first, second, third)
      Strings.append(Strings.append(Primitive.string_copy(first), second), third)
    end

    # `text` is nil before the first piece, whose encoding the list takes.
    def self.add_to_list(text, opening, piece)
      Strings.append(text ? text << ", " : Primitive.string_copy_as(opening, Primitive.string_encoding(piece)), piece)
    end

    # A String, or an Array to be joined in its place.
    def self.joinable(item)
      return item if Primitive.array?(item)
      return Convert.to_s(item) if Primitive.fixnum?(item)

      Convert.try_str(item) || Convert.try_ary(item) || Convert.to_s(item)
    end

    def self.join_nested(item, array, result, separator)
      Recursion.guard(:join, item) do |recursive|
        raise ArgumentError, "recursive array join" if recursive

        array.__join_into(result, separator, false)
      end
    end
  end
end
