# A loop that raises and rescues: validation that rejects a third of its rows.
class Invalid < StandardError; end

def check(row)
  raise Invalid, "row #{row} is out of range" if row % 3 == 0
  raise ArgumentError if row % 7 == 0

  row * 2
end

def import(row)
  check(row)
ensure
  $seen += 1
end

$seen = 0
total = failures = 0
2_000_000.times do |row|
  total += import(row)
rescue Invalid => error
  failures += error.message.size
rescue ArgumentError
  failures += 1
end
p [total, failures, $seen]
