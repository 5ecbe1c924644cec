Warning[:experimental] = false

buffer = IO::Buffer.new(12)
p buffer.set_values(%i[U16 s32 F32], 0, [0xcafe, -2, 1.5]), buffer.get_values(%i[u16 s32 F32], 0)
puts buffer.hexdump

slice = buffer.slice(2, 4)
p slice.not!.get_string, buffer.get_value(:s32, 2), (buffer & IO::Buffer.for("\x0f")).get_string(0, 2)
buffer.free
begin
  slice.get_string
rescue IO::Buffer::InvalidatedError => error
  puts error.message
end

p(IO::Buffer.string(4) { |text| text.set_string("ab", 1) })
File.open(__FILE__) { |file| p IO::Buffer.map(file, 7, 0, IO::Buffer::READONLY).get_string }
