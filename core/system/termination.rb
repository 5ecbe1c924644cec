module Internal
  # How a program, or a forked child, ends.
  module Termination
    @handlers = []
    @cleanups = []

    def self.at_exit(block) = @handlers << block

    # For the core's own last steps, which follow the handlers and the report: ending threads, running finalizers.
    # The block is told whether the program succeeded.
    def self.finally(&block) = @cleanups << block

    def self.exit_trap=(handler)
      @exit_trap = handler
    end

    # Runs the program and what follows it. Returns the exit status, unless the process must die of a signal.
    def self.run
      Primitive.standard_descriptors_fill
      Primitive.signals_start
      conclude(attempt { yield })
    end

    # `ending` is the exception that ended the program, or nil.
    def self.conclude(ending)
      latest = run_handlers(ending)
      report(ending)
      succeeded = latest.nil? || (Primitive.kind_of?(latest, SystemExit) && latest.success?)
      Lists.each(@cleanups) { |cleanup| report(attempt { cleanup.call(succeeded) }) }
      Primitive.channels_flush
      status_for(latest, ending)
    end

    def self.attempt
      yield
      nil
    rescue Exception => error
      error
    end

    def self.run_handlers(latest)
      while (handler = take_handler)
        Primitive.set_error_info(latest)
        error = attempt { handler.call }
        next unless error

        report(error, latest)
        latest = error
      end
      latest
    end

    def self.take_handler
      trap = @exit_trap or return @handlers.pop
      @exit_trap = nil
      trap
    end

    def self.report(error, earlier = nil)
      return if error.nil? || Primitive.kind_of?(error, SystemExit) || error.__ends_quietly

      attempt { $stderr.write(Exceptions.report(error, earlier)) }
    end

    # A handler's exception decides if it asks for an exit or a signal; else the program's does.
    def self.status_for(latest, ending)
      return 0 unless latest

      [latest, ending].each do |error|
        return error.status if Primitive.kind_of?(error, SystemExit)

        signal = error&.__fatal_signal
        Primitive.signal_die(signal) if signal
      end
      1
    end

    def self.status_code(status)
      return 0 if Primitive.same?(status, true)

      Primitive.same?(status, false) ? 1 : Convert.to_c_int(status)
    end

    def self.abort(message)
      if Primitive.undefined?(message)
        report($!)
        raise SystemExit.new(1, "exit")
      end
      message = Convert.to_str(message)
      Output.puts($stderr, [message])
      raise SystemExit.new(1, message)
    end
  end
end

class Exception
  # Whether it ends the program with no report, and the signal that the process then dies of.
  def __ends_quietly = false
  def __fatal_signal = nil
end

module Kernel
  module_function

  def at_exit(&block)
    raise ArgumentError, "called without a block" unless block

    Termination.at_exit(block)
    block
  end

  def exit(status = true) = raise(SystemExit.new(Termination.status_code(status), "exit"))
  def abort(message = undefined) = Termination.abort(message)

  def exit!(status = false) = Primitive.sys_exit(Termination.status_code(status))
end
