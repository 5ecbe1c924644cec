# Solves sudokus by constraint propagation and backtracking over bit masks.
class Sudoku
  ALL = 0b111_111_111
  UNITS = (0..8).flat_map do |i|
    [(0..8).map { |j| i * 9 + j }, (0..8).map { |j| j * 9 + i }, (0..8).map { |j| (i / 3 * 3 + j / 3) * 9 + i % 3 * 3 + j % 3 }]
  end
  PEERS = Array.new(81) { |cell| (UNITS.select { |unit| unit.include?(cell) }.flatten.uniq - [cell]).freeze }

  attr_reader :guesses

  def initialize(text)
    @cells = text.chars.map { |char| char == "." ? nil : char.to_i }
    @guesses = 0
  end

  def solve
    cell, options = most_constrained
    return true unless cell

    1.upto(9) do |digit|
      next if options[digit - 1].zero?

      @guesses += 1
      @cells[cell] = digit
      return true if solve
    end
    @cells[cell] = nil
    false
  end

  def to_s = @cells.join

  private

  def candidates(cell) = PEERS[cell].inject(ALL) { |mask, peer| (digit = @cells[peer]) ? mask & ~(1 << (digit - 1)) : mask }
  def most_constrained
    open = @cells.each_index.select { |cell| @cells[cell].nil? }
    open.map { |cell| [cell, candidates(cell)] }.min_by { |_, options| options.to_s(2).count("1") }
  end
end

%w[
  4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......
  52...6.........7.13...........4..8..6......5...........418.........3..2...87.....
  8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..
  ..53.....8......2..7..1.5..4....53...1..7...6..32...8..6.5....9..4....3......97..
].each do |puzzle|
  sudoku = Sudoku.new(puzzle)
  sudoku.solve
  puts "#{sudoku} #{sudoku.guesses}"
end
