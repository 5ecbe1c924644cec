module Internal
  module Runtime
    def self.step_tiers = Tiering.step

    # Runs at a call or a loop header after `request_interrupt`. Asking again must come last, or it would nest.
    def self.interrupt
      Finalizers.run_due if Primitive.weak_has_notices
      return unless Primitive.signals_want_attention

      Primitive.interrupt_soon unless Scheduler.preempt(Primitive.backtrace_capture(4))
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
