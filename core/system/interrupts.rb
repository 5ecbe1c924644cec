module Internal
  module Runtime
    def self.step_tiers = Tiering.step

    # Runs at the first safe point after `request_interrupt`.
    def self.interrupt
      Finalizers.run_due if Primitive.weak_has_notices
      Scheduler.preempt if Primitive.signals_want_attention
    end
  end

  Globals.read_only(:$$) { Primitive.sys_getpid }
  Globals.read_only(:$?) { Scheduler.current.child_status }
  Globals.read_only(:$<) { ARGF }
  Globals.read_only(:$FILENAME) { ARGF.filename }
  Globals.virtual(:$-i, -> { ARGF.inplace_mode }, ->(extension, _name) { ARGF.inplace_mode = extension })
end

module Kernel
  module_function

  def sleep(duration = undefined) = Scheduler.kernel_sleep(duration)
  def trap(signal, command = undefined, &block) = Signals.trap(signal, command, block)
  def system(*arguments) = Children.system(arguments)
  def spawn(*arguments) = Command.parse(arguments).spawn
  def exec(*arguments) = Command.parse(arguments).replace_process
  def fork(&block) = Children.fork(block)
  def `(command) = PipedCommand.capture(command)
end
