class Symbol
  include Comparable
  singleton_class.undef_method :new

  def self.all_symbols = Primitive.symbol_all

  def ==(other) = Primitive.same?(self, other)
  alias === ==

  def name = Primitive.symbol_name(self)
  def to_s = Primitive.string_from_symbol_name(Primitive.symbol_name(self))
  alias id2name to_s

  def to_sym = self
  alias intern to_sym

  def to_proc = Primitive.symbol_proc(self)
  def inspect = Symbols.inspect(self)
  def encoding = Encodings.at(Primitive.string_encoding(Primitive.symbol_name(self)))
  def empty? = Primitive.string_is_empty(Primitive.symbol_name(self))
  def length = Primitive.string_length(Primitive.symbol_name(self))
  alias size length

  def <=>(other)
    Primitive.string_compare(Primitive.symbol_name(self), Primitive.symbol_name(other)) if Primitive.symbol?(other)
  end

  def casecmp(other)
    Cases.compare(Primitive.symbol_name(self), Primitive.symbol_name(other)) if Primitive.symbol?(other)
  end

  def casecmp?(other)
    Cases.same?(Primitive.symbol_name(self), Primitive.symbol_name(other)) if Primitive.symbol?(other)
  end

  def [](index, count = undefined) = Primitive.symbol_name(self).__slice(index, count)
  alias slice []

  def =~(pattern) = Primitive.symbol_name(self).__match_index(pattern)
  def match(pattern, start = undefined, *others, &) = Primitive.symbol_name(self).__match(pattern, start, *others, &)
  def match?(pattern, start = 0) = Primitive.symbol_name(self).__match?(pattern, start)
  def start_with?(*prefixes) = Primitive.symbol_name(self).__start_with?(*prefixes)
  def end_with?(*suffixes) = Primitive.symbol_name(self).__end_with?(*suffixes)

  def upcase(*options) = __change_case(Cases::UP, options)
  def downcase(*options) = __change_case(Cases::DOWN, options)
  def capitalize(*options) = __change_case(Cases::CAPITALIZE, options)
  def swapcase(*options) = __change_case(Cases::SWAP, options)

  def __change_case(change, options)
    Primitive.symbol_from_string(Cases.change(Primitive.symbol_name(self), change, options))
  end

  def succ = Primitive.symbol_from_string(Succession.next(Primitive.symbol_name(self)))
  alias next succ
end
