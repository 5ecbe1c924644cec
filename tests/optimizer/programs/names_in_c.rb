# Variables that are named like the emitted C's own, or like macros, and text that means something in C.
M_PI = 2
def static(data0, sites, frame, live, script) = [data0, sites, frame, live, script].sum { |static| static * M_PI }

def caller_of(outcome, caller, links)
  out = ok = self_ = argv = 0
  outcome.times { |next_out| out, ok, self_, argv = ok + next_out, out + caller, links, "*/ ??/ \\\0\n".size }
  [out, ok, self_, argv, :"*/", "#{out}??)".unpack1("a*")]
end

p 100.times.map { |i| static(i, 1, 2, 3, 4) }.last, caller_of(20, 3, 4)
