# A hook for `raise` reads the variables of a hot method, in which a core method raised.
def parse(text, fallback)
  { "1" => 1 }.fetch(text)
rescue KeyError
  fallback
end

def total(texts) = texts.each_with_index.sum { |text, index| parse(text, index) }

texts = Array.new(20_000) { |i| i % 9000 == 8999 ? "x#{i}" : "1" }
p total(texts)
TracePoint.new(:raise) do |tp|
  frame = tp.binding
  p frame.local_variables.to_h { [it, frame.local_variable_get(it)] } if frame.local_variable_defined?(:fallback)
end.enable { p total(texts) }
