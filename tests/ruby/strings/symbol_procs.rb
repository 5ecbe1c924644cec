# Symbol#to_proc does not keep every Symbol alive.
before = Symbol.all_symbols.size
30_000.times { |number| "passing_#{number}".to_sym.to_proc }
GC.start
p Symbol.all_symbols.size - before < 15_000, :size.to_proc.equal?(:size.to_proc), :size.to_proc.call("abc")
