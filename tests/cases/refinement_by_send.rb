loud = Module.new { send(:refine, Integer) { def +(_other) = 42 } }
send(:using, loud)

def next_of(number) = number + 1
p Array.new(3) { next_of(it) }
