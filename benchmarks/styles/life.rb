# Conway's Life on a sparse, unbounded board.
Cell = Struct.new(:x, :y) do
  OFFSETS = [-1, 0, 1].product([-1, 0, 1]) - [[0, 0]]

  def neighbours = OFFSETS.map { |dx, dy| Cell.new(x + dx, y + dy) }
end

def advance(alive)
  counts = Hash.new(0)
  alive.each { |cell| cell.neighbours.each { |neighbour| counts[neighbour] += 1 } }
  counts.filter_map { |cell, count| cell if count == 3 || (count == 2 && alive.include?(cell)) }.to_set
end

board = [[1, 0], [2, 0], [0, 1], [1, 1], [1, 2]].to_set { |x, y| Cell.new(x, y) }
900.times do |generation|
  board = advance(board)
  puts "#{generation}: #{board.size} cells, x in #{board.map(&:x).minmax}" if (generation % 150).zero?
end
