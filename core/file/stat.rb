# autoload: File
class File < IO
  class Stat
    include Comparable

    def self.__new(status) = Primitive.allocate(self).__hold(status)

    def initialize(path)
      __hold(Status.of!(Paths.coerce(path), "rb_stat_init"))
    end

    def __hold(status)
      @__status = status
      self
    end

    def __status = @__status || raise(TypeError, "uninitialized File::Stat")

    def mode = __status.mode
    def size = __status.size
    def ino = __status.ino
    def dev = __status.dev
    def rdev = __status.rdev
    def nlink = __status.nlink
    def uid = __status.uid
    def gid = __status.gid
    def blksize = __status.blksize
    def blocks = __status.blocks
    def atime = __status.atime
    def mtime = __status.mtime
    def ctime = __status.ctime
    def birthtime = __status.birthtime
    def dev_major = Primitive.device_major(__status.dev)
    def dev_minor = Primitive.device_minor(__status.dev)
    def rdev_major = Primitive.device_major(__status.rdev)
    def rdev_minor = Primitive.device_minor(__status.rdev)

    def ftype = __status.ftype
    def file? = __status.file?
    def directory? = __status.directory?
    def chardev? = __status.chardev?
    def blockdev? = __status.blockdev?
    def pipe? = __status.pipe?
    def symlink? = __status.symlink?
    def socket? = __status.socket?
    def setuid? = __status.setuid?
    def setgid? = __status.setgid?
    def sticky? = __status.sticky?
    def zero? = __status.zero?
    def size? = __status.size?
    def owned? = __status.owned?
    def grpowned? = __status.grpowned?

    def world_readable? = __status.world_readable?
    def world_writable? = __status.world_writable?
    def readable? = __status.permits?(Posix::R_OK, true)
    def writable? = __status.permits?(Posix::W_OK, true)
    def executable? = __status.permits?(Posix::X_OK, true)
    def readable_real? = __status.permits?(Posix::R_OK, false)
    def writable_real? = __status.permits?(Posix::W_OK, false)
    def executable_real? = __status.permits?(Posix::X_OK, false)

    def <=>(other)
      __status.mtime <=> other.__status.mtime if Primitive.kind_of?(other, Stat)
    end

    def inspect
      return "#<#{Convert.class_name(self)}: uninitialized>" unless @__status

      "#<#{Convert.class_name(self)} dev=0x#{dev.to_s(16)}, ino=#{ino}, mode=0#{mode.to_s(8)}, nlink=#{nlink}, " \
        "uid=#{uid}, gid=#{gid}, rdev=0x#{rdev.to_s(16)}, size=#{size}, blksize=#{blksize}, blocks=#{blocks}, " \
        "atime=#{atime.inspect}, mtime=#{mtime.inspect}, ctime=#{ctime.inspect}>"
    end
  end
end
