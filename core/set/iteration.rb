# autoload: Set
class Set
  def each(&block) = block_given? ? __each_key(&block) : __enumerator(:each)

  def __each_key
    __table.__each_entry { |item, _present| yield item }
    self
  end

  def __plain_each? = Primitive.has_core_method(self, :each)
  def __enumerator(name) = Enumerators.sized(self, name) { __table.size }

  def keep_if(&block) = block_given? ? __keep(true, &block) : __enumerator(:keep_if)
  def delete_if(&block) = block_given? ? __keep(false, &block) : __enumerator(:delete_if)

  def select!(&block) = block_given? ? __table.__if_shrunk { __keep(true, &block) } && self : __enumerator(:select!)
  alias filter! select!

  def reject!(&block) = block_given? ? __table.__if_shrunk { __keep(false, &block) } && self : __enumerator(:reject!)

  def __keep(wanted)
    Primitive.check_frozen(self)
    __table.__keep(wanted) { |item, _present| yield item }
    self
  end

  def collect!
    return __enumerator(:collect!) unless block_given?

    Primitive.check_frozen(self)
    mapped = {}
    __each_key { |item| mapped[yield item] = true }
    __check_replaceable
    Primitive.hash_replace(__table, mapped)
    self
  end
  alias map! collect!

  def flatten = __flatten_into(Primitive.allocate(Primitive.class_of(self)))

  def flatten!
    __each_key { |item| break if Primitive.kind_of?(item, Set) } ? nil : replace(flatten)
  end

  def __flatten_into(result)
    Recursion.guard(:flatten, self) do |recursive|
      raise ArgumentError, "tried to flatten recursive Set" if recursive

      __each_key { |item| Primitive.kind_of?(item, Set) ? item.__flatten_into(result) : result.__add(item) }
    end
    result
  end

  def classify
    return __enumerator(:classify) unless block_given?

    classes = {}
    __each_key { |item| (classes[yield item] ||= Primitive.allocate(Primitive.class_of(self))).__add(item) }
    classes
  end
  alias __classify classify

  def divide(&block)
    return __enumerator(:divide) unless block

    Set.new(Primitive.hash_values(block.arity == 2 ? __connected_parts(&block) : __classify(&block)))
  end

  # Items that the block relates in both directions are in one part. The result is keyed by one index of each part.
  def __connected_parts
    items = Primitive.hash_keys(__table)
    leaders = Array.new(items.size) { |index| index }
    leader_of = lambda do |index|
      index = leaders[index] = leaders[leaders[index]] until leaders[index] == index
      index
    end
    items.each_index do |first|
      ((first + 1)...items.size).each do |second|
        next if leader_of.call(first) == leader_of.call(second)

        forwards = yield items[first], items[second]
        leaders[leader_of.call(second)] = leader_of.call(first) if yield(items[second], items[first]) && forwards
      end
    end
    index = -1
    __classify { leader_of.call(index += 1) }
  end
end
