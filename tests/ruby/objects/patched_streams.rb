# Files, folders and libraries do their own work without the methods that a program has patched.
require "stringio"
require "strscan"
require "tmpdir"
require "date"
folder = Dir.mktmpdir
file = "#{folder}/notes.txt"

CALLED = []
def watch(owner, *names)
  spies = names.map { |name| "def #{name}(...) = (CALLED << '#{owner}##{name}' if $watching; super)" }
  owner.prepend(Module.new { module_eval(spies.join("\n")) })
end
watch IO, :read, :write
watch Dir, :each, :each_child, :children, :close
watch Array, :each, :reverse_each, :to_h, :empty?, :size
watch Hash, :to_h
watch Range, :each, :===
watch Integer, :<=>
watch Kernel, :method
watch StringIO, :read

$watching = true
results = [
  File.write(file, "aé\n", mode: "wb"), File.read(file), File.binread(file, 1),
  File.open(file, "r:bom|utf-8") { it.gets("x", 2) },
  Dir.children(folder), Dir.empty?(folder), Dir.glob("**/*.{txt,md}", base: folder), File.fnmatch?("{a,b}", "b", 16),
  IO.pipe { |reader, writer| IO.select([reader], [writer])[1].length },
  StringIO.new("abc").read_nonblock(2), StringIO.new.tap { it.puts("a") }.string,
  StringScanner.new("ab").tap { it.scan(/(?<first>a)(?<second>b)/) }.then { [it.captures, it[:second]] },
  ENV.to_h.class, Date.new(2024, 2, 3).to_s, Time.utc(2024, 2, 3).to_i
]
$watching = false
p results, CALLED.uniq

Dir.singleton_class.prepend(Module.new { def open(...) = (puts "opened"; super) })
p Dir.entries(folder).sort
File.delete(file)
Dir.rmdir(folder)
