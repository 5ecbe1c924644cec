# autoload: Process, Internal::Limits
module Process
  Primitive.define_system_constants(self, :processes, "")

  class << self
    def spawn(*arguments) = Command.parse(arguments).spawn
    def exec(*arguments) = Command.parse(arguments).replace_process
    def fork(&block) = Children.fork(block)
    def _fork = Children.split
    def last_status = Scheduler.current.child_status
    def exit(status = true) = raise(SystemExit.new(Termination.status_code(status), "exit"))
    def exit!(status = false) = Primitive.sys_exit(Termination.status_code(status))
    def abort(message = undefined) = Termination.abort(message)
  end

  module_function

  def pid = Primitive.sys_getpid
  def ppid = Primitive.sys_getppid
  def getpgrp = Primitive.sys_getpgid(0)
  def setpgrp = Posix.check(Primitive.sys_setpgid(0, 0))
  def getpgid(pid) = Posix.check(Primitive.sys_getpgid(Convert.to_c_int(pid)))
  def setpgid(pid, group) = Posix.check(Primitive.sys_setpgid(Convert.to_c_int(pid), Convert.to_c_int(group)))
  def getsid(pid = nil) = Posix.check(Primitive.sys_getsid(Convert.to_c_int(pid || 0)))
  def setsid = Posix.check(Primitive.sys_setsid)

  def getpriority(which, who)
    Posix.check(Primitive.sys_getpriority(Convert.to_c_int(which), Convert.to_c_int(who)))[0]
  end

  def setpriority(which, who, priority)
    Posix.check(Primitive.sys_setpriority(Convert.to_c_int(which), Convert.to_c_int(who), Convert.to_c_int(priority)))
  end

  def getrlimit(resource)
    Posix.check(Primitive.sys_getrlimit(Limits.resource(resource)), "getrlimit").map { |limit| limit & RLIM_INFINITY }
  end

  def setrlimit(resource, soft, hard = soft)
    soft, hard = Limits.value(soft), Limits.value(hard)
    Posix.check(Primitive.sys_setrlimit(Limits.resource(resource), soft, hard), "setrlimit")
    nil
  end

  def clock_gettime(clock, unit = :float_second)
    id = Clocks.id(clock)
    nanoseconds = id == CLOCK_THREAD_CPUTIME_ID ? Scheduler.processor_time : Primitive.sys_clock_gettime(id)
    raise Posix.error(nanoseconds, "clock_gettime(#{clock.inspect})") if nanoseconds < 0

    Clocks.in_unit(nanoseconds, unit)
  end

  def clock_getres(clock, unit = :float_second)
    nanoseconds = Clocks.resolution(clock)
    unit == :hertz ? 1e9 / nanoseconds : Clocks.in_unit(nanoseconds, unit)
  end

  def times = Tms.new(*Primitive.sys_times)

  def kill(signal, pid, *pids)
    number = Primitive.fixnum?(signal) ? signal : Signals.number_named(signal, true, true)
    [pid, *pids].each do |target|
      target = Convert.to_c_int(target)
      Posix.check(number < 0 ? Primitive.sys_kill(-target, -number) : Primitive.sys_kill(target, number))
    end
    Scheduler.check_interrupts
    pids.size + 1
  end

  def wait(pid = -1, flags = 0) = Children.wait!(pid, flags)&.pid
  def wait2(pid = -1, flags = 0) = Children.wait!(pid, flags)&.then { |status| [status.pid, status] }

  def waitall
    ended = []
    until (status = Children.wait(-1, 0)).pid < 0
      ended << [status.pid, Scheduler.current.child_status = status]
    end
    ended
  end

  def detach(pid)
    pid = Convert.to_c_int(pid)
    waiter = Waiter.start { Children.wait(pid, 0).then { |status| status.pid < 0 ? Status.__new(pid, 0) : status } }
    waiter[:pid] = pid
    waiter
  end

  def daemon(stay_in_directory = nil, keep_streams = nil)
    Convert.flag(stay_in_directory, "nochdir") unless stay_in_directory.nil?
    Convert.flag(keep_streams, "noclose") unless keep_streams.nil?
    Primitive.sys_exit(0) if Children.split > 0
    Posix.check(Primitive.sys_setsid, "daemon")
    Primitive.sys_exit(0) if Children.split > 0
    Primitive.sys_chdir("/") unless stay_in_directory
    unless keep_streams
      null = Files.open(FileConstants::NULL, Posix::O_RDWR)
      3.times { |descriptor| Primitive.sys_dup2(null, descriptor) }
      Primitive.sys_close(null) if null > 2
    end
    0
  end

  def argv0 = Primitive.string_deduplicate(Primitive.string_copy(Program.path))

  def setproctitle(title)
    Primitive.process_set_title(Posix.c_string(title))
    title
  end

  def warmup
    Primitive.heap_collect(true)
    true
  end

  [self, singleton_class].each do |owner|
    owner.alias_method :waitpid, :wait
    owner.alias_method :waitpid2, :wait2
  end

  Tms = Struct.new(:utime, :stime, :cutime, :cstime)

  class Waiter < Thread
    singleton_class.undef_method :new

    def pid = self[:pid]
  end

  class Status
    singleton_class.undef_method :new

    def self.__new(pid, status, error = nil) = Primitive.allocate(self).__hold(pid, status, error)
    def self.wait(pid = -1, flags = 0) = Children.wait(Convert.to_c_int(pid), Convert.to_c_int(flags || 0))

    def __hold(pid, status, error)
      @__pid = pid
      @__status = status
      @__error = error
      @__exit_status, @__fatal_signal, @__stopping_signal, @__dumped_core = Primitive.wait_status_parts(status)
      Primitive.freeze(self)
    end

    def __error = @__error

    def pid = @__pid
    def to_i = @__status
    def exitstatus = @__exit_status
    def termsig = @__fatal_signal
    def stopsig = @__stopping_signal
    def exited? = !@__exit_status.nil?
    def signaled? = !@__fatal_signal.nil?
    def stopped? = !@__stopping_signal.nil?
    def coredump? = signaled? && @__dumped_core
    def success? = (@__exit_status == 0 if exited?)
    def ==(other) = @__status == (Primitive.kind_of?(other, Status) ? other.to_i : other)
    def inspect = "#<#{Convert.class_name(self)}: #{self}>"

    def to_s = "pid #{@__pid} #{__ending}"

    def __ending
      return "exit #{@__exit_status}" if exited?

      signal = @__fatal_signal || @__stopping_signal
      name = Signals.name_of(signal)
      description = name ? "SIG#{name} (signal #{signal})" : "signal #{signal}"
      "#{"stopped " if stopped?}#{description}#{" (core dumped)" if coredump?}"
    end
  end
end

module Internal
  module Clocks
    # The clocks that CRuby can emulate, as the real one and the resolution that it reports.
    EMULATED = {
      GETTIMEOFDAY_BASED_CLOCK_REALTIME: [Process::CLOCK_REALTIME, 1000],
      TIME_BASED_CLOCK_REALTIME: [Process::CLOCK_REALTIME, 1_000_000_000],
      TIMES_BASED_CLOCK_MONOTONIC: [Process::CLOCK_MONOTONIC, 10_000_000],
      GETRUSAGE_BASED_CLOCK_PROCESS_CPUTIME_ID: [Process::CLOCK_PROCESS_CPUTIME_ID, 1000],
      TIMES_BASED_CLOCK_PROCESS_CPUTIME_ID: [Process::CLOCK_PROCESS_CPUTIME_ID, 10_000_000],
      CLOCK_BASED_CLOCK_PROCESS_CPUTIME_ID: [Process::CLOCK_PROCESS_CPUTIME_ID, 1000]
    }

    def self.id(clock)
      return Convert.to_c_int(clock) unless Primitive.symbol?(clock)
      return EMULATED[clock][0] if EMULATED.key?(clock)
      return Process.const_get(clock) if clock.start_with?("CLOCK_") && Process.const_defined?(clock)

      raise Posix.error(-Posix::EINVAL, "clock_gettime(#{clock.inspect})")
    end

    def self.resolution(clock)
      EMULATED[clock]&.last || Posix.check(Primitive.sys_clock_getres(id(clock)), "clock_getres")
    end

    def self.in_unit(nanoseconds, unit)
      case unit
      when :float_second, nil then nanoseconds / 1e9
      when :float_millisecond then nanoseconds / 1e6
      when :float_microsecond then nanoseconds / 1e3
      when :second then nanoseconds / 1_000_000_000
      when :millisecond then nanoseconds / 1_000_000
      when :microsecond then nanoseconds / 1000
      when :nanosecond then nanoseconds
      else raise ArgumentError, "unexpected unit: #{unit}"
      end
    end
  end

  # The arguments of `setrlimit`: numbers, or the names of Process's constants without their prefix.
  module Limits
    def self.resource(value) = Convert.to_c_int(named(value, "RLIMIT_", "name") || value)

    def self.value(value)
      limit = Convert.to_int(named(value, "RLIM_", "value") || value)
      limit > Convert::FIXNUM_MAX ? -1 : limit
    end

    def self.named(value, prefix, role)
      name = Primitive.symbol?(value) ? value.name : Convert.try_str(value)
      name && (lookup("#{prefix}#{name}") or raise ArgumentError, "invalid resource #{role}: #{name}")
    end

    def self.lookup(name) = Primitive.system_constant(:processes, name.to_sym)
  end
end
