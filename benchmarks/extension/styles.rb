# ruby styles.rb FOLDER [FILE...] times each file, by default those of hot/, under YJIT: as source, and as the extension
# in FOLDER. What follows a file's __END__ is the application's use of it.
require "rbconfig"

RUN = <<~'RUBY'
  require ARGV[0]
  use = File.read(ARGV[1]).split("__END__\n").last
  runs = Array.new(5) do
    started = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
    result = TOPLEVEL_BINDING.dup.eval(use)
    [Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) - started, result]
  end
  $stdout.write Marshal.dump(runs.min_by(&:first))
RUBY

def measure(library, source)
  Marshal.load(IO.popen([RbConfig.ruby, "--yjit", "-e", RUN, library, source], "rb", &:read))
end

folder, *sources = ARGV
sources = Dir[File.join(__dir__, "hot/*.rb")] if sources.empty?
gains = sources.map { |path| File.expand_path(path) }.map do |source|
  name = File.basename(source, ".rb")
  plain, expected = measure(source, source)
  compiled, result = measure(File.expand_path("#{name}.so", folder), source)
  abort "#{name} gave #{result}, not #{expected}" unless result == expected
  printf "%-12s %7.1f ms %7.1f ms %6.2fx\n", name, plain * 1000, compiled * 1000, plain / compiled
  plain / compiled
end
printf "%-34s %6.2fx\n", "geometric mean", gains.inject(:*)**(1.0 / gains.size)
