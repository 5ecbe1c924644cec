# Draws the Mandelbrot set. The floats stay in registers, and the blocks become loops.
SHADES = " .:-=+*#%".chars
LIMIT = 20_000

def escape_time(real, imaginary)
  x = y = 0.0
  LIMIT.times do |step|
    return step if x * x + y * y > 4.0

    x, y = x * x - y * y + real, 2.0 * x * y + imaginary
  end
  nil
end

(-12..12).each do |row|
  line = (-52..18).map do |column|
    steps = escape_time(column / 26.0, row / 10.5)
    steps ? SHADES[[steps / 2, SHADES.size - 1].min] : "@"
  end
  puts line.join.rstrip
end
