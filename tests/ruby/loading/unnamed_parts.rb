# Reflection and errors see the whole core, though a binary of this program holds only what it names.
p Object.constants.map(&:to_s) & %w[Marshal Ractor Set TracePoint] == [] ? :missing : :listed
p %w[to_set pack unpack].map { [].respond_to?(it.to_sym) }
p [].methods.include?(:to_set), Enumerable.instance_methods.include?(:lazy)
p IO.dup.constants.sort == IO.constants.sort, Enumerator.clone.constants.sort == Enumerator.constants.sort
p (Object.constants - Object.dup.constants).empty?
p File.basename(__FILE__), File.directory?(__dir__), defined?(GC)

[
  -> { nil.missing }, -> { Missing }, -> { Integer("\xFF") }, -> { 1 / 0 }, -> { [].first(-1) }, -> { "a".freeze << "b" },
  -> { {}.fetch(2**70) }, -> { File.read("/missing") }, -> { "é".encode("US-ASCII") }, -> { 1 + nil }, -> { throw :up },
  -> { {a: 1} => {b:} }, -> { Time.at(0).utc.strftime(1) }, -> { [].each.next }, -> { format("%z") }
].each do |failing|
  failing.call
rescue => error
  puts "#{error.class}: #{error.message}"
end

p (-8)**0.5r, 2**-2, "a1b".split(/\d/), "a.c".match?("a\\.c"), "é".encode("EUC-JP").bytes
p Thread.new { Fiber.new { 1 }.resume }.value, `echo child`, $?.signaled?
