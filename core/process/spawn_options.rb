# autoload: Internal::SpawnOptions
module Internal
  # How a new program's process is set up: its descriptors, directory, limits and ids.
  class SpawnOptions
    STANDARD = { in: 0, out: 1, err: 2 }
    REPLACING = Posix::O_WRONLY | Posix::O_CREAT | Posix::O_TRUNC

    attr_reader :clears_environment

    # The descriptor of a terminal that is to control the process, and be its standard streams.
    attr_writer :terminal

    def initialize(options)
      @redirections = {} # child's descriptor => [:parent or :child, descriptor], [:file, index] or [:close]
      @files = []
      @opened = []
      @limits = []
      options.each do |key, value|
        Primitive.symbol?(key) && !STANDARD.key?(key) ? set(key, value) : redirect(key, value)
      end
      @redirections.each_key { |descriptor| origin(descriptor, []) }
    end

    def redirect(key, value)
      raise ArgumentError, "wrong exec option" if Primitive.string?(key)

      targets = (Primitive.array?(key) ? key : [key]).map { |target| descriptor_of(target) }
      source = source_of(value, targets)
      targets.each do |target|
        raise ArgumentError, "fd #{target} specified twice" if @redirections.key?(target)

        @redirections[target] = source
      end
    end

    def open_files = @files.each { |path, flags, permissions| @opened << Files.open(path, flags, permissions, nil) }
    def close_files = @opened.each { |descriptor| Primitive.sys_close(descriptor) }.clear

    # A copy of the descriptor that no redirection will overwrite.
    def move_aside(descriptor)
      Primitive.sys_fcntl(descriptor, Posix::F_DUPFD_CLOEXEC, [*@redirections.keys, 2].max + 1)
    end

    # Changes this process. A failure goes to the block, or else is raised.
    def apply(kept, &on_failure)
      @on_failure = on_failure
      if @terminal
        check(Primitive.terminal_adopt(@terminal), "setsid")
        3.times { |descriptor| check(Primitive.sys_dup2(@terminal, descriptor), "dup2") }
      end
      check(Primitive.sys_setpgid(0, @group)) if @group
      @limits.each { |resource, soft, hard| check(Primitive.sys_setrlimit(resource, soft, hard), "setrlimit") }
      Primitive.sys_umask(@umask) if @umask
      apply_redirections
      3.times { |descriptor| make_blocking(descriptor) }
      close_others(kept) if @closes_others
      check(Primitive.sys_chdir(@directory), @directory) if @directory
      check(Primitive.sys_set_id(true, @gid), "setgid") if @gid
      check(Primitive.sys_set_id(false, @uid), "setuid") if @uid
    end

    # Applies them for an `exec` in the block. If that fails, the descriptors and the directory are put back.
    def reversibly
      replaced = @redirections.reject { |target, source| source == [:parent, target] }.keys
      saved = replaced.to_h { |target| [target, move_aside(target)] }
      directory = Paths.working_directory if @directory
      apply(nil)
      yield
    ensure
      saved&.each do |target, copy|
        Primitive.sys_dup2(copy, target) if copy >= 0
        Primitive.sys_close(copy >= 0 ? copy : target)
      end
      Primitive.sys_chdir(directory) if directory
    end

    private

    def check(result, detail = nil)
      return result if result >= 0

      @on_failure ? @on_failure.call(result, detail) : Posix.check(result, detail)
    end

    def set(key, value)
      case key
      when :chdir then @directory = Paths.coerce(value)
      when :umask then @umask = Files.mode(value)
      when :unsetenv_others then @clears_environment = value && Convert.flag(value, "unsetenv_others")
      when :close_others then @closes_others = value && Convert.flag(value, "close_others")
      when :pgroup then @group = group_of(value)
      when :uid then @uid = Process::UID.from_name(value)
      when :gid then @gid = Process::GID.from_name(value)
      else add_limit(key, value)
      end
    end

    def group_of(value)
      return unless value

      group = Primitive.same?(value, true) ? 0 : Convert.to_c_int(value)
      group < 0 ? raise(ArgumentError, "negative process group ID : #{group}") : group
    end

    def add_limit(key, value)
      raise ArgumentError, "wrong exec option symbol: #{key}" unless key.start_with?("rlimit_")

      resource = Limits.lookup(key.name.upcase) or raise ArgumentError, "wrong exec rlimit option: #{key}"
      limits = Convert.try_ary(value) || [value]
      raise ArgumentError, "wrong exec rlimit option" unless Bounds.within?(limits.size, 1, 2)

      @limits << [resource, Limits.value(limits.first), Limits.value(limits.last)]
    end

    def descriptor_of(value)
      return STANDARD.fetch(value) { raise ArgumentError, "wrong exec redirect" } if Primitive.symbol?(value)
      return value < 0 ? raise(ArgumentError, "negative file descriptor") : value if Primitive.fixnum?(value)

      io = Convert.try_convert(value, IO, :to_io) or raise ArgumentError, "wrong exec redirect"
      raise ArgumentError, "duplex IO doesn't correspond to an fd" if io.__stream.writer

      io.__stream.descriptor
    end

    def source_of(value, targets)
      return [:close] if Primitive.same?(value, :close)
      return file_source(value, targets.all? { _1 == 1 || _1 == 2 } ? REPLACING : nil, nil) if Primitive.string?(value)
      raise ArgumentError, "wrong exec redirect symbol: #{value}" if Primitive.symbol?(value) && !STANDARD.key?(value)

      if Primitive.array?(value)
        return file_source(*value.values_at(0, 1, 2)) unless Primitive.same?(value[0], :child)
        raise ArgumentError, "wrong exec redirect child fd" unless value.size == 2

        return [:child, descriptor_of(value[1])]
      end
      unless Primitive.symbol?(value) || Primitive.fixnum?(value)
        value = Convert.try_convert(value, IO, :to_io) or raise ArgumentError, "wrong exec redirect action"
      end
      [:parent, descriptor_of(value)]
    end

    def file_source(path, mode, permissions)
      @files << [Paths.coerce(path), OpenMode.parse(mode, {}).flags, permissions || 0o644]
      [:file, @files.size - 1]
    end

    # Follows [:child, n] to what it ends at.
    def origin(descriptor, seen)
      raise ArgumentError, "cyclic child fd redirection from #{seen.first}" if seen.include?(descriptor)

      source = @redirections[descriptor] or raise ArgumentError, "child fd #{descriptor} is not redirected"
      return source unless source[0] == :child
      return [:parent, source[1]] if source[1] <= 2 && !@redirections.key?(source[1])

      origin(source[1], seen << descriptor)
    end

    # All sources are copied first, since one may be another's target.
    def apply_redirections
      copies = @redirections.keys.to_h do |target|
        kind, number = origin(target, [])
        [target, (check(move_aside(kind == :file ? @opened[number] : number), "dup2") unless kind == :close)]
      end
      copies.each do |target, copy|
        next Primitive.sys_close(target) unless copy

        check(Primitive.sys_dup2(copy, target))
      end
    end

    # Programs expect that of their standard streams.
    def make_blocking(descriptor)
      flags = Primitive.sys_fcntl(descriptor, Posix::F_GETFL, 0)
      Primitive.sys_fcntl(descriptor, Posix::F_SETFL, flags & ~Posix::O_NONBLOCK) if flags >= 0
    end

    def close_others(kept)
      Dir.children("/proc/self/fd").map { it.to_i }.each do |descriptor|
        next if descriptor <= 2 || descriptor == kept || @redirections.key?(descriptor)

        Primitive.sys_fcntl(descriptor, Posix::F_SETFD, Posix::FD_CLOEXEC)
      end
    end
  end
end
