# Runs spec files under mspec and reports each event at once, so that a crash loses nothing.
#
#   driver.rb MSPEC_LIB REPORT SKIPPED FILE...
#
# SKIPPED lists the examples of the first file that an earlier process has run.
$LOAD_PATH.unshift(ARGV.shift)
# The specs compare what their child processes print.
ENV.delete("PYROPE_STATS")
require "mspec"
require "mspec/utils/script"
load File.join(__dir__, "local_examples.rb") if ENV["SPEC_LOOPBACK_ONLY"]
OBJDIR = ENV["SPEC_EXTENSIONS"] if ENV["SPEC_EXTENSIONS"] # where optional/capi looks for them

if $example_self
  $example_self.extend(*MSpecEnv.included_modules - Object.included_modules)
  def MSpec.setup_env = @env = $example_self
end

class ConformanceReporter
  SEPARATOR = "\n\x1e"

  def initialize(report, skipped)
    @report = File.open(report, "ab")
    @skipped = File.binread(skipped).split(SEPARATOR)
    @pid = Process.pid
  end

  def register
    %i[load unload before after exception exclude].each { |event| MSpec.register(event, self) }
  end

  def ===(description) = @skipped.include?(description.b)

  def load = record("load", MSpec.file)

  def unload
    @skipped.clear
    record("unload", "")
  end

  def before(state)
    record("before", state.description)
    return unless $example_self && state.example

    record("place", state.example.source_location.first(2).join(":").delete_prefix("#{__dir__}/"))
  end

  def after(_state) = record("after", "")

  def exception(state)
    frames = (state.exception.backtrace || []).reject { |at| at.include?("/lib/mspec/") || at.include?(__FILE__) }
    record("exception", [state.description, state.message, *frames.first(4)].map(&:b).join("\n"))
  end

  private

  def record(event, text)
    return unless Process.pid == @pid

    @report.write("#{event} ".b << text.b << SEPARATOR)
    @report.flush
  end
end

report, skipped, *files = ARGV
ARGV.clear
ConformanceReporter.new(report, skipped).register
MSpec.register_files(files)
MSpec.actions(:start)
MSpec.files
