# Exceptions and jumps that come out of calls in hot loops, and that native code catches itself.
class Refused < StandardError; end

LOG = []

def check(number)
  raise Refused, "no #{number}" if number % 3 == 0
  raise ArgumentError if number % 7 == 0
  throw :skip, -number if number % 11 == 0

  number * 0.5
end

def guarded(number)
  depth = number % 4
  check(number)
ensure
  LOG << [depth, $!.class] if number < 12
end

def tally(limit)
  sum = 0.0
  refused = wrong = thrown = ensured = 0
  limit.times do |number|
    pair = [number, number + 1]
    outcome = catch(:skip) do
      sum += guarded(number)
      nil
    rescue Refused => error
      refused += error.message.size + pair[1]
      nil
    rescue ArgumentError
      wrong += 1 if $!.is_a?(ArgumentError)
      nil
    ensure
      ensured += 1
    end
    thrown += outcome if outcome
  end
  [sum, refused, wrong, thrown, ensured, $!]
end
p tally(3000), LOG

def retried(limit)
  attempts = index = 0
  while index < limit
    tries = 0
    begin
      attempts += 1
      raise IOError if (tries += 1) < index % 3
    rescue IOError
      retry
    end
    index += 1
  end
  attempts
end
p retried(3000)

# Too polymorphic to inline, so its block is a Proc that jumps through real frames.
WALKERS = Array.new(20) do |extra|
  Class.new do
    define_method(:extra) { extra }
    def each(limit)
      limit.times { yield it + extra }
      :finished
    ensure
      LOG[0] = limit
    end
  end.new
end

def first_over(walker, least)
  walker.each(30) { |value| return value if value > least }
  -1
end

def broken_at(walker, least)
  seen = 0
  found = walker.each(30) do |value|
    [1, 2].each { seen += it }
    break [value, seen] if value > least
  ensure
    seen += 100
  end
  [found, seen]
end

def nested(walker, least)
  [0, 1].each do |offset|
    walker.each(5) { |value| [value].each { return [offset, it] if it + offset > least } }
  end
  nil
end

p (0...2000).sum { first_over(WALKERS[it % 20], it % 60) }
p (0...2000).map { broken_at(WALKERS[it % 20], it % 60) }.tally.size, broken_at(WALKERS[3], 5), broken_at(WALKERS[3], 99)
p (0...2000).filter_map { nested(WALKERS[it % 20], it % 25) }.flatten.sum

# The same block as a lambda, as a Proc, and as a Proc whose frame has gone.
def leaver = proc { |value| value > 0 ? (return value) : (break value) }
def lambda_of(&) = Class.new { define_method(:call, &) }.new
def as_method = lambda_of { |value| value > 0 ? (return value) : (break value) }
orphan, strict = leaver, as_method
reasons = Hash.new(0)
1000.times do |index|
  reasons[strict.call(index % 2)] += 1
  orphan.call(index % 2)
rescue LocalJumpError => error
  reasons[error.reason] += 1
end
p reasons

# A `break` and an exception meet at one `ensure`, so the jump has to be allocated.
def mixed(number)
  [1, 2, 3].each do |step|
    begin
      check(number + step)
      break step if number.even?
    ensure
      LOG[1] = step
    end
  end
rescue Refused, ArgumentError, UncaughtThrowError => error
  error.class.name.size
end
p (1..3000).map { mixed(it) }.tally

# A method is redefined while the exception is being made.
class Trap < StandardError
  def initialize(number)
    super()
    Object.define_method(:weight) { 1000 } if number == 1500
  end
end

def weight = 1
def trip(number) = number % 5 == 0 ? raise(Trap.new(number)) : number
total = 0
2000.times do |number|
  trip(number)
rescue Trap
  total += weight
end
p total

def cause_of(number)
  Integer("x#{number}")
rescue ArgumentError
  begin
    raise Refused
  rescue Refused => error
    [error.cause.class, error.backtrace_locations[0].lineno, error.backtrace_locations[0].label]
  end
end
p Array.new(500) { cause_of(it) }.uniq
