# Hooks are turned on under frames that are running native code, with methods and blocks inlined into them.
def square(n) = n * n

def checked(n)
  raise ArgumentError, "negative" if n < 0

  n
end

def sum_of_squares(count, trace, from)
  total = 0
  count.times do |i|
    trace.enable if i == from
    total += square(i)
  end
  total
end

def parsed(texts)
  texts.sum do |text|
    checked(Integer(text, 10))
  rescue ArgumentError
    0
  end
end

seen = []
trace = TracePoint.new(:line, :call, :return, :b_return) { |tp| seen << [tp.event, tp.lineno, tp.method_id] if tp.path == __FILE__ }
2.times do
  total = sum_of_squares(200_000, trace, 199_998)
  trace.disable
  p total, seen
  seen.clear
end

calls = 0
TracePoint.new(:call) { calls += 1 }.enable(target: method(:square)) { sum_of_squares(5000, nil, -1) }
p calls

calls = Hash.new(0)
TracePoint.new(:c_call) { |tp| calls[tp.method_id] += 1 }.enable { square(3) + square(4) }
p calls

raises = Hash.new(0)
TracePoint.new(:raise) { |tp| raises[[tp.lineno, tp.method_id, tp.defined_class]] += 1 if tp.raised_exception.message == "negative" }.enable do
  p parsed(Array.new(30_000) { |i| i % 1000 == 0 ? "-1" : i % 777 == 0 ? "x" : "2" })
end
p raises

TracePoint.new(:class, :end) { |tp| p [tp.event, tp.lineno] }.enable do
  class Table
    i = 0
    i += 1 while i < 300_000
  end
end

def fail_at(limit, index, trace)
  return index if index < limit

  trace.enable
  raise IOError
end

def climb(limit, trace)
  index = 0
  index += 1 while fail_at(limit, index, trace)
end

trace = TracePoint.new(:return) { |tp| p tp.method_id if tp.path == __FILE__ }
begin
  climb(100_000, trace)
rescue IOError
  trace.disable
end
