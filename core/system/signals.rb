# autoload: Signal, SignalException, Interrupt, Internal::Signals
module Internal
  # Traps, and the exceptions that untrapped signals become. Both happen in the main thread.
  module Signals
    SYSTEM = Abi::DISPOSITION_SYSTEM
    IGNORE = Abi::DISPOSITION_IGNORE
    CATCH = Abi::DISPOSITION_CATCH
    DISCARD = Abi::DISPOSITION_DISCARD

    LIMIT = 65
    NUMBERS = { "EXIT" => 0 }
    Primitive.system_constants(:signals).each { |name, number| NUMBERS[name.name.delete_prefix("SIG")] = number }

    RAISING = NUMBERS.values_at("INT", "HUP", "TERM", "ALRM", "USR1", "USR2", "QUIT")
    RESERVED = NUMBERS.values_at("SEGV", "BUS", "ILL", "FPE", "VTALRM")

    @commands = {}

    def self.name_of(number) = NUMBERS.key(number)&.then { |name| Primitive.string_copy_as(name, Encodings::US_ASCII) }

    # A leading "-" makes it negative, where `allows_negative`.
    def self.number_named(signal, allows_exit, allows_negative = false)
      name = Primitive.symbol?(signal) ? signal.name : Convert.try_str(signal)
      raise ArgumentError, "bad signal type #{Convert.class_name(signal)}" unless name
      raise ArgumentError, "signal name with null byte" if Primitive.contains_nul(name)

      negative = name.start_with?("-")
      raise ArgumentError, "negative signal name: #{name}" if negative && !allows_negative

      bare = name.delete_prefix("-").delete_prefix("SIG")
      number = NUMBERS[bare]
      if number.nil? || (number == 0 && !allows_exit)
        raise ArgumentError, "unsupported signal '#{"-" if negative}SIG#{bare}'"
      end

      negative ? -number : number
    end

    def self.trap(signal, command, block)
      number = Primitive.fixnum?(signal) ? signal : number_named(signal, true)
      raise ArgumentError, "invalid signal number (#{number})" unless Bounds.within?(number, 0, LIMIT - 1)
      raise ArgumentError, "can't trap reserved signal: SIG#{name_of(number)}" if RESERVED.include?(number)

      if Primitive.undefined?(command)
        command = block or raise ArgumentError, "tried to create Proc object without a block"
      end
      command = standard_command(command)
      disposition = number == 0 ? DISCARD : Primitive.signal_dispose(number, disposition_for(number, command))
      Posix.check(disposition, "SIG#{name_of(number)}")
      previous = @commands.fetch(number) { ["SYSTEM_DEFAULT", "IGNORE", "DEFAULT", nil][disposition] }
      previous = "DEFAULT" if number == Posix::SIGCHLD && !@commands.key?(number)
      @commands[number] = command
      Termination.exit_trap = Kernel.proc { run(command, 0) } if number == 0
      Primitive.string?(previous) ? previous.dup : previous
    end

    def self.standard_command(command)
      case (text = Primitive.symbol?(command) ? command.name : Convert.try_str(command))
      when nil then command
      when "", "SIG_IGN" then "IGNORE"
      when "SIG_DFL" then "DEFAULT"
      else text
      end
    end

    def self.disposition_for(number, command)
      case command
      when nil, "IGNORE" then IGNORE
      when "SYSTEM_DEFAULT" then SYSTEM
      when "DEFAULT"
        return DISCARD if number == Posix::SIGPIPE

        RAISING.include?(number) ? CATCH : SYSTEM
      else CATCH
      end
    end

    def self.dispatch
      task = Scheduler.main
      while !task.trapping && (number = Primitive.signal_take)
        command = @commands.fetch(number, "DEFAULT")
        next task.interrupt(exception_for(number)) if Primitive.string?(command) && command == "DEFAULT"

        begin
          task.trapping = true
          run(command, number)
        ensure
          task.trapping = false
          Primitive.interrupt_soon
        end
      end
    end

    def self.exception_for(number) = number == Posix::SIGINT ? Interrupt.new("") : SignalException.new(number)

    def self.run(command, number)
      case command
      when nil, "IGNORE", "DEFAULT", "SYSTEM_DEFAULT" then nil
      when "EXIT" then raise SystemExit.new(0, "exit")
      when String then TOPLEVEL_BINDING.eval(command)
      else command.call(number)
      end
    end
  end
end

module Signal
  module_function

  def trap(signal, command = undefined, &block) = Signals.trap(signal, command, block)
  def list = Signals::NUMBERS.dup
  def signame(number) = Signals.name_of(Convert.to_c_int(number))
end

class SignalException < Exception
  def initialize(signal = undefined, name = undefined, *surplus)
    raise Errors.arity(0, 1, 1) if Primitive.undefined?(signal)

    number = Convert.try_int(signal)
    raise Errors.arity(2 + surplus.size, 1, number ? 2 : 1) unless surplus.empty?

    if number
      number = Convert.to_c_int(number)
      raise ArgumentError, "invalid signal number (#{number})" unless Bounds.within?(number, 0, Signals::LIMIT)

      name = "SIG#{Signals.name_of(number) || number}" if Primitive.undefined?(name)
    else
      raise Errors.arity(2, 1, 1) unless Primitive.undefined?(name)

      number = Signals.number_named(signal, false)
      name = "SIG#{(Primitive.symbol?(signal) ? signal.name : Convert.to_str(signal)).delete_prefix("SIG")}"
    end
    super(name)
    @__signo = number
  end

  def signo = @__signo
  def signm = message

  def __ends_quietly = Primitive.same?(Primitive.class_of(self), SignalException)
  def __fatal_signal = @__signo
end

class Interrupt < SignalException
  def initialize(name = nil) = super(Posix::SIGINT, name)
end
