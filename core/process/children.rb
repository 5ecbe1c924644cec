# autoload: Internal::Children
module Internal
  # Forking, and waiting for child processes.
  module Children
    def self.flush_standard_streams
      [$stdout, $stderr].each do |io|
        Primitive.kind_of?(io, IO) ? io.__write_stream.drain : Convert.check_call(io, :flush)
      end
    end

    def self.split
      flush_standard_streams
      pid = Posix.check(Primitive.sys_fork, "fork(2)")
      return pid unless pid == 0

      Scheduler.after_fork
      Randoms.after_fork
      0
    end

    def self.fork(block)
      pid = Convert.to_c_int(Process._fork)
      return pid unless pid == 0
      return unless block

      Primitive.sys_exit(Termination.conclude(Termination.attempt { Primitive.coroutine_call_body(block, []) }))
    end

    # A Process::Status, whose pid is -1 if the call failed; or nil if nothing has changed and `flags` says not to wait.
    def self.wait(pid, flags)
      waits = flags & Process::WNOHANG == 0
      hooks = Scheduler.hook(:process_wait) if waits
      return hooks.process_wait(pid, flags) if hooks

      while true
        result = Posix.restarting { Primitive.sys_waitpid(pid, Stream.shared? ? flags | Process::WNOHANG : flags) }
        return Process::Status.__new(-1, 0, result) if Posix.failed?(result)
        return Process::Status.__new(*result) unless result[0] == 0
        return unless waits

        pause(pid, flags)
      end
    end

    def self.pause(pid, flags)
      descriptor = pid > 0 && flags == 0 ? Primitive.sys_pidfd_open(pid) : -1
      return Background.await(Primitive.background_await_child(pid, flags)) if descriptor < 0

      stream = Stream.new(descriptor, true, false)
      begin
        Scheduler.wait_for_streams([stream], [Posix::POLLIN], nil)
      ensure
        stream.close
      end
    end

    def self.wait!(pid, flags)
      status = wait(Convert.to_c_int(pid), Convert.to_c_int(flags || 0))
      Posix.check(status.__error) if status&.__error
      Scheduler.current.child_status = status
    end

    def self.reap(pid)
      status = wait(pid, 0)
      Scheduler.current.child_status = status.__error ? nil : status
    end

    def self.system(arguments)
      options = Primitive.hash?(arguments.last) && arguments.size > 1 ? arguments.pop.dup : {}
      raising = Convert.flag(options.delete(:exception) || false, "exception")
      command = Command.parse(arguments << options)
      Scheduler.current.child_status = nil
      begin
        pid = command.spawn
      rescue SystemCallError
        return raising ? raise : nil
      end
      status = wait!(pid, 0)
      return status.success? || false if status.success? || !raising

      raise "Command failed with #{status.__ending}: #{command.name}"
    end
  end
end
