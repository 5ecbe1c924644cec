# autoload: Dir
class Dir
  include Enumerable

  class << self
    def open(path, encoding: nil)
      directory = Primitive.allocate(self).__open(path, encoding)
      return directory unless block_given?

      begin
        yield directory
      ensure
        directory.__close
      end
    end

    # CRuby calls `open` by name here, so a program's stub of it applies.
    def __visit(path, **options)
      directory = Dir.__send__(:open, path, **options)
      raise Errors.wrong_type(directory, "dir") unless Primitive.kind_of?(directory, Dir)

      begin
        yield directory
      ensure
        directory.__close
      end
    end

    def for_fd(descriptor)
      Primitive.allocate(self).__hold(Posix.check(Primitive.directory_open(Convert.to_c_int(descriptor)), "fdopendir"))
    end

    def entries(path, encoding: nil) = __visit(path, encoding:) { |directory| directory.__names(true) }
    def children(path, encoding: nil) = __visit(path, encoding:) { |directory| directory.__names(false) }

    def foreach(path, **options, &block)
      return Enumerators.unsized(self, :foreach, path, **options) unless block

      __visit(path, **options) { |directory| directory.__each_name(true, &block) }
      nil
    end

    def each_child(path, **options, &block)
      return Enumerators.unsized(self, :each_child, path, **options) unless block

      __visit(path, **options) { |directory| directory.__each_name(false, &block) }
      nil
    end

    def glob(pattern, positional_flags = 0, flags: positional_flags, base: nil, sort: true, &block)
      paths = Glob.find(pattern, flags, base, sort)
      return paths unless block

      paths.each(&block)
      nil
    end

    def [](*patterns, base: nil, sort: true) = Glob.find(patterns.size == 1 ? patterns[0] : patterns, 0, base, sort)

    def pwd = Paths.working_directory
    alias getwd pwd

    def home(user = nil)
      user = Posix.c_string(user) unless user.nil?
      Paths.home(user.nil? || user.empty? ? nil : user)
    end

    def exist?(path) = Files.directory?(path)

    def empty?(path)
      path = Paths.coerce(path)
      Status.of!(path, "rb_dir_s_empty_p").directory? && Dir.open(path) { |directory| directory.__childless? }
    end

    def mkdir(path, mode = 0o777)
      mode = Files.mode(mode)
      path = Paths.coerce(path)
      Posix.check(Primitive.sys_mkdir(path, mode), path, "dir_s_mkdir")
    end

    def rmdir(path)
      path = Paths.coerce(path)
      Posix.check(Primitive.sys_rmdir(path), path, "dir_s_rmdir")
    end
    alias delete rmdir
    alias unlink rmdir

    def chroot(path)
      path = Paths.coerce(path)
      Posix.check(Primitive.sys_chroot(path), path, "dir_s_chroot")
    end

    def chdir(path = undefined)
      if Primitive.undefined?(path)
        path = Primitive.sys_getenv("HOME") || Primitive.sys_getenv("LOGDIR")
        path = path ? Paths.tag(path) : raise(ArgumentError, "HOME/LOGDIR not set")
      end
      path = Paths.coerce(path)
      block_given? ? WorkingDirectory.visit(path) { yield path } : WorkingDirectory.change(path)
    end

    def fchdir(descriptor)
      descriptor = Convert.to_c_int(descriptor)
      block_given? ? WorkingDirectory.visit(descriptor) { yield } : WorkingDirectory.change(descriptor)
    end
  end

  def initialize(path, encoding: nil)
    __open(path, encoding)
  end

  def initialize_copy(_)
    @__handle = @__path = @__closed = nil
    super
  end

  def __open(path, encoding)
    @__encoding = Encodings.index(encoding) if encoding
    @__path = path = Paths.retain(Paths.coerce(path))
    __hold(Posix.check(Files.freeing_descriptors { Primitive.directory_open(path) }, path, "dir_initialize"))
  end

  def __hold(handle)
    @__handle = handle
    self
  end

  def __handle
    @__handle or raise IOError, @__closed ? "closed directory" : "uninitialized Dir"
  end

  def __location = @__path || "/proc/self/fd/#{fileno}"

  def path = @__path&.dup
  alias to_path path

  def inspect = @__path ? "#<#{Convert.class_name(self)}:#{@__path}>" : Convert.any_to_s(self)
  def fileno = Primitive.directory_descriptor(__handle)
  def chdir(&) = Dir.fchdir(fileno, &)

  def close
    return unless @__handle

    handle = __handle
    @__handle = nil
    @__closed = true
    Posix.check(Primitive.directory_close(handle), "closedir")
    nil
  end
  alias __close close

  def __next_name
    entry = Primitive.directory_read(__handle)
    Paths.import(entry[0], @__encoding || Encodings.external) if entry
  end
  alias read __next_name

  def each(&) = block_given? ? __each_name(true, &) : Enumerators.unsized(self, :each)
  def each_child(&) = block_given? ? __each_name(false, &) : Enumerators.unsized(self, :each_child)
  def children = __names(false)

  def __each_name(with_dots)
    Primitive.directory_rewind(__handle)
    while (name = __next_name)
      yield name if with_dots || !(name.b == "." || name.b == "..")
    end
    self
  end

  def __names(with_dots)
    names = []
    __each_name(with_dots) { |name| names << name }
    names
  end

  def __childless?
    __each_name(false) { return false }
    true
  end

  def rewind
    Primitive.directory_rewind(__handle)
    self
  end

  def tell = Primitive.directory_tell(__handle)
  alias pos tell

  def seek(position)
    position = Convert.to_word(position)
    Primitive.directory_seek(__handle, position >> 32, position & 0xffff_ffff)
    self
  end

  def pos=(position)
    seek(position)
    position
  end
end

module Internal
  # Dir.chdir, to a path or a descriptor.
  module WorkingDirectory
    def self.change(target)
      check_conflict
      Warnings.warn("conflicting chdir during another chdir block") if @visitor
      enter(target)
    end

    def self.visit(target)
      check_conflict
      origin = Primitive.string?(target) ? Paths.working_directory : Dir.new(".")
      outer = @visitor
      begin
        enter(target)
        @visitor = Thread.current
        yield
      ensure
        @visitor = outer
        Primitive.string?(origin) ? enter(origin) : Opening.closing(origin) { enter(origin.fileno) }
      end
    end

    def self.check_conflict
      raise "conflicting chdir during another chdir block" if @visitor && !Primitive.same?(@visitor, Thread.current)
    end

    def self.enter(target)
      result = Primitive.sys_chdir(target)
      Primitive.string?(target) ? Posix.check(result, target, "chdir_path") : Posix.check(result, "fchdir")
    end
  end
end
