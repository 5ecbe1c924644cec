# Calls whose targets the analysis only guesses at, and methods of which only a part is inlined.

class Machine
  HANDLERS = %w[add sub bit].map { :"op_#{it}" } + %i[other missing op_hidden]

  def op_add(a, b) = a + b
  def op_sub(a, b) = a - b
  def op_bit(a, b) = a[b % 4]
  def op_none = :wrong_count
  def other(a, b) = "#{a}/#{b}"
  def method_missing(name, *) = name == :missing ? 0.5 : super
  def respond_to_missing?(*) = false

  def run(count) = Array.new(count) { send(HANDLERS[it % HANDLERS.size], it, 3) }
  def by_text(name, a) = send("op_#{name}", a, a)

  def publicly(index)
    public_send(HANDLERS[index], 7, 2)
  rescue NoMethodError => e
    e.name
  end

  private

  def op_hidden(a, b) = [a, b]
end

machine = Machine.new
p machine.run(14)
p Array.new(7) { machine.publicly(it % 6) }
p [[:add, 1], [:add, 1.5], [:add, "x"], [:sub, 2**70], [:none, 1]].map { machine.by_text(*it) rescue $!.class }
Machine.class_eval { def op_add(a, b) = a * b }
p machine.run(7)

def evens(limit)
  return enum_for(:evens, limit) unless block_given?

  number = 0
  yield number while (number += 2) <= limit
  :done
end

numbers = evens(6)
p Array.new(4) { numbers.next rescue $!.result }

class Journal
  attr_accessor :entries

  def note(value)
    return unless @entries

    @entries << value
    @entries.shift while @entries.size > 3
    @entries.sum { it * value }
  end

  def table
    @table ||= (1..4).each_with_object({}) { |key, squares| squares[key] = key * key }
  end

  def forget = remove_instance_variable(:@table)
end

journal = Journal.new
p(Array.new(12) do |turn|
  journal.entries = { 3 => [], 8 => false, 10 => [0.5] }.fetch(turn, journal.entries)
  journal.forget if turn == 6
  [journal.note(turn), journal.table[turn % 5]]
end)

def scaled(cells, factor)
  index = -1
  cells[index] = factor * cells[index] - 1 while (index += 1) < cells.size
  cells
end

p scaled(Marshal.load(Marshal.dump([1, 2.5, Rational(2, 3), 2**70, Complex(1, 2)])), 3)
p((scaled(Marshal.load(Marshal.dump([1, nil])), 3) rescue $!.message))
p [Rational(1, 3) + Rational(1, 2**70), Rational(1, 6) + Rational(1, 10), Rational(2**70, 3) - Rational(1, 3)]

def decode(opcode)
  case opcode
  when 0, 1, 2 then :load
  when 3, 4 then :store
  when 5, 6, 7, 8 then :jump
  else :illegal
  end
end

four = Object.new
def four.==(other) = other == 4
OPCODES = [0, 4, 8, 9, -1, 2.0, 2.5, nil, "3", 2**70, 6r, 1, four].freeze
p Object.const_get(:OPCODES).map { decode(it) }
