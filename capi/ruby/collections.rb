module Internal
  # Arrays, Hashes, Sets, Structs, Ranges and Enumerators.
  module CAPI
    def self.store_item(array, index, value) = array[index] = value

    #: (values, VALUE) -> VALUE
    def self.rb_ary_aref(arguments, array) = array[*arguments]
    #: (VALUE, long, long) -> VALUE
    def self.rb_ary_subseq(array, start, count) = (array[start, count] if start >= 0)
    #: (VALUE, long) -> VALUE
    def self.rb_ary_delete_at(array, index) = array.delete_at(index)
    #: (VALUE, long) -> VALUE
    def self.rb_ary_rotate(array, count) = array.rotate!(count)
    #: (VALUE, block) -> VALUE
    def self.rb_ary_each(array, &) = array.each(&)
    #: (VALUE, block) -> VALUE
    def self.rb_ary_sort(array, &) = array.sort(&)
    #: (VALUE, block) -> VALUE
    def self.rb_ary_sort_bang(array, &) = array.sort!(&)
    def self.rb_ary_assoc(array, key) = array.assoc(key)
    def self.rb_ary_rassoc(array, value) = array.rassoc(value)
    def self.rb_ary_cmp(array, other) = array <=> other
    def self.rb_ary_concat(array, other) = array.concat(other)
    def self.rb_ary_delete(array, value) = array.delete(value)
    def self.rb_ary_includes(array, value) = array.include?(value)
    def self.rb_ary_join(array, separator) = array.join(separator)
    def self.rb_ary_plus(array, other) = array + other
    def self.rb_ary_replace(array, other) = array.replace(other)
    def self.rb_ary_reverse(array) = array.reverse!
    def self.rb_ary_unshift(array, value) = array.unshift(value)
    def self.rb_ary_to_ary(value) = Convert.try_ary(value) || [value]
    def self.rb_ary_to_s(array) = array.inspect

    #: (VALUE, long) -> VALUE
    def self.rb_ary_resize(array, length)
      Primitive.check_frozen(array)
      length > array.size ? array[length - 1] = nil : Primitive.array_resize(array, length)
      array
    end

    def self.copy_hash(hash) = Primitive.allocate(Primitive.class_of(hash)).replace(hash)
    def self.rb_ident_hash_new = {}.compare_by_identity
    def self.rb_hash_clear(hash) = hash.clear
    def self.rb_hash_fetch(hash, key) = hash.fetch(key)
    def self.rb_hash_keys(hash) = hash.keys
    def self.rb_hash_values(hash) = hash.values
    #: (VALUE, block) -> VALUE
    def self.rb_hash_delete_if(hash, &) = hash.delete_if(&)

    def self.rb_hash_set_ifnone(hash, value)
      Primitive.hash_set_default(hash, value)
      hash
    end

    def self.rb_set_new = Set.new
    #: (size_t) -> VALUE
    def self.rb_set_new_capa(_capacity) = Set.new
    #: (VALUE, VALUE) -> bool
    def self.rb_set_lookup(set, element) = set.include?(element)
    #: (VALUE, VALUE) -> bool
    def self.rb_set_add(set, element) = set.add?(element)
    #: (VALUE, VALUE) -> bool
    def self.rb_set_delete(set, element) = set.delete?(element)
    #: (VALUE) -> size_t
    def self.rb_set_size(set) = set.size
    def self.rb_set_clear(set) = set.clear

    def self.define_struct(name, members) = name ? Struct.new(name, *members) : Struct.new(nil, *members)

    def self.define_struct_under(scope, name, members)
      found = existing(scope, name)
      return define_class(scope, name, Struct, true) unless Primitive.undefined?(found)

      Constants.assign(scope, name, keep(Struct.new(nil, *members)))
    end

    def self.define_data(superclass, members)
      superclass = Data if Primitive.same?(superclass, false)
      raise Errors.wrong_type(superclass, "Class") unless Primitive.class?(superclass)

      Primitive.method_call(Primitive.method_find(Primitive.dispatch_class(Data), :define), superclass, members, nil, nil)
    end

    def self.member_count(klass) = Members.of_class(klass).names.size

    def self.member_index(record, key)
      members = Members.of(record)
      index = members.index_of(key)
      return index if index
      raise Errors.name("no member '#{key}' in struct", record, key) if Primitive.symbol?(key) || Primitive.string?(key)

      index = Convert.to_long(key)
      raise IndexError, "offset #{index} too #{index < 0 ? "small" : "large"} for struct(size:#{members.names.size})"
    end

    def self.rb_struct_members(record) = rb_struct_s_members(Primitive.class_of(record))
    def self.rb_struct_s_members(klass) = (klass <= Range ? %i[begin end excl] : Members.of_class(klass).names.dup).freeze
    def self.rb_struct_alloc(klass, values) = klass.new(*values)
    def self.rb_struct_alloc_noinit(klass) = Primitive.allocate(klass)

    #: (VALUE, ID) -> VALUE
    def self.rb_struct_getmember(record, name)
      index = Members.of(record).index_of(name) or raise Errors.name("'#{name}' is not a struct member", record, name)
      Primitive.slot_get(record, index)
    end

    def self.rb_struct_initialize(record, values)
      Primitive.check_frozen(record)
      raise ArgumentError, "struct size differs" if values.size > Primitive.record_size(record)

      Members.store_values(record, values)
      Primitive.freeze(record) if Primitive.kind_of?(record, Data)
      nil
    end

    #: (VALUE, VALUE, bool) -> VALUE
    def self.rb_range_new(first, last, excludes_end) = Range.new(first, last, excludes_end)

    def self.range_parts(value)
      range = Ranges.from(value)
      range && [range.__begin, range.__end, 1, range.__exclusive]
    end

    def self.sequence_parts(value)
      return range_parts(value) unless Primitive.kind_of?(value, Enumerator::ArithmeticSequence)

      [value.begin, value.end, value.step, value.exclude_end?]
    end

    def self.refuse_range(range) = raise(Ranges.out_of_range(range))

    # Nil if it starts outside. With `is_clamped` it neither starts nor ends beyond the length.
    def self.span(first, last, excludes_end, length, is_clamped)
      is_clamped ? Ranges.span_between(first, last, excludes_end, length) : Ranges.open_span_between(first, last, excludes_end, length)
    end

    def self.enumerator(receiver, name, arguments, has_keywords, &measure)
      shown = arguments.dup
      keywords = Convert.to_hash(arguments.pop) if has_keywords && !arguments.empty?
      enumerator = nil
      size = measure && -> { measure.call(receiver, shown.empty? ? false : shown, enumerator) }
      enumerator = Enumerators.create(receiver, Convert.to_sym(name), arguments, keywords, size)
    end

    #: (values) -> VALUE
    def self.rb_enum_values_pack(values) = values.size > 1 ? values : values[0]
  end
end
