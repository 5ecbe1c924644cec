# autoload: Internal::Shortlist
module Internal
  # The few greatest or least items of a sequence, in memory proportional to their number. Candidates are gathered in
  # batches, and each batch is cut down by quickselect. The details decide which of tied items win, and match CRuby's.
  class Shortlist
    # `side` is 1 for the greatest and -1 for the least.
    def self.leading(source, count, side, &comparison)
      shortlist = new(count, side, comparison)
      source.__each_element { |item| shortlist.offer(item, item) } unless shortlist.full?
      shortlist.result
    end

    def self.leading_by(source, count, side)
      shortlist = new(count, side, nil)
      source.__each_item { |item| shortlist.offer(item, yield(item)) } unless shortlist.full?
      shortlist.result
    end

    def initialize(count, side, comparison)
      @count = Convert.to_long(count)
      raise ArgumentError, "negative size (#{@count})" if @count < 0
      raise ArgumentError, "too big size" if @count > Arrays::SIZE_LIMIT

      @side = side
      @comparison = comparison
      @items = []
      @keys = []
      @threshold = nil
      @has_threshold = false
    end

    def full? = @items.size == 4 * @count

    def offer(item, key)
      are_alike = Primitive.fixnum?(key) ? Primitive.fixnum?(@threshold) : Primitive.float?(key) && Primitive.float?(@threshold)
      if are_alike && @comparison.nil?
        return if (@side > 0 ? key <= @threshold : key >= @threshold) && Primitive.has_core_method(key, :<=>)
      end
      consider(item, key)
    end

    def result
      cut_down if @items.size > @count
      sorted = @comparison ? Sorting.sort(@items, &@comparison) : Sorting.by_keys(@items, @keys, true)
      Primitive.array_reverse(sorted) if @side > 0
      sorted
    end

    private

    def consider(item, key)
      return if @has_threshold && rank(key, @threshold) >= 0

      @items << item
      @keys << key
      cut_down if full?
    end

    # Negative if `a` is the better one.
    def rank(a, b) = -@side * (@comparison ? Compare.sign(@comparison.call(a, b), a, b) : Compare.order(a, b))

    def cut_down
      low = 0
      high = @items.size - 1
      while true
        start, stop = partition(low, high)
        break if start <= @count && @count <= stop

        @count < start ? high = start - 1 : low = stop
      end
      @threshold = @keys[start]
      @has_threshold = true
      Primitive.array_truncate(@items, @count)
      Primitive.array_truncate(@keys, @count)
    end

    # Splits around the middle item, and returns the bounds of its equals, which end up in between.
    def partition(low, high)
      swap((low + high) >> 1, high)
      pivot = @keys[high]
      better = index = low
      equals = high
      while index < equals
        order = rank(@keys[index], pivot)
        next swap(index, equals -= 1) if order == 0

        swap(index, (better += 1) - 1) if order < 0
        index += 1
      end
      tied = high + 1 - equals
      moved = -1
      swap(better + moved, high - moved) while (moved += 1) < tied && better + moved < high - moved
      [better, better + tied]
    end

    def swap(first, second)
      @items.__swap(first, second)
      @keys.__swap(first, second)
    end
  end
end
