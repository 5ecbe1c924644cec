# autoload: Internal::Library_pty

module PTY
  class ChildExited < RuntimeError
    def status = @__status

    def __about(status)
      @__status = status
      self
    end
  end

  def self.open
    master, path = Pseudoterminals.create
    slave = Pseudoterminals.wrap(File, Files.open(path, Posix::O_RDWR | Posix::O_NOCTTY), true, true, path)
    ends = [Pseudoterminals.wrap(IO, master, true, true, "masterpty:#{path}"), slave]
    return ends unless block_given?

    begin
      yield ends
    ensure
      ends.each(&:close)
    end
  end

  def self.check(pid, raising = false)
    status = Children.wait(Convert.to_c_int(pid), Process::WNOHANG | Process::WUNTRACED)
    return if status.nil? || status.pid < 0
    return status unless raising

    change = status.signaled? ? "signaled" : status.stopped? ? "stopped" : "exited"
    raise ChildExited.new("pty - #{change}: #{status.pid}").__about(status)
  end

  module_function

  def spawn(*arguments)
    result = Pseudoterminals.run(arguments.empty? ? [Primitive.sys_getenv("SHELL") || Command::SHELL] : arguments)
    return result unless block_given?

    begin
      yield result
      nil
    ensure
      Process.detach(result[2]) unless Children.wait(result[2], Process::WNOHANG)
    end
  end

  def getpty(...) = PTY.spawn(...)
end

module Internal
  module Pseudoterminals
    # [the master's descriptor, the slave's path]
    def self.create
      result = Files.freeing_descriptors { Primitive.terminal_create }
      raise "can't get Master/Slave device" if Posix.failed?(result)

      [result[0], Paths.tag(result[1])]
    end

    def self.wrap(klass, descriptor, readable, writable, path)
      stream = Stream.new(descriptor, readable, writable, path)
      stream.sync = writable
      stream.duplex = readable && writable
      klass.__wrap(stream)
    end

    # [reader, writer, pid]
    def self.run(arguments)
      command = Command.parse(arguments)
      master, path = create
      reader = wrap(File, master, true, false, path)
      begin
        command.options.terminal = slave = Files.open(path, Posix::O_RDWR | Posix::O_NOCTTY)
        pid = command.spawn
      ensure
        Primitive.sys_close(slave) if slave
        reader.close unless pid
      end
      copy = Unbuffered.control(reader.__stream, Posix::F_DUPFD_CLOEXEC, 3)
      [reader, wrap(File, copy, false, true, path), pid]
    end
  end
end
