module Enumerable
  def select(&block)
    return __enumerator(:select) unless block_given?
    return Spreading.call(self, :select, block) if __spreads?(block)

    result = []
    __each_item { |item| result << item if yield item }
    result
  end
  alias filter select
  alias find_all select

  def reject(&block)
    return __enumerator(:reject) unless block_given?
    return Spreading.call(self, :reject, block) if __spreads?(block)

    result = []
    __each_item { |item| result << item unless yield item }
    result
  end

  def compact
    result = []
    __each_item { |item| result << item unless Primitive.nil?(item) }
    result
  end

  def grep(pattern, &block) = __grep(pattern, true, &block)
  def grep_v(pattern, &block) = __grep(pattern, false, &block)

  def __grep(pattern, wanted, &block)
    return Spreading.call(self, :__grep, block, pattern, wanted) if __spreads?(block)

    result = []
    if !block_given? && !Primitive.module?(pattern) && Items.plain_regexp?(pattern)
      __each_item { |item| result << item if Items.matches_quietly?(pattern, item) == wanted }
    else
      __each_item do |item|
        result << (block_given? ? yield(item) : item) if Primitive.truthy?(pattern === item) == wanted
      end
    end
    result
  end

  def take(count) = __take(count)

  def __take(count)
    count = Items.count_to("take", count)
    result = []
    __each_item { |item| break if (result << item).size == count } if count > 0
    result
  end

  def drop(count)
    count = Items.count_to("drop", count)
    result = []
    __each_item { |item| count > 0 ? count -= 1 : result << item }
    result
  end

  def drop_while(&block)
    return Enumerators.unsized(self, :drop_while) unless block_given?
    return Spreading.call(self, :drop_while, block) if __spreads?(block)

    result = []
    __each_item { |item| result << item unless result.empty? && yield(item) }
    result
  end
end

module Internal
  module Items
    def self.plain_regexp?(pattern) = Primitive.kind_of?(pattern, Regexp) && Primitive.has_core_method(pattern, :===)

    # `regexp === item`, leaving $~ alone.
    def self.matches_quietly?(regexp, item)
      text = Primitive.symbol?(item) ? Primitive.symbol_name(item) : Convert.try_str(item)
      text ? regexp.__found?(text, 0) : false
    end
  end
end
