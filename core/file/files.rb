# autoload: Internal::Files, Internal::Status
module Internal
  # Files by name, for the core's own use.
  module Files
    # Garbage may be holding descriptors open.
    def self.freeing_descriptors
      result = yield
      return result unless Primitive.same?(result, -Posix::EMFILE) || Primitive.same?(result, -Posix::ENFILE)

      Primitive.heap_collect(true)
      yield
    end

    def self.open(path, flags, permissions = nil, function = "rb_sysopen")
      permissions = permissions.nil? ? 0o666 : Convert.to_c_int(permissions)
      result = Posix.restarting do
        freeing_descriptors do
          next Primitive.sys_open(path, flags, permissions) unless Stream.shared? && waits_to_open?(path, flags)

          Background.await(Primitive.background_open(path, flags, permissions))
        end
      end
      Posix.check(result, path, function)
    end

    # One end of a FIFO waits for the other, which another thread may be about to open.
    def self.waits_to_open?(path, flags) = flags & Posix::O_NONBLOCK == 0 && Status.of(path)&.pipe?

    def self.read(path)
      stream = Stream.new(open(path, Posix::O_RDONLY), true, false, path)
      begin
        stream.fill_completely
        stream.take_bytes(stream.unread)
      ensure
        stream.close
      end
    end

    def self.regular?(path) = Status.of(path)&.file? || false
    def self.directory?(path) = Status.of(path)&.directory? || false

    def self.apply(paths)
      paths.map { |path| Paths.coerce(path) }.each { |path| Posix.check(yield(path), path, "apply2files") }.size
    end

    def self.apply_to_pair(from, to, function)
      from, to = Paths.coerce(from), Paths.coerce(to)
      result = yield from, to
      Posix.check(result, to, "syserr_fail2_in") if result == -Posix::EEXIST
      Posix.check(result, "(#{from}, #{to})", function)
    end

    def self.id(value) = value.nil? ? -1 : Convert.to_long(value)

    def self.mode(value)
      mode = Convert.to_long(value)
      raise RangeError, "integer #{mode} too big to convert to 'unsigned int'" if mode > 0xffff_ffff

      mode
    end

    def self.set_times(accessed, modified, paths, follow)
      accessed, modified = [accessed, modified].map { |time| time && Moments.to_timespec(time) }
      apply(paths) { |path| Primitive.sys_utime(path, accessed, modified, follow) }
    end

    def self.accessible?(path, mode, effective) = Primitive.sys_access(Paths.coerce(path), mode, effective) == 0
  end

  # What `stat` says of a file.
  class Status
    TYPE_NAMES = {
      Posix::S_IFREG => "file", Posix::S_IFDIR => "directory", Posix::S_IFCHR => "characterSpecial",
      Posix::S_IFBLK => "blockSpecial", Posix::S_IFIFO => "fifo", Posix::S_IFLNK => "link", Posix::S_IFSOCK => "socket"
    }

    attr_reader :mode, :size, :ino, :dev, :rdev, :nlink, :uid, :gid, :blksize, :blocks

    def self.target(file)
      io = Convert.try_convert(file, IO, :to_io) unless Primitive.string?(file)
      io ? io.__stream.descriptor : Paths.coerce(file)
    end

    # Of a path or an IO; nil if the call fails.
    def self.of(file, follow = true)
      fields = Primitive.sys_stat(follow ? target(file) : Paths.coerce(file), follow)
      new(fields) unless Primitive.fixnum?(fields)
    end

    def self.of!(file, function, follow = true)
      target = follow ? target(file) : Paths.coerce(file)
      new(Posix.check(Primitive.sys_stat(target, follow), Primitive.string?(target) ? target : nil, function))
    end

    def self.of_stream(stream) = new(stream.check(Primitive.sys_stat(stream.descriptor, true)))

    def initialize(fields)
      @mode, @size, @ino, @dev, @rdev, @nlink, @uid, @gid, @blksize, @blocks,
        @atime, @mtime, @ctime, @birthtime = fields
    end

    def atime = Moments.from_timespec(@atime)
    def mtime = Moments.from_timespec(@mtime)
    def ctime = Moments.from_timespec(@ctime)

    def birthtime
      @birthtime or raise NotImplementedError, "birthtime is unimplemented on this filesystem"
      Moments.from_timespec(@birthtime)
    end

    def type = @mode & Posix::S_IFMT
    def ftype = Primitive.string_copy_as(TYPE_NAMES.fetch(type, "unknown"), Encodings::US_ASCII)
    def file? = type == Posix::S_IFREG
    def directory? = type == Posix::S_IFDIR
    def chardev? = type == Posix::S_IFCHR
    def blockdev? = type == Posix::S_IFBLK
    def pipe? = type == Posix::S_IFIFO
    def symlink? = type == Posix::S_IFLNK
    def socket? = type == Posix::S_IFSOCK
    def setuid? = @mode & Posix::S_ISUID != 0
    def setgid? = @mode & Posix::S_ISGID != 0
    def sticky? = @mode & Posix::S_ISVTX != 0
    def zero? = @size == 0
    def size? = (@size unless @size == 0)
    def world_readable? = (@mode & 0o777 if @mode & 0o004 != 0)
    def world_writable? = (@mode & 0o777 if @mode & 0o002 != 0)
    def owned? = @uid == Primitive.sys_get_ids(false)[1]
    def grpowned? = Primitive.sys_get_ids(true).first(2).include?(@gid) || Primitive.sys_getgroups.include?(@gid)
    def same_file?(other) = @dev == other.dev && @ino == other.ino

    def permits?(access, effective)
      user = Primitive.sys_get_ids(false)[effective ? 1 : 0]
      return access != Posix::X_OK || @mode & 0o111 != 0 if user == 0
      return @mode & (access << 6) != 0 if user == @uid

      @mode & (grpowned? ? access << 3 : access) != 0
    end
  end
end
