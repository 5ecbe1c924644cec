module Kernel
  def set_trace_func(function) = TraceFunctions.set(function, nil, self)
  module_function :set_trace_func
end
