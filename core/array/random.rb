# For a given seed, these draw the numbers that CRuby draws and pick the items that it picks.
class Array
  def shuffle(random: Random) = __copy.__shuffle(random)

  def shuffle!(random: Random)
    Primitive.check_frozen(self)
    __shuffle(random)
  end

  def __shuffle(generator)
    length = remaining = Primitive.array_length(self)
    twister = Randoms.twister_of(generator)
    while remaining > 1
      remaining -= 1
      chosen = twister ? Primitive.twister_up_to(twister, remaining) : Randoms.index(generator, remaining)
      raise "modified during shuffle" unless Primitive.array_length(self) == length

      __swap(chosen, remaining)
    end
    self
  end

  def __swap(first, second)
    item = Primitive.array_get(self, first)
    Primitive.array_set(self, first, Primitive.array_get(self, second))
    Primitive.array_set(self, second, item)
  end

  def sample(count = undefined, random: Random)
    length = Primitive.array_length(self)
    return Primitive.array_at(self, length < 2 ? 0 : Randoms.index(random, length - 1)) if Primitive.undefined?(count)

    count = Convert.to_long(count)
    raise ArgumentError, "negative sample number" if count < 0

    count = length if count > length
    draws = Array.new(count) { |drawn| Randoms.index(random, length - drawn - 1) }
    if Primitive.array_length(self) < length
      length = Primitive.array_length(self)
      return [] if draws.any? { |draw| draw >= length }

      Primitive.array_truncate(draws, length) if count > length
    end
    indexes = count <= 10 ? Arrays.nth_unused(draws) : Arrays.partial_shuffle(draws)
    indexes.map! { |index| Primitive.array_at(self, index) }
  end
end

module Internal
  module Arrays
    # Each draw counts among the indexes that the earlier ones left.
    def self.nth_unused(draws)
      used = []
      draws.map! do |index|
        place = 0
        while place < used.size && used[place] <= index
          index += 1
          place += 1
        end
        Primitive.array_splice(used, place, 0, [index])
        index
      end
    end

    # The start of a shuffle of all the indexes, of which only those that move are stored.
    def self.partial_shuffle(draws)
      moved = {}
      place = -1
      draws.map! do |draw|
        target = draw + (place += 1)
        index = moved[target] || target
        moved[target] = moved[place] || place
        index
      end
    end
  end
end
