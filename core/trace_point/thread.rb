# autoload: Thread

class Thread
  def set_trace_func(function) = TraceFunctions.set(function, self, self)
  def add_trace_func(function) = TraceFunctions.add(function, self, self)
end
