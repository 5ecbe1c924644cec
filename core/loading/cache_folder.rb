# autoload: Internal::CacheFolder

module Internal
  # The user's cache. Any failure here just means doing without it.
  module CacheFolder
    fields = Primitive.sys_stat("/proc/self/exe", true)
    @interpreter = [fields[1], fields[2], *fields[11], *fields[12]].join(" ") unless Posix.failed?(fields)
    @user = Primitive.sys_get_ids(false)[1]
    home = Primitive.sys_getenv("HOME")
    base = [Primitive.sys_getenv("XDG_CACHE_HOME"), home && "#{home}/.cache"].find { |path| path&.start_with?("/") }
    @path = "#{base}/pyrope" if base && @interpreter

    # Nil if there is none.
    def self.path = @path

    def self.user = @user

    # Tells this build of the interpreter from any other.
    def self.interpreter = @interpreter

    # Nil unless the file is this user's.
    def self.read(file)
      descriptor = Primitive.sys_open(file, Posix::O_RDONLY | Posix::O_NONBLOCK, 0)
      return if descriptor < 0

      status = Status.new(Primitive.sys_stat(descriptor, true))
      contents = Primitive.sys_read(descriptor, status.size, 0) if status.uid == @user
      Primitive.sys_close(descriptor)
      contents if Primitive.string?(contents)
    end

    # Only inside a folder of this user's, so that `sudo` leaves nothing of root's in someone's home.
    def self.make(folder)
      status = Status.of(folder)
      status ? status.uid == @user : make(Paths.directory(folder)) && Primitive.sys_mkdir(folder, 0o700) == 0
    end
  end
end
