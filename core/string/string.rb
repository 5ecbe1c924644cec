class String
  include Comparable

  def self.try_convert(value) = Convert.try_str(value)

  def initialize(source = undefined, encoding: nil, capacity: nil)
    __replace(source) unless Primitive.undefined?(source)
    __reserve(Convert.to_long(capacity)) unless capacity.nil?
    unless encoding.nil?
      Primitive.check_frozen(self)
      Primitive.string_set_encoding(self, Encodings.index(encoding))
    end
    self
  end

  def __reserve(capacity)
    return if capacity <= Primitive.string_bytesize(self)

    Primitive.check_frozen(self)
    Strings.check_size(capacity)
    Primitive.string_reserve(self, capacity)
  end

  def replace(other)
    Primitive.check_frozen(self)
    Primitive.string_replace(self, Convert.to_str(other))
    self
  end
  alias __replace replace
  alias initialize_copy replace
  private :initialize_copy

  def dup = Primitive.string_is_bare(self) ? Primitive.string_copy(self) : super
  def freeze = Primitive.freeze(self)
  def +@ = Primitive.frozen?(self) || Primitive.string_is_chilled(self) ? __copy_in_class : self

  def -@
    return Primitive.string_deduplicate(self) if Primitive.string_is_bare(self)

    Primitive.frozen?(self) ? self : Primitive.freeze(__copy_in_class)
  end
  alias dedup -@

  def __copy_in_class
    return Primitive.string_copy(self) if Primitive.string_is_bare(self)

    Primitive.allocate(Primitive.class_of(self)).__replace(self)
  end

  def to_s = Primitive.same?(Primitive.class_of(self), String) ? self : Primitive.string_copy(self)
  alias to_str to_s

  def to_sym
    Primitive.string_is_ascii(self) ? Primitive.symbol_from_string(self) : Symbols.from_text(self)
  end
  alias intern to_sym

  def inspect = Quoting.inspect(self)
  def dump = Dumping.dump(self)
  def undump = Dumping.undump(self)

  def length = Primitive.string_length(self)
  alias size length

  def bytesize = Primitive.string_bytesize(self)
  def empty? = Primitive.string_is_empty(self)
  def hash = Primitive.string_hash_code(self)
  def eql?(other) = Primitive.string?(other) && Primitive.string_equal(self, other)

  def ==(other)
    return Primitive.string_equal(self, other) if Primitive.string?(other)
    return false if Primitive.lacks_method(other, :to_str)

    Convert.responds?(other, :to_str) && Compare.equal?(other, self)
  end
  alias === ==

  def <=>(other)
    Primitive.string?(other) ? Primitive.string_compare(self, other) : __compare_converted(other)
  end

  def __compare_converted(other)
    string = Convert.try_str(other)
    return Primitive.string_compare(self, string) if string

    order = Recursion.guard(:<=>, self) { |recursive| Convert.check_call(other, :<=>, self) unless recursive }
    -Compare.sign(order, self, other) unless Primitive.undefined?(order) || order.nil?
  end

  def +(other)
    other = Convert.to_str(other) unless Primitive.string?(other)
    joined = Primitive.string_try_join(self, other)
    Primitive.raise_unjoinable(self, other) if Primitive.undefined?(joined)

    joined
  end

  def *(times)
    times = Convert.to_word(times) unless Primitive.fixnum?(times)
    raise ArgumentError, "negative argument" if times < 0

    size = Primitive.string_bytesize(self) * times
    if size > 0xffff
      raise ArgumentError, "argument too big" if size > 0x7fff_ffff_ffff_ffff

      Strings.check_size(size)
    end
    Primitive.string_repeat(self, size == 0 ? 0 : times)
  end

  def %(arguments)
    list = Primitive.lacks_method(arguments, :to_ary) ? nil : Convert.try_ary(arguments)
    Format.render(self, list || [arguments])
  end

  def <<(other)
    result = Primitive.string?(other) ? Primitive.string_try_append(self, other) : undefined
    Primitive.undefined?(result) ? __append(other) : self
  end

  def __append(other)
    unless Primitive.integer?(other)
      other = Convert.to_str(other)
      Primitive.check_frozen(self)
      return Strings.append(self, other)
    end

    code = Strings.code(other)
    Primitive.check_frozen(self)
    if code >= 0x80 && code <= 0xff && Primitive.string_encoding(self) == Encodings::US_ASCII
      Primitive.string_set_encoding(self, Encodings::BINARY)
    end
    Strings.append_code(self, code)
  end

  def concat(*others)
    Primitive.check_frozen(self)
    return __append(others[0]) if others.size == 1

    Strings.append(self, __joined(others))
  end

  def prepend(*others)
    Primitive.check_frozen(self)
    text = others.size == 1 ? Convert.to_str(others[0]) : __joined(others.map { |other| Convert.to_str(other) })
    Strings.splice(self, 0, 0, text)
  end

  def __joined(pieces)
    joined = Strings.empty_like(self)
    pieces.each { |piece| joined.__append(piece) }
    joined
  end

  def clear
    Primitive.check_frozen(self)
    Primitive.string_resize(self, 0)
    self
  end

  def reverse = Primitive.string_reverse(self)

  def reverse!
    Primitive.check_frozen(self)
    Primitive.string_replace(self, Primitive.string_reverse(self))
    self
  end

  def chr = Primitive.string_substring(self, 0, 1)

  def ord
    raise ArgumentError, "empty string" if Primitive.string_is_empty(self)

    code = Primitive.string_codepoint(self, 0)
    raise Strings.broken(self) if code < 0

    code
  end

  def sum(bits = 16)
    bits = Convert.to_c_int(bits)
    sum = Primitive.string_sum(self)
    bits > 0 && bits < 62 ? sum & ((1 << bits) - 1) : sum
  end

  def succ = Succession.next(self)
  alias next succ

  def succ!
    Primitive.check_frozen(self)
    Primitive.string_replace(self, Succession.next(self)) unless Succession.step_last_byte(self)
    self
  end
  alias next! succ!

  def upto(last, exclusive = false, &)
    return Enumerators.unsized(self, :upto, last, *(exclusive ? [exclusive] : [])) unless block_given?

    __upto(last, exclusive, &)
  end

  def __upto(last, exclusive, &)
    Succession.each_up_to(self, Strings.compatible(self, last), exclusive, &)
    self
  end

  def __upto_endless(&) = Succession.each_from(self, &)
end

module Kernel
  def String(value)
    string = Convert.try_str(value)
    string || Convert.convert(value, String, :to_s)
  end

  def sprintf(template = undefined, *arguments)
    raise ArgumentError, "too few arguments" if Primitive.undefined?(template)

    Format.render(template, arguments)
  end
  alias format sprintf

  module_function :String, :sprintf, :format
end

class Integer
  def chr(encoding = undefined)
    if Primitive.undefined?(encoding) && self >= 0 && self <= 0xff
      return Primitive.string_from_byte(self, self < 0x80 ? Encodings::US_ASCII : Encodings::BINARY)
    end

    code = Strings.code(self)
    index = Primitive.undefined?(encoding) ? Encodings.internal : Encodings.index(encoding)
    raise RangeError, "#{code} out of char range" unless index

    Strings.append_code(Primitive.string_buffer(0, index), code)
  end
end
