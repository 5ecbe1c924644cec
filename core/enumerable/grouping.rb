module Enumerable
  def partition(&block)
    return __enumerator_with_size(:partition) unless block_given?
    return Spreading.call(self, :partition, block) if __spreads?(block)

    accepted = []
    rejected = []
    __each_item { |item| yield(item) ? accepted << item : rejected << item }
    [accepted, rejected]
  end

  def group_by(&block)
    return __enumerator_with_size(:group_by) unless block_given?
    return Spreading.call(self, :group_by, block) if __spreads?(block)

    groups = {}
    __each_item do |item|
      key = yield item
      group = groups[key]
      group ? group << item : groups[key] = [item]
    end
    groups
  end

  def tally(counts = undefined)
    return __tally_into(Convert.to_hash(counts)) unless Primitive.undefined?(counts)

    result = {}
    __each_item { |item| Primitive.hash_try_count(result, item) || result[item] = (result[item] || 0) + 1 }
    result
  end

  def __tally_into(counts)
    Primitive.check_frozen(counts)
    __each_item do |item|
      next if Primitive.hash_try_count(counts, item)

      count = Primitive.hash_lookup(counts, item)
      count = 0 if Primitive.undefined?(count)
      # CRuby refuses a negative count too, unless it is a bignum.
      raise Errors.wrong_type(count, "Integer") unless Primitive.fixnum?(count) ? count >= 0 : Primitive.bignum?(count)

      counts.__store(item, count + 1)
    end
    counts
  end

  def zip(*others, &block)
    return zip(*others) { |tuple| Spreading.apply(block, tuple) } if Items.lambda?(block) && !others.empty?

    zipper = Zipper.new(others)
    result = [] unless block_given?
    __each_item do |item|
      tuple = zipper.tuple(item)
      block_given? ? yield(Items.pack(tuple)) : result << tuple
    end
    result
  end

  def chunk(&categorize)
    return __enumerator_with_size(:chunk) unless categorize

    Enumerator.new do |output|
      current = items = nil
      __each_item do |item|
        category = categorize.call(item)
        dropped = Primitive.nil?(category) || :_separator == category
        alone = :_alone == category
        if Primitive.symbol?(category) && !dropped && !alone && category.start_with?("_")
          raise "symbols beginning with an underscore are reserved"
        end
        next items << item if items && !dropped && !alone && Compare.equal?(current, category)

        output << [current, items] if items
        current = category
        items = dropped ? nil : [item]
      end
      output << [current, items] if items
      nil
    end
  end

  def slice_when(&block) = __slice_between(true, Enumerators.required(block))
  def chunk_while(&block) = __slice_between(false, Enumerators.required(block))

  def __slice_between(cut_if, test)
    Enumerator.new do |output|
      slice = previous = nil
      __each_item do |item|
        if slice && Primitive.truthy?(test.call(previous, item)) == cut_if
          output << slice
          slice = nil
        end
        (slice ||= []) << (previous = item)
      end
      output << slice if slice
      nil
    end
  end

  def slice_before(*pattern, &block)
    raise Errors.arity(pattern.size, block ? 0 : 1, block ? 0 : 1) unless pattern.size == (block ? 0 : 1)

    Enumerator.new do |output|
      slice = nil
      holder = PatternTests.holder(pattern[0])
      __each_item do |item|
        if (Primitive.nil?(pattern[0]) ? block.call(item) : PatternTests.match?(pattern[0], item, holder)) && slice
          output << slice
          slice = nil
        end
        (slice ||= []) << item
      end
      output << slice if slice
      nil
    end
  end

  def slice_after(*pattern, &block)
    raise ArgumentError, "both pattern and block are given" if block && !pattern.empty?
    raise Errors.arity(pattern.size, 1, 1) unless block || pattern.size == 1

    Enumerator.new do |output|
      slice = nil
      holder = PatternTests.holder(pattern[0])
      __each_item do |item|
        (slice ||= []) << item
        next unless block ? block.call(item) : PatternTests.match?(pattern[0], item, holder)

        output << slice
        slice = nil
      end
      output << slice if slice
      nil
    end
  end
end

module Internal
  # The other sequences of a `zip`. Unless they are all Arrays, they are read by external iteration.
  class Zipper
    def initialize(sources)
      @index = -1
      @arrays = Zipper.arrays(sources)
      @cursors = @arrays ? nil : sources.map { |source| source.to_enum(:each) }
    end

    # Nil if one of them is some other sequence.
    def self.arrays(sources)
      sources.map do |source|
        Convert.try_ary(source) || (return sources.__each_element { |other| Items.check_iterable(other) })
      end
    end

    def tuple(item)
      tuple = [item]
      if @arrays
        Arrays.extend_tuple(tuple, @arrays, @index += 1)
      else
        @cursors.each_index { |index| tuple << pull(index) }
      end
      tuple
    end

    def pull(index)
      @cursors[index]&.next
    rescue StopIteration
      @cursors[index] = nil
    end
  end
end
