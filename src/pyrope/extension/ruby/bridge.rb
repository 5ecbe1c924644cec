# Loads the source, and switches its compiled methods on and off.
#
# This folder's files, but for the prelude, run in CRuby, in the extension's module, after the tables of tables.py.

# A side exit may be due to the replacement of one of Hash's methods, so the tables that it uses keep the originals.
def self.table(hash = {})
  class << hash
    alias [] []
    alias []= []=
    alias key? key?
  end
  hash
end

@scopes, @retired, @watched_names, @replaced = table, [], {}, table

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
  prepare(program)
  program.eval
  @has_loaded = true
  $LOADED_FEATURES << @path
end

def self.prepare(program)
  quietly { const_set(:LITERALS, ::Kernel.eval(HEADER + LITERALS_SOURCE, TOPLEVEL_BINDING, @path, -1)) }
  foundations = FOUNDATIONS.flat_map { |klass, name| [::Object.const_get(klass), name] }
  keep_literals(LITERALS, LITERALS[1], foundations)
  @watched_names = table([*LITERALS, *CALLBACKS, *foundations].grep(::Symbol).to_h { |name| [name, true] })
  @method_indexes = method_indexes(program)
  return if ENTRIES.empty?

  ENTRIES.each_index { |index| switch(:"RUNS#{index}", true) }
  can_listen? ? listen : stop("the core's classes are frozen")
  ::Kernel.at_exit { report_entries } if reports?
end

def self.keep_scope(index, scope) = (@scopes[index] = scope) && forget

def self.retire(index, is_forced = IS_FORCED)
  return if is_forced

  @retired[index] = true
  switch(:"RUNS#{index}", false)
end

def self.stop(reason)
  report("everything runs in CRuby, since #{reason}") unless @method_indexes.empty?
  ENTRIES.each_index { |index| retire(index, false) }
  @method_indexes.clear
  forget
end

# With no name, some module's ancestors have changed.
def self.notice(name = nil) = (forget if !name || @watched_names.key?(name))

def self.report_entries
  ENTRIES.each_with_index do |(method), index|
    state = @retired[index] ? "was handed back to CRuby after" : "ran compiled with"
    calls, exits, declined = accounts(index)
    rest = ", and #{declined} calls ran in CRuby" if declined > 0
    report("line #{METHODS[method][1]}, #{name_of(method)}: #{state} #{calls} calls back and #{exits} side exits#{rest}")
  end
  FOUNDATIONS.each { |klass, name| @replaced["#{klass}##{name}"] = true unless basic?(::Object.const_get(klass), name) }
  @replaced.each_key { |name| report("#{name} was not the method that compiled code expects") }
  @exit_counts.each { |place, count| report("#{place}: #{count} side exits") }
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
