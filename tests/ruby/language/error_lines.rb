# The line that a backtrace gives for an expression that spans several.
def line_of
  yield
rescue StandardError => error
  p error.backtrace_locations.find { it.label.include?("block") }.lineno
end
broken = Object.new
def broken.to_s = raise
def broken.===(_) = raise

line_of do
  1
    .succ
    .missing(
      1
    )
end
line_of do
  1 +
    nil
end
line_of do
  nil
    .count +=
    1
end
line_of do
  "one
   #{broken}"
end
line_of do
  case 1
  when 2,
       broken then 3
  end
end
line_of do
  raise "first"
rescue TypeError,
       1
  2
end
