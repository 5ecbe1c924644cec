class Counter
  def initialize = (@count, @weight = 0, 0.5)

  def subject(options, seen)
    @count += options[:step]
    seen[0] = @weight * 2.0
    seen[1] = true
    nil
  end
end

counter = Counter.new
100.times { counter.subject({ step: 2 }, [0.0, false]) }
