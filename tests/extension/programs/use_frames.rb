require "frames"

def released
  3.times { GC.start }
  $released = 0
  yield
end

# A guard of an earlier case may go at any time, so each case runs in a process of its own.
%i[
  in_local in_numeric_local in_failed_arithmetic in_inlined_method in_receiver in_iterator in_block in_then
  in_rescued_part in_endless_loop
].each do |name|
  Process.wait(fork { p [name, released { catch(:done) { Frames.public_send(name, 3) } }] })
end
p released { Frames.in_closure(3).call }

host = Object.new
def host.configure(&block) = block.binding.local_variable_set(:count, 40)
p Frames.assigned_through(host)

def host.each(&block) = block.binding.local_variable_set(:count, 40)
begin
  p Frames.iterated(host) == 40
rescue NotImplementedError => error
  p error.message.include?("no Binding")
end

p Frames.by_name(:local_variables, ""), Frames.by_name(:last_match, "a1"), Frames.by_name(:block_given?, "") {}
p Frames.by_name(:binding, "")[1].local_variable_get(:total), Frames.by_prefix("of")
p Frames.literal_after_plus
