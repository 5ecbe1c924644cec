# Writes a zone with one leap second, as not every system has right/UTC.
require "tmpdir"

Dir.mktmpdir do |folder|
  header = ["TZif", 0, 0, 1, 0, 1, 4].pack("a20N6")
  File.binwrite(path = File.join(folder, "zone"), header + [0, 0, 0, "UTC", 78_796_800, 1].pack("NCCa4NN"))
  ENV["TZ"] = path

  leap = Time.utc(1972, 6, 30, 23, 59, 60)
  p leap, leap.to_i, leap + 1, leap.getlocal("+09:00"), Marshal.load(Marshal.dump(leap))
  p Time.local(2000, 1, 1).to_i, Time.new(2000, 1, 1, in: "+01:00").to_i, Time.at(946_684_800)

  ENV["TZ"] = "UTC"
  p Time.utc(2000, 1, 1).to_i
end
