# autoload: File, FileTest
module Internal
  # What File and FileTest both answer.
  module FileQueries
    def exist?(file) = !Status.of(file).nil?
    def size(file) = Status.of!(file, "rb_file_s_size").size
    def size?(file) = Status.of(file)&.size?
    def world_readable?(file) = Status.of(file)&.world_readable?
    def world_writable?(file) = Status.of(file)&.world_writable?
    def symlink?(path) = Status.of(path, false)&.symlink? || false
    def file?(file) = Files.regular?(file)
    def directory?(file) = Files.directory?(file)
    def chardev?(file) = Status.of(file)&.chardev? || false
    def blockdev?(file) = Status.of(file)&.blockdev? || false
    def pipe?(file) = Status.of(file)&.pipe? || false
    def socket?(file) = Status.of(file)&.socket? || false
    def setuid?(file) = Status.of(file)&.setuid? || false
    def setgid?(file) = Status.of(file)&.setgid? || false
    def sticky?(file) = Status.of(file)&.sticky? || false
    def owned?(file) = Status.of(file)&.owned? || false
    def grpowned?(file) = Status.of(file)&.grpowned? || false
    def zero?(file) = Status.of(file)&.zero? || false
    alias empty? zero?

    def readable?(path) = Files.accessible?(path, Posix::R_OK, true)
    def writable?(path) = Files.accessible?(path, Posix::W_OK, true)
    def executable?(path) = Files.accessible?(path, Posix::X_OK, true)
    def readable_real?(path) = Files.accessible?(path, Posix::R_OK, false)
    def writable_real?(path) = Files.accessible?(path, Posix::W_OK, false)
    def executable_real?(path) = Files.accessible?(path, Posix::X_OK, false)

    def identical?(file, other)
      first, second = Status.of(file), Status.of(other)
      first && second ? first.same_file?(second) : false
    end

    def self.copy_to(owner, visibility)
      Primitive.module_methods(self).each do |name, method|
        Primitive.method_store(owner, name, Primitive.method_copy(method, owner, visibility))
      end
    end
  end
end

module FileTest
  FileQueries.copy_to(self, Methods::PRIVATE)
  FileQueries.copy_to(Primitive.singleton_class(self), Methods::PUBLIC)
end

class File < IO
  Constants = FileConstants
  Separator = SEPARATOR = "/"
  ALT_SEPARATOR = nil
  PATH_SEPARATOR = ":"

  FileQueries.copy_to(Primitive.singleton_class(self), Methods::PUBLIC)

  class << self
    def path(path) = Primitive.string_copy(Paths.coerce(path))
    def join(*items) = Paths.join(items)
    def split(path) = [dirname(path = Paths.coerce(path)), Paths.base(path)]
    def expand_path(path, base = nil) = Paths.expand(path, base)
    def absolute_path(path, base = nil) = Paths.expand(path, base, false)
    def absolute_path?(path) = Paths.absolute?(Paths.coerce(path))
    def realpath(path, base = nil) = Paths.real(path, base)
    def realdirpath(path, base = nil) = Paths.real_directory(path, base)

    def basename(path, suffix = undefined)
      unless Primitive.undefined?(suffix)
        suffix = Convert.to_str(suffix)
        Paths.check_encoding(suffix)
      end
      name = Paths.base(Paths.coerce(path))
      return name if Primitive.undefined?(suffix) || Primitive.string_common_encoding(name, suffix) < 0

      Paths.without_suffix(name, Posix.without_nul(suffix))
    end

    def dirname(path, levels = 1)
      levels = Convert.to_c_int(levels)
      raise ArgumentError, "negative level: #{levels}" if levels < 0

      Paths.directory(Paths.coerce(path), levels)
    end

    def extname(path)
      name = Paths.base(Paths.coerce(path))
      start = Paths.extension_start(name)
      start < name.bytesize ? Paths.part(name, start, name.bytesize) : "".b
    end

    def fnmatch(pattern, path, flags = 0)
      flags = Convert.to_c_int(flags)
      Wildcards.match?(Posix.c_string(pattern), Paths.coerce(path), flags)
    end
    alias fnmatch? fnmatch

    def stat(path) = Stat.__new(Status.of!(Paths.coerce(path), "rb_file_s_stat"))
    def lstat(path) = Stat.__new(Status.of!(path, "rb_file_s_lstat", false))
    def ftype(path) = Status.of!(path, "rb_file_s_ftype", false).ftype
    def atime(file) = Status.of!(file, "rb_file_s_atime").atime
    def mtime(file) = Status.of!(file, "rb_file_s_mtime").mtime
    def ctime(file) = Status.of!(file, "rb_file_s_ctime").ctime
    def birthtime(file) = Status.of!(file, "rb_file_s_birthtime").birthtime

    def delete(*paths) = Files.apply(paths) { |path| Primitive.sys_unlink(path) }
    alias unlink delete

    def chmod(mode, *paths) = __chmod(Files.mode(mode), paths, true)
    def lchmod(mode, *paths) = __chmod(Files.mode(mode), paths, false)
    def __chmod(mode, paths, follow) = Files.apply(paths) { |path| Primitive.sys_chmod(path, mode, follow) }

    def chown(owner, group, *paths) = __chown(Files.id(owner), Files.id(group), paths, true)
    def lchown(owner, group, *paths) = __chown(Files.id(owner), Files.id(group), paths, false)

    def __chown(owner, group, paths, follow)
      Files.apply(paths) { |path| Primitive.sys_chown(path, owner, group, follow) }
    end

    def utime(accessed, modified, *paths) = Files.set_times(accessed, modified, paths, true)
    def lutime(accessed, modified, *paths) = Files.set_times(accessed, modified, paths, false)

    def rename(from, to) = Files.apply_to_pair(from, to, "rb_file_s_rename") { Primitive.sys_rename(_1, _2) }
    def link(from, to) = Files.apply_to_pair(from, to, "rb_file_s_link") { Primitive.sys_link(_1, _2) }
    def symlink(from, to) = Files.apply_to_pair(from, to, "rb_file_s_symlink") { Primitive.sys_symlink(_1, _2) }

    def readlink(path)
      path = Paths.coerce(path)
      Paths.tag(Posix.check(Primitive.sys_readlink(path), path, "rb_readlink"))
    end

    def truncate(path, length)
      length = Convert.to_long(length)
      path = Paths.coerce(path)
      Posix.check(Primitive.sys_truncate(path, length), path, "rb_file_s_truncate")
    end

    def mkfifo(path, mode = 0o666)
      path = Paths.coerce(path)
      Posix.check(Primitive.sys_mkfifo(path, Files.mode(mode)), path, "rb_file_s_mkfifo")
    end

    def umask(mask = undefined)
      return Primitive.sys_umask(Files.mode(mask)) unless Primitive.undefined?(mask)

      mask = Primitive.sys_umask(0)
      Primitive.sys_umask(mask)
      mask
    end
  end

  def initialize(path, mode = nil, permissions = undefined, **options)
    raise "reinitializing File" if @__stream

    if Primitive.undefined?(permissions)
      permissions = nil
      descriptor = Convert.try_int(path) unless Primitive.string?(path)
      return super(descriptor, mode, **options) if descriptor
    end
    __attach(Opening.file(Paths.coerce(path), mode, options, permissions))
  end

  def atime = Status.of_stream(__stream).atime
  def mtime = Status.of_stream(__stream).mtime
  def ctime = Status.of_stream(__stream).ctime
  def birthtime = Status.of_stream(__stream).birthtime

  def lstat
    path = __open_stream.path
    File.lstat(path) if path
  end

  def size
    __open_stream.drain
    Status.of_stream(__stream).size
  end

  def chmod(mode)
    mode = Files.mode(mode)
    __stream.check(Primitive.sys_chmod(__stream.descriptor, mode, true))
  end

  def chown(owner, group)
    owner, group = Files.id(owner), Files.id(group)
    __stream.check(Primitive.sys_chown(__stream.descriptor, owner, group, true))
  end

  def truncate(length)
    length = Convert.to_long(length)
    stream = __stream
    stream.check_writable
    stream.drain
    stream.check(Primitive.sys_ftruncate(stream.descriptor, length), "rb_file_truncate")
  end

  def flock(operation)
    operation = Convert.to_c_int(operation)
    stream = __open_stream
    stream.drain
    attempt = Stream.shared? ? operation | LOCK_NB : operation
    while (result = Posix.restarting { Primitive.sys_flock(stream.descriptor, attempt) }) == -Posix::EAGAIN
      return false if operation & LOCK_NB != 0

      Scheduler.sleep_until(Intervals.deadline(0.01))
    end
    stream.check(result)
  end
end
