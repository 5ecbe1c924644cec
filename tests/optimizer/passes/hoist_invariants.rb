class Counter
  def initialize = @step = 3

  def subject(n)
    begin
      n -= @step
    end while n > 0
    n
  end
end

100.times { |n| Counter.new.subject(n) }
