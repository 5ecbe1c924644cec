# The events that need no traced instructions.
def show(*events, **options, &)
  trace = TracePoint.new(*events) { |tp| p [tp.event, tp.lineno, tp.method_id, tp.defined_class, yield_self { tp.self.class }] }
  trace.enable(**options, &)
end

opened = []
TracePoint.new(:class) { opened << it.self }.enable { eval("class Shelf; end", TOPLEVEL_BINDING) }
p opened

show(:class, :end) do
  class Shelf
    module Labels
    end
    def take(index) = [].fetch(index)
    def refuse = raise(KeyError, "no")
  end
end

show(:raise) do
  Shelf.new.take(1) rescue nil
  Shelf.new.refuse rescue nil
  Shelf.new.absent rescue nil
end

TracePoint.new(:raise) { |tp| p tp.raised_exception, tp.binding.local_variable_get(:secret) }.enable do
  secret = 42
  raise IOError, "closed #{secret}"
rescue IOError
  p $!
end

begin
  TracePoint.new(:class) { raise "from the hook" }.enable { class Shelf; puts "not reached"; end }
rescue RuntimeError => error
  p error
end

TracePoint.new(:script_compiled) { p it.eval_script, it.instruction_sequence.path }.enable { eval("1 + 1", nil, "sum.rb") }
show(:thread_begin, :thread_end, target_thread: nil) { Thread.new { puts "inside" }.join }
show(:fiber_switch) do
  fiber = Fiber.new { Fiber.yield }
  fiber.resume
  fiber.resume
end
