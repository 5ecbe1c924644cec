# frozen_string_literal: true
# Each method spins, since only one that loops is entered from CRuby.
module Crossing
  Point = Struct.new(:x, :y) do
    def length = Math.sqrt(x * x + y * y)
  end

  WORD = /\w+/
  NAMES = %w[zero one two].freeze
  TABLE = [1, 2, 3]
  MEMO = {}
  SCALE = Integer(ENV.fetch("UNSET_SCALE", "7"))

  class << self
    attr_reader :calls

    def spin = 20.times { }
    def same(value) = spin && value
    def halves(list) = list.map { |number| number / 2 }
    def name_of(index) = spin && NAMES[index]
    def table_sum = spin && TABLE.sum * SCALE
    def words(text) = spin && text.scan(WORD)
    def fibonacci(n) = spin && (MEMO[n] ||= n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2))
    def count = spin && @calls = (@calls || 0) + 1
    def fresh = spin && [2**80, -2**80, -0.0, 1e300, :é, "\xff".b, 1..2, (1.5...), 1/3r, { [1] => nil }, Point.new(3, 4)]
    def procedure = spin && -> { 1 }
    def describe(value) = spin && "<#{value}>"
    def kind(value) = spin && (Array === value ? :array : :other)
    def rest(first, second = first * 2, *others, key: 0, **more) = spin && [first, second, others, key, more]

    def cycle
      spin
      list = []
      list << list << { self: list }
    end

    def change(text, list, table, point)
      spin
      text << "é"
      list.reverse!.push(text, table)
      table.delete(:a)
      table[:b] += 1
      table[list.size] = point.length
      point.x = list
      list.freeze
    end

    def push_twice(first, second)
      spin
      first << 1
      second << first.size
    end

    def fail_late(list)
      list << :once
      spin
      raise ArgumentError, "too long: #{list.inspect}" if list.size > 1
    end

    def double_values(table) = spin && table.transform_values! { |value| value * 2 }
  end

  class Account
    attr_reader :balance, :owner, :log

    def initialize(owner)
      @owner = owner
      @balance = 0
    end

    def deposit(amount)
      Crossing.spin
      @balance += amount
      (@log ||= []) << amount
      self
    end

    def twin = Crossing.spin && Account.new(@owner).deposit(@balance)
  end
end
