# Each method has fast paths, and use_edges.rb gives it what they must refuse.
module Edges
  PRIME = 1_000_003

  class << self
    def arithmetic(a, b) = [a + b, a - b, a * b, -a, a <=> b, a < b, a >= b, a == b, a != b]
    def division(a, b) = [a / b, a % b, a.divmod(b), a / 4, a % 8, a / PRIME, a % PRIME]
    def with_floats(a, b) = [a * 1.0 + b, a / 2.0, (a * 1.0) % 3, (a * 1.0)**2, a * 1.0 <= b, a == b * 1.0]
    def bits(a, b) = [a & b, a | b, a ^ b, ~a, a << b % 70, a >> b % 70, a[b % 70], a.bit_length, a.gcd(b), a**(b % 5)]
    def products(a, b) = [a * b % PRIME, (a * b + 7) & 0xffff, (a * b + b) % 4_611_686_018_427_387_903]
    def rounding(x) = [x.fdiv(3), x.abs, x.zero?, x.positive?, x.to_f, x.floor, x.ceil, x.round, x.to_i]
    def roots(x) = [x.clamp(-1, 2.5), Math.sin(x), Math.atan2(x, 0.0), Math.hypot(x, 2), Math.sqrt(x), Math.log(x)]
    def extremes(a, b) = [[a, b].min, [a, b, 0].max, [a * 1.0, b].max, a.between?(0, b), (0...b).cover?(a)]

    def same_nan
      nan = 0.0 / 0
      other = nan
      [[nan] == [other], nan.equal?(other), [nan].include?(nan)]
    end

    def read(list, index) = [list[index], list.size, list.first, list.empty?]
    def write(list, index, value) = (list[index] = value; list[index] += value; list)
    def append(list, value) = list << value << value
    def swap(list, i, j) = (list[i], list[j] = list[j], list[i])
    def unpack(value) = (a, (b, c), d = value; [a, b, c, d])

    def kind(value)
      case value
      when nil, :a then :special
      when 1, "a" then :first
      when 2..5 then :few
      when Array, String then :sequence
      end
    end

    def letters(text)
      kept, counts = [], Hash.new { |hash, key| hash[key << "?"] = 0 }
      text.each_char do |letter|
        next if letter == " "

        counts[letter] += 1 if "ab".include?(letter)
        kept << letter << letter
        letter << "!"
      end
      [kept, counts.to_a, text[0] == text[-1], text[1], text[99]]
    end

    def texts(a, b) = ["#{a}", "<#{a}é#{b}>", a.to_s, a.to_i, a.start_with?(b), a.end_with?(b), a.between?(b, "z")]
    def digit?(letter) = ("0".."9") === letter
    def summary(list) = [list.dup, list.any?, list.count, list.max, list.min, list == nil, list.tap {}.then { [_1] }]

    def pairs(table)
      seen = []
      table.each do |key, value|
        next if key == :skip
        break if key == :stop
        return seen if key == :return

        table.delete(:b) if key == :delete
        table[:new] = 1 if key == :add
        seen << key << value
      end
      table.each_key { seen << _1 }.each_value { |a, b| seen << b }
      seen
    rescue RuntimeError
      [:refused, seen]
    end

    def literals = Array.new(2) { "a" << "b" } + [{ a: 1 }, {}, %w[x y], 2**70, 1e-320, 1r, ?c]

    def enumerate(items)
      [
        items.map { |x| x }, items.select { |x| x != 2 }, items.reject(&:nil?), items.count { |x| x == 1 },
        items.all? { |x| x }, items.any? { |x| x == 3 }, items.none? { |x| x == 9 }, items.find { |x| x == 2 },
        items.find_index { |x| x == 3 }, items.flat_map { |x| [x, [x]] }, items.filter_map { |x| x if x != 1 },
        items.each_with_index.map { |x, i| [i, x] }, items.each_with_object([]) { |x, all| all.unshift(x) },
        items.inject { |a, b| [a, b] }, items.map.with_index(1) { |x, i| [x, i] }, items.each { |x| break x }
      ]
    end

    def neighbours(items) = [items.each_cons(2).map { |a, b| [a, b] }, items.each_cons(2) { |a, b| break b if a == 2 }]
    def members(set, item) = [set.add?(item).nil?, (set << item).size, set.include?(item), set.to_a, set.delete(item)]
    def dice(random) = [rand, rand(6), rand(2**40), rand(0), random.rand, random.rand(6), random.rand(2**40)]
    def totals(items) = [items.sum { |x| x }, items.inject(0, &:+), items.min_by { |x| x }, items.max_by { |x| -x }]

    def counting(a, b)
      seen = []
      ends = [(a..b).each { |i| seen << i }, a.upto(b) { seen << _1 }, b.downto(a) { |i| seen << i }]
      ends << (a...b).step(2) { |i| seen << i } << b.step(a, -2) { |i| seen << i }
      ends << (a...b).reverse_each { seen << _1 }
      for i in a...b do seen << i end
      [seen, ends, i, b.times.map { |n| n }, Array.new(b) { |n| n }]
    end

    def changing(list)
      list.each { |x| list << x + 10 if x < 3 }
      list.reverse_each { |x| list.pop(2) if x == 12 }
      list.map! { |x| x * 2 }
    end

    def search(rows, wanted)
      visits = 0
      rows.each do |row|
        row.each do |item|
          visits += 1
          next if item.nil?
          break if item == :skip
          return [:found, visits] if item == wanted
        end
      end
      [:missing, visits]
    end

    def drain(source)
      taken = []
      count = 0
      result = loop do
        count += 1
        taken << source.next
        break :enough if count == 3
      end
      [result, taken, count]
    end

    def parse_all(texts)
      good = bad = 0
      texts.each do |text|
        good += 1
        good += Integer(text)
      rescue ArgumentError => error
        bad += 1
        next if error.message.include?("skip")
        return [:gave_up, $!.class] if bad > 2

        bad += 10 if text.empty?
      else
        good += 100
      end
      [good, bad, $!]
    end

    def wrapped(list)
      list.sum { |x| 10 / x }
    rescue ZeroDivisionError
      raise ArgumentError, <<~TEXT.strip
        a zero among #{list.size}
      TEXT
    end

    def tidy(list, log)
      list.each do |x|
        log << 10 / x
      ensure
        log << :done
      end
    end

    def matching(items)
      items.map do |item|
        case item
        in [x, y] then x + y
        in { stop: } then break stop
        in Integer => n if n > 1 then next -n
        else 0
        end
      end
    end

    def closures(count) = Array.new(count) { |i| square = i * i; -> { i + square } }.map(&:call)
    def counter = (count = 0; [-> { count += 1 }, -> { count }].map(&:call))
    def options(a, b = a * 2, *rest, c, scale: 1.5, name:) = [a, b, rest, c, a * scale, name]
    def call_options = [options(1, 2, name: :a), options(1, 2, 3, 4, 5, name: :b, scale: 2)]
    def wrong_arity = 2.times { options(1) }
    def each_pair_of(items) = items.each { |x| block_given? ? yield(x, [x, x]) : (return :none) }
    def must_yield = 2.times { yield }

    def use_pairs(items)
      total = 0
      stopped = each_pair_of(items) do |x, (y, z)|
        break :broke if x == 4
        return :returned if x == 5

        total += x + y + z
      end
      [stopped, total]
    end

    def dispatch(names, value) = names.map { |name| [send(name, value), value.public_send(:class)] }
    def lookup(table, key) = table.fetch(key) { |missing| missing ? [missing] : (return :none) }
    def endless(n) = endless(n + 1)
    def missing = 2.times.map { Later }
  end

  Pair = Struct.new(:left, :right)

  class Shape
    attr_accessor :size

    def initialize(size) = @size = size
    def area = @size * @size
    def grow(times) = times.times { @size += 1; (@log ||= []) << @size }
    def larger?(other) = secret > other.secret
    def secrets = [self].map(&:secret)
    def peek(other) = other.hidden
    def self.total(shapes) = shapes.sum { |shape| shape.area + shape.size }
    def each = [@size, @size].each { |side| yield side }
    def self.sides(shapes) = shapes.map { |shape| sum = 0; shape.each { |side| sum += side }; sum }
    def self.resize(shapes) = shapes.each { |shape| shape.size *= 2 }
    def self.make(count) = Array.new(count) { |i| new(i) }
    def self.spans(pairs) = pairs.sum { |pair| pair.right - pair.left }
    def self.flip(pairs) = pairs.each { |pair| pair.left, pair.right = pair.right, pair.left }

    protected

    def secret = @size

    private

    def hidden = 1
  end

  class Ring < Shape
    def initialize(size, hole = 1)
      @hole = hole
      super(size)
    end

    def area = super - @hole
  end
end
