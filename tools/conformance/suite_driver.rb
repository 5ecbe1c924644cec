# Runs test-unit files and reports each event at once, in the form that driver.rb has for specs.
#
#   suite_driver.rb HELPERS_LIB REPORT SKIPPED FILE...
#
# HELPERS_LIB is CRuby's tool/lib, which has a test/unit of its own, or else test-unit-ruby-core's lib.
SEPARATOR = "\n\x1e"
LEFT_OUT = /leak|signal|fork|spawn/
helpers, report_path, skipped, file = ARGV.slice!(0..)
$LOAD_PATH.unshift(helpers, *ENV.delete("SUITE_LOAD_PATH").split(":"))
$VERBOSE = true
Warning[:deprecated] = true

REPORT = File.open(report_path, "ab").tap { it.sync = true }
REPORTING_PID = Process.pid
def report(event, text = "") = (REPORT.write("#{event} ".b << text.b << SEPARATOR) if Process.pid == REPORTING_PID)

def record_failure(name, kind, message, backtrace)
  frames = (backtrace || []).grep_v(%r{/test/unit|core_assertions|envutil|suite_driver}).first(4)
  report("exception", [name, "#{kind}: #{message}", *frames].map(&:b).join("\n"))
end

report("load", file)
# Some files load these on their first lines, though few of their tests use them.
%w[continuation objspace].each do |feature|
  verbose, $VERBOSE = $VERBOSE, nil
  require feature
rescue LoadError
  $LOADED_FEATURES << "#{feature}.so" << "#{feature}.rb"
ensure
  $VERBOSE = verbose
end
# A file that sees this method calls it while it loads.
begin
  ObjectSpace.dump([]) if ObjectSpace.respond_to?(:dump)
rescue NotImplementedError
  ObjectSpace.singleton_class.undef_method(:dump)
end
require "test/unit"
require "core_assertions"

if Test::Unit::TestCase.respond_to?(:test_suites)
  # CRuby's own test/unit tells a runner of each result.
  Listener = Struct.new(:name, :options, :info_signal) do
    def record(*) = nil
    def puke(_, _, error) = record_failure(name, error.class, error.message, error.backtrace)
  end

  def tests = Test::Unit::TestCase.test_suites.flat_map { |suite| suite.test_methods.sort.map { suite.new(it) } }
  def name_of(test) = "#{test.class}##{test.__name__}"
  def run_alone(test) = test.run(Listener.new(name_of(test), {}))
else
  RubyVM = Module.new unless defined?(RubyVM) # one file looks there for YJIT as it loads
  require "test/unit/testresult"
  require "test/unit/worker-context"
  Test::Unit::TestCase.include(Test::Unit::CoreAssertions)

  def tests = Test::Unit::TestCase::DESCENDANTS.flat_map { it.suite.tests }
  def name_of(test) = test.name

  def run_alone(test)
    result = Test::Unit::TestResult.new
    suite = Test::Unit::TestSuite.new(test.class.name, test.class) << test
    suite.run(Test::Unit::WorkerContext.new(nil, nil, result)) {}
    (result.faults - result.notifications).each { record_failure(name_of(test), it.label, it.message, it.location) }
  end
end

finished = File.binread(skipped).split(SEPARATOR)
require file
tests.each do |test|
  name = name_of(test)
  next if finished.include?(name.b) || name.match?(LEFT_OUT) || !name.match?(ENV["SUITE_NAMES"])

  report("before", name)
  run_alone(test)
  report("after")
end
report("unload")
exit!(true)
