# Runs in CRuby, in the extension's module, after the tables that `pyrope ext` writes.

# A copy of the source beside the extension is the truth: if it differs, the compiled code is stale.
def self.load_source(library)
  @path = File.join(File.dirname(File.expand_path(library)), FILE_NAME)
  @path = File.realpath(@path) if File.file?(@path)
  return warn "pyrope: #{@path} was loaded first, so it runs uncompiled" if $LOADED_FEATURES.include?(@path)

  if File.file?(@path) && File.binread(@path) != SOURCE
    warn "pyrope: #{@path} has changed since #{File.basename(library)} was built, so it runs uncompiled"
    return require @path
  end
  return require @path if measures_coverage? && File.file?(@path)

  program = RubyVM::InstructionSequence.compile(GUARDED_SOURCE.dup.force_encoding(Encoding::UTF_8), @path, @path)
  prepare_in_place(program)
  program.eval
  $LOADED_FEATURES << @path
end

def self.measures_coverage? = defined?(::Coverage.running?) && ::Coverage.running?

# Sets the constant that a guard tests.
def self.switch(name, is_on)
  quietly { const_set(name, is_on) } unless const_defined?(name, false) && const_get(name) == is_on
end

def self.reports? = !["", "0"].include?(ENV.fetch("PYROPE_STATS", ""))

def self.report(message)
  $stderr.puts "pyrope: #{message}" if reports?
end

# For what the extension defines: the source has given its warnings already, and the application's hooks are not told.
def self.quietly
  was_quiet, ::Thread.current[:pyrope_is_quiet] = ::Thread.current[:pyrope_is_quiet], true
  hush(1)
  yield
ensure
  hush(-1)
  ::Thread.current[:pyrope_is_quiet] = was_quiet
end
