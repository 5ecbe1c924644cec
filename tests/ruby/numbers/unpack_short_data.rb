# Only the Array that `unpack` returns has nil for a number that the data is too short for.
data = "\x01\x00".b
values = []
data.unpack("vvvga2") { values << it }
p values, data.unpack("vvv"), "a".unpack1("Na"), "".unpack1("N")

# The block has had the earlier fields by the time a later directive fails.
begin
  data.unpack("Cy") { p it }
rescue ArgumentError => error
  puts error.message
end
