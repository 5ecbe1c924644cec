# autoload: Internal::PipedCommand
module Internal
  # IO.popen and backticks.
  module PipedCommand
    STREAM_OPTIONS = %i[mode flags external_encoding internal_encoding encoding textmode binmode autoclose newline]

    def self.capture(line)
      Scheduler.current.child_status = nil
      stream = connect(Command.new({}, [Convert.to_str(line)], {}), OpenMode.parse(nil, {}))
      begin
        stream.read_all
      ensure
        stream.close
      end
    end

    def self.open(klass, arguments, options)
      options = arguments.pop.merge(options) if arguments.size > 1 && Primitive.hash?(arguments.last)
      environment = Primitive.hash?(arguments[0]) && arguments.size > 1 ? arguments.shift : {}
      raise Errors.arity(arguments.size, 1, 2) unless Bounds.within?(arguments.size, 1, 2)

      own = options.slice(*STREAM_OPTIONS, *OpenMode::CONVERSION_OPTIONS)
      command = command_for(environment, arguments[0], options.except(*own.keys))
      stream = connect(command, OpenMode.parse(arguments[1], own))
      io = stream && klass.__wrap(stream)
      return io unless block_given?
      return Opening.closing(io) { yield io } if io

      yield nil
      Children.flush_standard_streams
      Primitive.sys_exit(0)
    end

    # Nil for "-", which forks.
    def self.command_for(environment, command, options)
      words = Convert.try_ary(command)&.dup
      unless words
        line = Convert.to_str(command)
        return line == "-" ? nil : Command.new(environment, [line], options)
      end

      options = words.pop.merge(options) if Primitive.hash?(words.last)
      environment = environment.merge(words.shift) if Primitive.hash?(words.first)
      Command.new(environment, words, options, false)
    end

    # The parent's Stream; nil in a forked child.
    def self.connect(command, mode)
      reader, child_output = Opening.pipe_descriptors(0) if mode.readable?
      child_input, writer = Opening.pipe_descriptors(0) if mode.writable?
      ours, theirs = [reader, writer].compact, { 0 => child_input, 1 => child_output }.compact
      begin
        pid = start(command, theirs)
      ensure
        (theirs.values + (pid && pid > 0 ? [] : ours)).each { |descriptor| Primitive.sys_close(descriptor) }
      end
      return if pid == 0

      ours.each { |descriptor| Primitive.sys_fcntl(descriptor, Posix::F_SETFL, Posix::O_NONBLOCK) }
      streams = ours.map { |descriptor| mode.stream_for(descriptor, nil) }
      join(*streams.each { |stream| stream.sync = stream.duplex = true }, pid)
    end

    def self.start(command, ends)
      unless command
        pid = Process._fork
        ends.each { |target, descriptor| Primitive.sys_dup2(descriptor, target) } if pid == 0
        STDOUT.sync = true if pid == 0
        return pid
      end
      ends.each { |target, descriptor| command.options.redirect(target, descriptor) }
      command.spawn
    end

    def self.join(stream, writing = nil, pid)
      stream.pid = pid
      return stream unless writing

      stream.set_access(true, false)
      writing.set_access(false, true)
      stream.writer = IO.__wrap(writing)
      stream
    end
  end
end
