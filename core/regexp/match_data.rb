class MatchData
  class << self
    undef_method :new, :allocate
  end

  def initialize_copy(original)
    super
    __describe(original.__regexp, original.__string, original.__offsets)
  end

  def string = @__string
  def regexp = @__regexp ||= Regexps.make(Primitive.regexp_escape(__group(0)), 0)
  def names = @__regexp ? @__regexp.names : []

  def size = __size
  alias length size

  def to_s = __group(0)
  def to_a = __groups_from(0)
  def pre_match = __before
  def post_match = __after

  def captures = __groups_from(1)
  alias deconstruct captures

  def [](index, count = nil)
    return __groups_from(0)[index, count] unless count.nil?
    return __group(index) if Primitive.fixnum?(index)

    Primitive.symbol?(index) || Primitive.string?(index) ? __group(__named(index)) : __groups_from(0)[index]
  end

  def values_at(*indexes)
    indexes.flat_map do |index|
      Primitive.kind_of?(index, Range) ? __groups_from(0).values_at(index) : [__group(__index(index))]
    end
  end

  def match(group) = __group(__existing(group))
  def match_length(group) = __group(__existing(group))&.size

  def begin(group) = __character_index(__begin(__existing(group)))
  def end(group) = __character_index(__end(__existing(group)))

  def offset(group)
    group = __existing(group)
    [__character_index(__begin(group)), __character_index(__end(group))]
  end

  def bytebegin(group) = byteoffset(group)[0]
  def byteend(group) = byteoffset(group)[1]

  def byteoffset(group)
    group = __existing(group)
    __begin(group) < 0 ? [nil, nil] : [__begin(group), __end(group)]
  end

  def named_captures(symbolize_names: false)
    __names.to_h { |name, groups| [symbolize_names ? name.to_sym : name, __group(__last_matched(groups))] }
  end

  def deconstruct_keys(keys)
    return named_captures(symbolize_names: true) if keys.nil?
    raise Errors.wrong_type(keys, "Array") unless Primitive.array?(keys)

    found = {}
    return found if keys.size > __names.size

    keys.each do |key|
      raise Errors.wrong_type(key, "Symbol") unless Primitive.symbol?(key)

      groups = __names[Primitive.symbol_name(key)] || break
      found[key] = __group(__last_matched(groups))
    end
    found
  end

  def ==(other)
    return true if Primitive.same?(self, other)

    Primitive.kind_of?(other, MatchData) && @__string == other.__string && regexp == other.regexp &&
      @__offsets == other.__offsets
  end
  alias eql? ==

  def hash = [@__string, regexp, @__offsets].hash

  def inspect
    return Convert.any_to_s(self) unless @__offsets
    return "#<#{Convert.class_name(self)}: #{__group(0)}>" unless @__regexp

    labels = []
    __names.each { |name, groups| groups.each { |group| labels[group] = name } }
    groups = Array.new(__size - 1) { " #{labels[it + 1] || it + 1}:#{__group(it + 1).inspect}" }
    Convert.binary_if_ascii("#<#{Convert.class_name(self)} #{__group(0).inspect}#{groups.join}>")
  end

  # `regexp` is nil after a search for a String. `offsets` has each group's first and last byte offset, or -1.
  def __describe(regexp, string, offsets)
    @__regexp = regexp
    @__string = string
    @__offsets = offsets
    self
  end

  def __regexp = @__regexp
  def __string = @__string
  def __offsets = @__offsets
  def __names = @__regexp ? @__regexp.__pattern.names : {}
  def __named? = @__regexp ? @__regexp.__pattern.names.size > 0 : false
  def __size = Primitive.array_length(@__offsets || raise(TypeError, "uninitialized MatchData")) >> 1
  def __begin(group) = @__offsets[group * 2]
  def __end(group) = @__offsets[group * 2 + 1]
  def __captures = __groups_from(1)
  def __before = Primitive.string_byteslice(@__string, 0, __begin(0))
  def __after = Primitive.string_byteslice(@__string, __end(0), Primitive.string_bytesize(@__string) - __end(0))

  # Counting from the end does not reach the whole match.
  def __group(group)
    size = Primitive.array_length(@__offsets) >> 1
    return nil if group >= size || (group < 0 && (group += size) <= 0)

    start = @__offsets[group * 2]
    start < 0 ? nil : Primitive.string_byteslice(@__string, start, @__offsets[group * 2 + 1] - start)
  end

  def __groups_from(group)
    groups = Primitive.array_new(__size - group)
    while group < __size
      Primitive.array_push(groups, __group(group))
      group += 1
    end
    groups
  end

  def __last_group
    group = __size - 1
    group -= 1 while group > 0 && __begin(group) < 0
    group == 0 ? nil : __group(group)
  end

  def __index(group) = Primitive.symbol?(group) || Primitive.string?(group) ? __named(group) : Convert.to_c_int(group)

  def __named(name)
    name = Primitive.symbol_name(name) if Primitive.symbol?(name)
    __last_matched(__names[name] || raise(IndexError, "undefined group name reference: #{name}"))
  end

  # Several groups may share a name.
  def __last_matched(groups)
    index = groups.size - 1
    index -= 1 while index >= 0 && __begin(groups[index]) < 0
    groups[index]
  end

  def __existing(group)
    group = __index(group)
    group >= 0 && group < __size ? group : raise(IndexError, "index #{group} out of matches")
  end

  def __character_index(offset) = offset < 0 ? nil : Primitive.string_index_of(@__string, offset)

  # Gives the template itself if it has no backslash.
  def __expand(template)
    Primitive.string_find_byte(template, 0x5c, 0) < 0 ? template : Replacement.for(template).expand(self)
  end
end
