# Inlined frames show in backtraces, know their method's name, and give way to other threads.
class Bag
  include Enumerable

  def each
    return enum_for(__method__) unless block_given?

    3.times { yield it }
  end

  def called = __callee__
  alias renamed called
end

def inner(n) = n == 150 ? caller_locations(0).map { |frame| [frame.lineno, frame.label] } : nil
def middle(n) = [n].each { |each| (found = inner(each)) and return found }
def divide(n) = 100 / (199 - n)

bag = Bag.new
p (1..200).sum { bag.sum + bag.each.next }
p (1..200).flat_map { [bag.called, bag.renamed, bag.send(%w[renamed called][it % 2])] }.tally
200.times { |n| (found = middle(n)).size > 1 and p found }
begin
  200.times { |n| divide(n) }
rescue ZeroDivisionError => e
  p e.backtrace_locations.map { |frame| [frame.lineno, frame.label] }
end

stopped = false
spinner = Thread.new do
  turns = 0
  turns += 1 until stopped
  :stopped
end
Thread.pass
stopped = true
p spinner.value
