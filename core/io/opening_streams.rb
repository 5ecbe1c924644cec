# autoload: Internal::Opening
module Internal
  # The ways in which a Stream comes to be, or comes to lead elsewhere.
  module Opening
    def self.to_io(value) = Convert.convert(value, IO, :to_io)

    def self.file(path, mode, options, permissions = nil, default_flags = Posix::O_RDONLY)
      mode = OpenMode.parse(mode, options, permissions, default_flags)
      descriptor = Files.open(path, mode.flags, mode.permissions)
      mode.stream_for(descriptor, mode.flags & Posix::O_TMPFILE == Posix::O_TMPFILE ? nil : Paths.retain(path))
    end

    def self.descriptor(descriptor, mode, options)
      descriptor = Convert.to_c_int(descriptor)
      mode = OpenMode.parse(mode, options)
      flags = Posix.check(Primitive.sys_fcntl(descriptor, Posix::F_GETFL, 0))
      access = flags & Posix::O_ACCMODE
      mode.use_flags(flags) unless mode.given
      raise Posix.error(-Posix::EINVAL) unless access == Posix::O_RDWR || access == mode.flags & Posix::O_ACCMODE

      stream = mode.stream_for(descriptor, options[:path].nil? ? nil : Paths.retain(Convert.to_str(options[:path])))
      Primitive.channel_set_autoclose(stream.channel, false) if options.key?(:autoclose) && !options[:autoclose]
      stream.sync = true if descriptor == 2
      stream
    end

    # What the block of `open` returns, once `close` has been called.
    def self.closing(io)
      yield
    ensure
      close_quietly(io)
    end

    def self.close_quietly(io)
      closed = Convert.check_call(io, :closed?)
      Convert.check_call(io, :close) if Primitive.undefined?(closed) || !closed
    rescue IOError => error
      raise unless error.message == "closed stream"
    end

    def self.temporarily(path, options, default_flags)
      path = Paths.coerce(path)
      mode = permissions = nil
      if options[:open_args]
        arguments = Convert.to_ary(options[:open_args]).dup
        options = Primitive.hash?(arguments.last) ? arguments.pop : {}
        raise Errors.arity(arguments.size, 0, 2) if arguments.size > 2

        mode, permissions = arguments
        default_flags = Posix::O_RDONLY
      end
      stream = file(path, mode, options, permissions, default_flags)
      begin
        yield IO.__wrap(stream)
      ensure
        stream.close
      end
    end

    def self.write(path, content, offset, options, binary)
      flags = Posix::O_WRONLY | Posix::O_CREAT | (offset.nil? ? Posix::O_TRUNC : 0)
      temporarily(path, options, flags) do |file|
        file.binmode if binary
        file.seek(offset) unless offset.nil?
        file.__write(content)
      end
    end

    def self.pipe_descriptors(flags) = Posix.check(Files.freeing_descriptors { Primitive.sys_pipe(flags) })

    def self.pipe(klass, external, internal, options)
      reader, writer = pipe_descriptors(Posix::O_NONBLOCK).zip([Posix::O_RDONLY, Posix::O_WRONLY]).map do |arguments|
        Primitive.allocate(klass).tap { |io| io.__send__(:initialize, *arguments) }
      end
      writer.__stream.sync = true
      writer.__stream.set_encodings(nil, nil, nil)
      [reader, writer].each { |io| io.__stream.enter_binary_mode } if options[:binmode]
      reader.__stream.text = true if options[:textmode]
      OpenMode.new.change_encodings(reader.__stream, external, internal, options) if external || !options[:binmode]
      [reader, writer]
    end

    def self.duplicate(original)
      original.flush
      descriptor = Files.freeing_descriptors { Primitive.sys_fcntl(original.descriptor, Posix::F_DUPFD_CLOEXEC, 3) }
      stream = Stream.new(Posix.check(descriptor), original.readable, original.writable)
      stream.imitate(original)
      stream.writer = original.writer&.dup
      stream
    end

    def self.redirect(io, other)
      stream = io.__open_stream
      source = other.__open_stream
      return io if Primitive.same?(stream, source)

      check_standard_access(stream, source.readable, source.writable)
      stream.flush
      source.flush
      sync = stream.sync
      replace_descriptor(stream, source.descriptor)
      path = source.path || (stream.path if stream.standard?)
      stream.imitate(source)
      stream.path = path
      stream.sync = true if sync && stream.descriptor == 2
      Primitive.io_become(io, Primitive.class_of(other))
      io
    end

    def self.redirect_to_file(stream, path, mode, options)
      mode = OpenMode.parse(mode, options, nil, flags_of(stream))
      check_standard_access(stream, mode.readable?, mode.writable?)
      stream.flush unless stream.closed?
      descriptor = Files.open(path, mode.flags, mode.permissions, "rb_io_reopen")
      if stream.closed?
        Primitive.channel_reset(stream.channel, descriptor)
      else
        replace_descriptor(stream, descriptor)
        Primitive.sys_close(descriptor)
      end
      stream.path = Paths.retain(path)
      stream.set_access(mode.readable?, mode.writable?)
      stream.forget_device
      mode.configure(stream) if mode.given || !options.empty?
    end

    def self.flags_of(stream)
      return Posix::O_RDONLY unless stream.writable

      access = stream.readable ? Posix::O_RDWR : Posix::O_WRONLY
      return access | Posix::O_CREAT | Posix::O_APPEND if stream.appending

      stream.readable ? access : access | Posix::O_CREAT | Posix::O_TRUNC
    end

    def self.check_standard_access(stream, readable, writable)
      return unless stream.standard? && (stream.descriptor == 0 ? !readable : !writable)

      before, after = access_name(stream.readable, stream.writable), access_name(readable, writable)
      raise ArgumentError, "#{stream.path} can't change access mode from \"#{before}\" to \"#{after}\""
    end

    def self.access_name(readable, writable)
      return "w" unless readable

      writable ? "r+" : "r"
    end

    def self.replace_descriptor(stream, source)
      target = stream.descriptor
      stream.check(Primitive.sys_dup2(source, target))
      Primitive.sys_fcntl(target, Posix::F_SETFD, Posix::FD_CLOEXEC) if target > 2
      Primitive.channel_reset(stream.channel, target)
    end
  end
end
