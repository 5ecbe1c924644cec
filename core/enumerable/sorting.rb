module Enumerable
  def sort(&block) = Sorting.sort(__items, &block)

  def sort_by(&block)
    return __enumerator_with_size(:sort_by) unless block_given?

    __spreads?(block) ? Spreading.call(self, :sort_by, block) : Sorting.sort_by(self, &block)
  end

  def min(count = nil, &block)
    Primitive.nil?(count) ? __extreme_item(-1, &block) : Shortlist.leading(self, count, -1, &block)
  end

  def max(count = nil, &block)
    Primitive.nil?(count) ? __extreme_item(1, &block) : Shortlist.leading(self, count, 1, &block)
  end

  def min_by(count = undefined, &block) = __best_by(:min_by, count, -1, &block)
  def max_by(count = undefined, &block) = __best_by(:max_by, count, 1, &block)

  def minmax
    extremes = Extremes.new
    __each_item do |item|
      extremes.add(item, item) { |a, b| block_given? ? Compare.sign(yield(a, b), a, b) : Compare.order(a, b) }
    end
    extremes.finish { |a, b| block_given? ? Compare.sign(yield(a, b), a, b) : Compare.order(a, b) }
  end

  def minmax_by(&block)
    return __enumerator_with_size(:minmax_by) unless block_given?
    return Spreading.call(self, :minmax_by, block) if __spreads?(block)

    extremes = Extremes.new
    __each_item { |item| extremes.add(item, yield(item)) { |a, b| Compare.order(a, b) } }
    extremes.finish { |a, b| Compare.order(a, b) }
  end

  # The first of the greatest items if `side` is 1, and of the least if it is -1.
  def __extreme_item(side)
    best = nil
    found = false
    __each_item do |item|
      next if found && (block_given? ? Compare.sign(yield(item, best), item, best) : Compare.order(item, best)) != side

      best = item
      found = true
    end
    best
  end

  def __best_by(name, count, side, &block)
    return Enumerators.optional(self, name, count) { Items.size(self) } unless block_given?
    return Spreading.call(self, name, block, Primitive.undefined?(count) ? nil : count) if __spreads?(block)
    return Shortlist.leading_by(self, count, side, &block) unless Primitive.undefined?(count) || Primitive.nil?(count)

    best = best_key = nil
    found = false
    __each_item do |item|
      key = yield item
      next if found && Compare.order(key, best_key) != side

      best = item
      best_key = key
      found = true
    end
    best
  end
end

module Internal
  module Sorting
    # Sorts an Array that nothing else refers to.
    def self.sort(items)
      if block_given?
        merge_sort(items) do |a, b|
          order = yield a, b
          (Primitive.fixnum?(order) ? order : Compare.sign(order, a, b)) > 0
        end
      else
        Primitive.array_sort(items) ? items : merge_sort(items) { |a, b| Compare.order(a, b) > 0 }
      end
    end

    def self.sort_by(source)
      items = []
      keys = []
      source.__each_item do |item|
        keys << yield(item)
        items << item
      end
      by_keys(items, keys, false)
    end

    def self.by_keys(items, keys, stable)
      return items if Primitive.array_sort_by_keys(items, keys, stable)

      indexes = Array.new(items.size) { |index| index }
      merge_sort(indexes) { |a, b| Compare.order(keys[a], keys[b]) > 0 }.map { |index| items[index] }
    end

    # The block tells whether two items are out of order. It is asked what CRuby's sort on Linux would ask, in the same
    # sequence, so that even an inconsistent block gives the same result.
    #
    # The recursion is a stack of starts and counts, so that this can be inlined with the block. A negative count
    # stands for a part whose halves are sorted.
    def self.merge_sort(items, &block)
      left = []
      pending = [0, items.size]
      until pending.empty?
        count = Primitive.array_pop(pending)
        start = Primitive.array_pop(pending)
        if count > 2
          half = count >> 1
          pending << start << -count << start + half << count - half
          pending << start << half if half > 1
        elsif count < 0 || count == 2
          count = count.abs
          Primitive.array_truncate(left, 0)
          Primitive.array_append(left, items, start, count >> 1)
          merge(items, left, start, start + count, &block)
        end
      end
      items
    end

    def self.merge(items, left, target, stop)
      taken = 0
      right = target + left.size
      while taken < left.size
        item = Primitive.array_get(left, taken)
        if right < stop && yield(item, Primitive.array_get(items, right))
          item = Primitive.array_get(items, right)
          right += 1
        else
          taken += 1
        end
        Primitive.array_set(items, target, item)
        target += 1
      end
    end
  end

  # The least and the greatest item by their keys. Items are taken in pairs, which saves a quarter of the comparisons.
  class Extremes
    def initialize
      @found = @waiting = false
      @least = @least_key = @greatest = @greatest_key = @held = @held_key = nil
    end

    def add(item, key, &comparison)
      if (@waiting = !@waiting)
        @held = item
        @held_key = key
      elsif (order = yield(@held_key, key)) < 0
        widen(@held, @held_key, item, key, &comparison)
      elsif order > 0
        widen(item, key, @held, @held_key, &comparison)
      else
        widen(@held, @held_key, @held, @held_key, &comparison)
      end
    end

    def finish(&comparison)
      widen(@held, @held_key, @held, @held_key, &comparison) if @waiting
      [@least, @greatest]
    end

    def widen(low, low_key, high, high_key)
      if !@found || yield(low_key, @least_key) < 0
        @least = low
        @least_key = low_key
      end
      if !@found || yield(high_key, @greatest_key) > 0
        @greatest = high
        @greatest_key = high_key
      end
      @found = true
    end
  end
end
