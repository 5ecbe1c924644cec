# The events of traced instructions.
def show(*events, **options, &)
  seen = []
  TracePoint.new(*events) do |tp|
    seen << [tp.event, tp.lineno, tp.method_id, *(tp.return_value.inspect if tp.event.end_with?("return"))].join(" ")
  end.enable(**options, &)
  puts seen.join(", ")
end

class Till
  attr_reader :total

  def initialize = @total = 0

  def add(amount, fee = default_fee)
    @total +=
      amount + fee
    return :large if @total > 10

    :small
  end
  alias deposit add

  def default_fee = 1

  def count_down(n)
    while n > 0
      n -= 1
      next if n == 1
    end
    case n
    when 0 then :zero
    when 1, 2, 3 then :few
    end
  end

  def refuse = raise(IOError)

  define_method(:twice) do |amount|
    amount * 2
  end
end

till = Till.new
till.count_down(3) # linked before it is traced
show(:line, :call, :return) { till.add(1); till.deposit(20, 0) }
show(:line) { till.count_down(3) }
show(:call, :return, :b_call, :b_return) { till.twice(4) }
show(:b_call, :b_return) { [1, 2].map { break it } }
show(:c_call, :c_return) { till.total + [1].size }
show(:return, :rescue) do
  till.refuse
rescue IOError
  nil
end

puts "targets"
show(:line, :call, target: till.method(:add)) { till.add(1) }
show(:line, target: Till.instance_method(:count_down), target_line: 28) { till.count_down(2) }
show(:call) { Thread.new { till.default_fee }.join }

puts "readers"
TracePoint.new(:call) { p it.callee_id, it.parameters, it.binding.local_variable_get(:amount), it.defined_class }.enable { till.deposit(7, 0) }
TracePoint.new(:call) { it.binding.local_variable_set(:amount, 50) }.enable { p till.twice(1) }
trace = TracePoint.new(:line) {}
p((trace.lineno rescue $!), trace, trace.enable, trace.disable)

puts "a hook is not traced, unless it allows that"
calls = []
TracePoint.new(:call) do |tp|
  calls << tp.method_id
  next unless tp.method_id == :twice

  till.add(0, 0)
  TracePoint.allow_reentry { till.default_fee }
end.enable { till.twice(1) }
p calls

seen = []
set_trace_func(proc { |event, _file, line, name, _binding, owner| seen << [event, line, name, owner] })
till.default_fee
set_trace_func(nil)
p seen
