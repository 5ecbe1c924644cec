# Work that is done with hardly any stack left either succeeds or raises, and damages nothing.
def at_bottom(&)
  at_bottom(&)
rescue SystemStackError
  yield
end

def in_fiber(&) = Fiber.new(&).resume

large = 7**200_000
other = 3**150_000
p(in_fiber { at_bottom { [(large * other).bit_length, (large / other).bit_length, large.gcd(other + 2)] } })

# Each of these is first used here.
p(in_fiber { at_bottom { [Time.at(0).utc.strftime("%Y"), [1].pack("C"), 1r.to_s, [1].each.size, eval("[[1 + 1]]")] } })

# Its frame has room for all the arguments, which are never reached.
eval "def wide(n) = wide(n) + format(#{"n, " * 70_000}n)"
begin
  in_fiber { wide(1) }
rescue SystemStackError => error
  p error.class
end
