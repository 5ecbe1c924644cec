# A shrunk random program. A core method gets native code between two watches, and later falls back on the VM.

$VERBOSE = nil
$total = 0

# The compiler cannot tell what this returns.
def hidden(value) = Odd.class_variable_set(:@@hidden, value)

class Odd
  def coerce(other) = [other, 5]
  def +(other) = 77
  def <=>(other) = 5 <=> other
  def inspect = "odd"
  alias to_s inspect
end

Pair = Struct.new(:left, :right)
Spot = Data.define(:row, :weight)

def report(number, round)
  puts "#{number} #{round} #{yield.inspect}"
rescue StandardError => error
  lines = error.backtrace_locations.map(&:lineno).uniq
  # CRuby's `[a, b].max` compares the other way round from its Array#max.
  message = error.message.start_with?("comparison") ? "comparison failed" : error.message.gsub(/0x\h+/, "")
  puts "#{number} #{round} #{error.class}: #{message} #{lines}"
end

def play(number, subject)
  $total = 0
  1.upto(12) do |round|
    report(number, round) { [hidden(subject).step, hidden(subject).instance_variable_get(:@saved)&.call] }
  end
  names = subject.instance_variables - %i[@saved @extra]
  report(number, :end) { [names.map { subject.instance_variable_get(_1) }, $total] }
end

# For a case that changes the core classes.
def play_apart(...)
  $stdout.flush
  Process.wait(fork { play(...) })
  abort "the child failed: #{$?}" unless $?.success?
end

class Case18
  LIMIT = 7
  SCALE = 1.5

  class Point
    attr_accessor :size, :mass
    def initialize(size, mass) = (@size = size; @mass = mass)
    def area = @size + 1
    def inspect = "(#{@size.inspect} #{@mass.inspect})"
  end

  class Wide < Point
    def area = super * 2
  end

  def initialize
    @round = 0
    @count = 1
    @points = [Point.new(1, 0.5), Wide.new(2, 1.5)]
  end

  def poke(value)
    if @round == 9
      @points[0].size = (-(2**62))
    end
    value
  end

  def step
    a = (@round += 1) == 9 ? hidden(5e-324) : @round; x = @round * 0.75
    b = @count; c = 2; y = 0.5
    c += @points[0].area + @points[0].size; @points[0].mass += 1; n364 = Fiber.new { a = (-(2**63)) if @round == 9; poke(0); Fiber.yield }; n364.resume; poke(0); c += @points[0].area + @points[0].size; @points[0].mass += 1
    [a, b, c, x, y,
    ]
  end
end
play(18, Case18.new)

class Case19
  LIMIT = 7
  SCALE = 1.5

  def initialize
    @round = 0
    @count = 1
  end

  def poke(value)
    if @round == 9
      nil
    end
    value
  end

  def step
    a = (@round += 1) == 9 ? hidden(5e-324) : @round; x = @round * 0.75
    b = @count; c = 2; y = 0.5
    nil; a = c + poke(b) + (Array.new(3) { |b| b }.index(0.divmod(4)[1].to_i) || -1); nil
    [a, b, c, x, y,
    ]
  end
end
play(19, Case19.new)

class Case20
  LIMIT = 7
  SCALE = 1.5

  class Point
    attr_accessor :size, :mass
    def initialize(size, mass) = (@size = size; @mass = mass)
    def area = @size + 1
    def inspect = "(#{@size.inspect} #{@mass.inspect})"
  end

  class Wide < Point
    def area = super * 2
  end

  def initialize
    @round = 0
    @count = 1
    @ints = [3, 1, 4, 1]
    @points = [Point.new(1, 0.5), Wide.new(2, 1.5)]
  end

  def poke(value)
    if @round == 8
      @ints.define_singleton_method(:[]) { |_| 9 }
    end
    value
  end

  def helper(a, x)
    b = 1; c = 2; y = 0.5; list = [a, 2]; point = @points[0]; pair = Pair.new(1, 2); text = +""
    a = (Float::NAN) if @round == 9
    a + b
  end

  def step = work((@round += 1) == 8 ? (-0.0) : @round, @round * 0.75)

  def work(a, x)
    b = @count; c = 2; y = 0.5
    list = [a, 2, 3]
    point = Point.new(a, x)
    pair = Pair.new(a, 2)
    text = +""
    @ints[(LIMIT / -2) % 4] = (100 / c rescue point.size) % 1009; 3.times { |b| poke(b); 3.downto(1) { |c| b = (nil) if @round == 8; poke(0) } }; point = Point.new(helper((100 / b rescue -3), poke(x)), y)
    [a, b, c, x, y,
     list,
     point,
     pair.to_a,
     text,
    ]
  end
end
play(20, Case20.new)

class Case24
  LIMIT = 7
  SCALE = 1.5

  class Point
    attr_accessor :size, :mass
    def initialize(size, mass) = (@size = size; @mass = mass)
    def area = @size + 1
    def inspect = "(#{@size.inspect} #{@mass.inspect})"
  end

  class Wide < Point
    def area = super * 2
  end

  def initialize
    @round = 0
    @count = 1
    @ratio = 0.25
    @points = [Point.new(1, 0.5), Wide.new(2, 1.5)]
  end

  def poke(value)
    if @round == 8
      @points[1].mass = hidden(Float::NAN)
    end
    value
  end

  def step
    a = (@round += 1) == 8 ? hidden(0) : @round; x = @round * 0.75
    b = @count; c = 2; y = 0.5
    y += @points[1].mass; 3.times { |b| poke(b); (n517 = [b, b].each_with_index; x += @ratio; n517.map { |b, c| binding.local_variable_get(hidden(:c)) }).each { |b| (a = (5e-324) if @round == 9); c -= (c * 6_364_136_223_846_793_005 & 0xffff_ffff_ffff_ffff) } }; y += @points[1].mass
    [a, b, c, x, y,
    ]
  end
end
play(24, Case24.new)
