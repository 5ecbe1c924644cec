%w[benchmark csv erb etc fileutils forwardable logger monitor open3 optparse ostruct pp rbconfig tempfile timeout].each { require it }

options = {}
parser = OptionParser.new("Usage: tool") { |it| it.on("-n", "--count N", Integer, "How many") }
p parser.parse(%w[--cou 3 rest], into: options), options
puts parser.help, ERB.new("<% 2.times do |i| -%>\n<%= ERB::Util.h(\"<\#{i}>\") %>\n<% end -%>", trim_mode: "-").result
p CSV.parse("a,b\n1,\"x,\"\"y\"\n", headers: true).map(&:to_h), [1, nil, "a b,"].to_csv
pp Array.new(3) { |index| OpenStruct.new(name: "x" * 30, index:) }
Logger.new($stdout, formatter: ->(level, _, _, message) { "#{level} #{message}\n" }).info("logged")
Tempfile.create { |file| p file.write("abc"), FileUtils.identical?(file.tap(&:flush).path, file.path) }
p Monitor.new.then { |lock| lock.synchronize { lock.synchronize { lock.mon_owned? } } }
p Open3.capture2("/bin/cat", stdin_data: "piped").first, (Timeout.timeout(0.01) { sleep } rescue $!)
p Benchmark.realtime { 1 }.class, Etc.nprocessors > 0, RbConfig::CONFIG["host_os"][/linux/]
p Gem::Version.new("1.10") > Gem::Version.new("1.9"), Gem::Requirement.new("~> 1.2").satisfied_by?(Gem::Version.new("1.9"))
