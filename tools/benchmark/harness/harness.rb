# Stands in for the harness of ruby-bench. It prints the CPU time of one iteration in the steady state, as the median
# of the later half. The gems are those of GEM_HOME, whatever the benchmark's Gemfile says.

def run_benchmark(_iterations_hint, **)
  seconds = Float(ENV.fetch("RUBY_BENCH_SECONDS", 5))
  times = []
  until times.size >= 3 && times.sum >= seconds
    started = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
    yield
    times << Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) - started
  end
  steady = times.drop(times.size / 2).sort
  puts steady[(steady.size - 1) / 2]
end

def use_gemfile(**) = nil
def make_shareable(object, **) = object
