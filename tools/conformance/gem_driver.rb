# Runs a gem's minitest, test-unit or RSpec suite, and reports each event at once, in the form that runner.py reads.
#
#   gem_driver.rb PLAN GEM_LIB REPORT FINISHED
#
# PLAN has one entry to a line: `framework NAME`, `load_path DIR`, `file PATH`, `leave_out FIRST LAST PATH` or `only TEST`.
# Everything is in one module, so that a suite finds no name of ours at the top level.
module GemDriver
  SEPARATOR = "\n\x1e"
  plan_path, gem_lib, report_path, finished_path = ARGV.slice!(0..)
  PLAN = File.readlines(plan_path, chomp: true).map { it.split(" ", 2) }.group_by(&:first).transform_values { it.map(&:last) }
  PLAN.default = []
  ONLY = PLAN["only"].to_h { [it, true] }
  LEFT_OUT = PLAN["leave_out"].map { it.split(" ", 3) }.group_by(&:last)
  FINISHED = File.read(finished_path).split(SEPARATOR).to_h { [it, true] }
  REPORT = File.open(report_path, "ab").tap { it.sync = true }
  REPORTING_PID = Process.pid
  ERRORS = STDERR.dup
  ENV.delete("PYROPE_STATS") # tests compare what their child processes print
  $LOAD_PATH.unshift(gem_lib, *PLAN["load_path"])

  class << self
    def report(event, text = "") = (REPORT.write("#{event} ".b << text.b << SEPARATOR) if Process.pid == REPORTING_PID)

    def report_error(name, error, title = "")
      frames = (error.backtrace || []).grep_v(/gem_driver/).first(6)
      report("exception", [name, title, "#{error.class}: #{error.message[0, 900]}", *frames].map(&:b).join("\n"))
    end

    # `places` are the [path, line] pairs at which the test and the groups around it are written.
    def wanted?(name, places)
      return false if FINISHED[name] || !(ONLY.empty? || ONLY[name])

      places.compact.none? do |path, line|
        LEFT_OUT[File.expand_path(path)]&.any? { |first, last| line.between?(first.to_i, last.to_i) }
      end
    end

    def load_files
      PLAN["file"].each do |file|
        require file
      rescue ScriptError, StandardError => error
        report_error("Outside any test: #{file}", error)
      end
    end

    # Groups may share a name, and a name may hold any bytes.
    def unique_name(name)
      name = name.b.dump[1..-2].gsub(/0x\h{8,}/, "0x")
      count = (@name_counts ||= Hash.new(0))[name] += 1
      count == 1 ? name : "#{name} (#{count})"
    end

    def run_test(name, method)
      return unless wanted?(name, [method.source_location])

      report("before", name)
      yield
      report("after")
    end

    def run_minitest
      load_files
      Minitest.seed = 1
      Minitest::Runnable.runnables.dup.each do |group|
        methods = group.runnable_methods.sort
        next if methods.empty?

        # Plugins hang their hooks for a whole group on this.
        group.with_info_handler(Minitest::CompositeReporter.new) { methods.each { run_minitest_method(group, it) } }
      end
    end

    def run_minitest_method(group, method)
      name = unique_name("#{group}##{method}")
      run_test(name, group.instance_method(method)) do
        group.new(method).run.failures.each { report_error(name, it.respond_to?(:error) ? it.error : it) }
      end
    end

    def run_test_unit
      load_files
      require "test/unit/testresult"
      require "test/unit/worker-context"
      Test::Unit::TestCase::DESCENDANTS.flat_map { it.suite.tests }.each do |test|
        name = unique_name(test.name)
        run_test(name, test.class.instance_method(test.method_name)) do
          result = Test::Unit::TestResult.new
          (Test::Unit::TestSuite.new(test.class.name, test.class) << test).run(Test::Unit::WorkerContext.new(nil, nil, result)) {}
          (result.faults - result.notifications).each { report("exception", "#{name}\n#{it.long_display}") }
        end
      end
    end

    def run_rspec
      require "rspec/core"
      runner = RSpec::Core::Runner.new(RSpec::Core::ConfigurationOptions.new(["--order", "defined", *PLAN["file"]]))
      runner.configure($stderr, $stdout)
      RSpec.configuration.reporter.register_listener(RSpecListener, *RSpecListener.singleton_methods)
      RSpec.configuration.load_spec_files
      world = RSpec.world
      world.wants_to_quit = false # after a file that did not load
      world.announce_filters # which also drops a `focus` that nothing has
      world.all_example_groups.each { |group| world.filtered_examples[group].select! { wanted?(it.id, places_of(it)) } }
      runner.run_specs(world.ordered_example_groups)
    end

    def places_of(example)
      [example, *example.example_group.parent_groups].map { it.metadata.values_at(:absolute_file_path, :line_number) }
    end
  end

  module RSpecListener
    def self.example_started(event) = GemDriver.report("before", event.example.id)
    def self.example_passed(_) = GemDriver.report("after")

    def self.message(event)
      GemDriver.report("exception", "Outside any test\n#{event.message}") if RSpec.world.non_example_failure
    end

    def self.example_failed(event)
      example = event.example
      GemDriver.report_error(example.id, example.exception, "#{example.location} #{example.full_description}")
      GemDriver.report("after")
    end

    def self.example_pending(event)
      GemDriver.report("exception", "#{event.example.id}\nPending: #{event.example.execution_result.pending_message}")
      GemDriver.report("after")
    end
  end

  report("load")
  case PLAN["framework"].first
  when "rspec" then run_rspec
  when "minitest" then run_minitest
  when "test-unit" then run_test_unit
  end
  report("unload")
  STDERR.reopen(ERRORS) # for the statistics, if a test left it redirected
  exit(false) # after a failure, the frameworks' `autorun` does not run the tests again
end
