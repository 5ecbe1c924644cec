require "pathname"

p ["-0x0", "-0x0o", "-0x0_1", "-0x0.0o", "-0x1o", "-0x0p1"].map(&:to_f)

[["/a", "\xC3"], ["\xC3/b", "c"], ["\xC3/b", ".."], ["\xC3", "/a"]].each do |base, rest|
  p Pathname.new(base).join(rest).to_s
rescue ArgumentError => error
  puts error.message
end

IO.pipe do |reader, writer|
  writer.write("\xF0\x9Fab")
  writer.close
  reader.set_encoding("UTF-8", universal_newline: true)
  p reader.gets(1), reader.read
end
