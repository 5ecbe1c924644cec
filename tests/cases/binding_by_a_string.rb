def inspect_locals(command, number)
  doubled = number * 2
  send(command).local_variable_get(:doubled)
end

p 1000.times.sum { inspect_locals(%w[binding].first, it) }
