# The core's own work must not call users' versions of the built-in classes' methods.
require "tmpdir"
FOLDER = Dir.mktmpdir
File.write("#{FOLDER}/helper.rb", "HELPER = :loaded\n#{"# filler\n" * 100}")
File.write("#{FOLDER}/lazy.rb", "LAZY = :autoloaded\n")
File.write("#{FOLDER}/broken.rb", "def broken(\n")
$LOAD_PATH.unshift(FOLDER)
$stderr = $stdout

CALLED = {}
KEPT = %i[== != === =~ <=> eql? hash inspect to_s to_str to_a to_ary to_h to_hash to_i to_int to_proc coerce default]
Hash.alias_method :note, :[]=
Hash.alias_method :noted, :keys
classes = [Array, String, Hash, Integer, Symbol]
replaced = classes.flat_map { |klass| [klass].product(klass.instance_methods(false) - KEPT) }
replaced += [Kernel].product(%i[loop format lambda proc tap then dup freeze frozen? is_a? class Integer Array String])
replaced.reject! { |_, name| name == :note || name == :noted }

at_exit do
  %w[helper lazy broken].each_of { |name| File.delete("#{FOLDER}/#{name}.rb") }
  Dir.rmdir(FOLDER)
  p called: CALLED.noted
end
at_exit { puts "handler" }

Array.alias_method :each_of, :each
$VERBOSE = nil
replaced.each_of do |owner, name|
  label = :"#{owner}##{name}"
  owner.define_method(name) { |*, **| CALLED.note(label, true) && :redefined }
end

p require("helper"), require("helper"), HELPER, load("#{FOLDER}/helper.rb")
autoload :LAZY, "lazy"
p LAZY
p eval("[123456789012345678901234567890, 0x8000000000000000, 4611686018427387904, 1.5, /a(?<b>.)/, :\"a\#{1}\"]")
begin
  require "broken"
rescue SyntaxError
  puts "SyntaxError"
end
begin
  raise "first\nsecond"
rescue => error
  error.set_backtrace(["here:1", "there:2"])
  puts error.full_message(highlight: false)
end
p(/-(b)/ =~ "a-b", $1)
p [1].pop
