# Every way out of a body that has an `ensure`. Each method notes in `log` what has run.
module Unwinding
  def self.plain(log, count)
    total = 0
    count.times { |i| total += yield(i) }
    total
  ensure
    log << [:plain, total, $!&.message]
  end

  def self.nested(log, count)
    count.times do |i|
      log << yield(i)
    rescue IOError => error
      log << error.message
    ensure
      log << [:inner, i]
    end
  rescue ArgumentError
    log << :rescued
    yield 0
  else
    log << :else
  ensure
    log << [:outer, $!&.message]
  end

  def self.cancelled(log, count)
    count.times { |i| yield i }
  ensure
    return log << :cancelled if count > 1
  end

  def self.replaced(log, count)
    begin
      count.times { |i| yield i }
    ensure
      log << Integer("many")
    end
  rescue ArgumentError => error
    log << error.cause&.message
  end

  def self.within_clause(log, count)
    begin
      count.times { |i| yield i }
    ensure
      log << (Integer("x") rescue $!.class) << $!&.message
      yield 1
    end
  ensure
    log << :last
  end

  def self.deeper(log, depth, &block)
    depth == 0 ? 3.times { |i| yield i } : deeper(log, depth - 1, &block)
  ensure
    log << depth
  end

  def self.holding(log)
    yield
  ensure
    log << :released
  end

  def self.inlined(log, count) = count.times.sum { |i| holding(log) { yield i } }
  def self.returning(log, count) = count.times { |i| holding(log) { return i if yield(i) == 1 } }

  def self.looping(log, count)
    index = 0
    while (index += 1) <= count
      begin
        next if yield(index) == 2
        break if index == 3
      ensure
        log << index
      end
    end
    index
  end

  def self.making_blocks(log, list)
    log << :started
    list.bsearch { |each| each >= 0 } while true
  ensure
    log << :ended
  end

  class Checked
    attr_reader :size

    def initialize(size)
      @size = size
      raise IndexError if size == 1
    rescue IndexError
      @size = -1
    end
  end

  # It exits from the midst of an inlined `initialize`.
  def self.constructing(count) = count.times.map { |size| Checked.new(size).size }

  def self.endless(log)
    count = 0
    log << :started
    count += 1 while true
  ensure
    log << (count > 0)
  end
end
