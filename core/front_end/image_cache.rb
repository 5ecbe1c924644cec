# autoload: Internal::ImageCache

module Internal
  # Keeps the images of the files that `pyrope-ruby` has loaded, in the user's cache folder. An entry repeats all that
  # its image was made from, so a stale one cannot be mistaken for a fresh one. Any failure just means compiling.
  module ImageCache
    # Bounds the cache. Paths that share a slot only displace each other.
    SLOTS = 1 << 16
    LENGTH_SIZE = 4

    # Yields for a new image. `settings` are the compiler's.
    def self.fetch(source, path, settings)
      return yield if folder.nil?

      file = "#{folder}/#{slot(path)}"
      key = Primitive.bytes_join("\0", [@runtime, settings, path, "#{source.bytesize}", source])
      read(file, key) || yield.tap { |image| write(file, key, image) }
    end

    def self.folder
      return @folder if @runtime

      fields = Primitive.sys_stat(Installation.executable, true)
      @runtime = Posix.failed?(fields) ? "" : [fields[1], fields[2], *fields[11], *fields[12]].join(" ")
      @user = Primitive.sys_get_ids(false)[1]
      home = Primitive.sys_getenv("HOME")
      base = [Primitive.sys_getenv("XDG_CACHE_HOME"), home && "#{home}/.cache"].find { |path| path&.start_with?("/") }
      @folder = base && !@runtime.empty? ? "#{base}/pyrope/images" : nil
    end

    def self.slot(path)
      code = index = 0
      while (byte = path.getbyte(index))
        code = (code * 1_000_003 + byte) % 0x7fff_ffff
        index += 1
      end
      code % SLOTS
    end

    # An entry is the key, the image and the image's length.
    def self.read(file, key)
      descriptor = Primitive.sys_open(file, Posix::O_RDONLY | Posix::O_NONBLOCK, 0)
      return if descriptor < 0

      status = Status.new(Primitive.sys_stat(descriptor, true))
      entry = Primitive.sys_read(descriptor, status.size, 0) if status.uid == @user
      Primitive.sys_close(descriptor)
      return unless Primitive.string?(entry) && Primitive.string_has_bytes_at(entry, 0, key)

      length = entry.bytesize - key.bytesize - LENGTH_SIZE
      is_whole = length > 0 && Primitive.string_has_bytes_at(entry, key.bytesize + length, encoded(length))
      Primitive.string_byteslice(entry, key.bytesize, length) if is_whole
    end

    def self.write(file, key, image)
      return unless @has_folder ||= make_folder(folder)

      draft = "#{file}.#{$$}"
      descriptor = Primitive.sys_open(draft, Posix::O_WRONLY | Posix::O_CREAT | Posix::O_EXCL, 0o600)
      return if descriptor < 0

      entry = Primitive.bytes_join("", [key, image, encoded(image.bytesize)])
      is_whole = Primitive.sys_write(descriptor, entry, 0) == entry.bytesize
      is_whole = false if Primitive.sys_close(descriptor) < 0
      Primitive.sys_unlink(draft) unless is_whole && Primitive.sys_rename(draft, file) == 0
    end

    # Only inside a folder of this user's, so that `sudo` leaves nothing of root's in someone's home.
    def self.make_folder(path)
      status = Status.of(path)
      status ? status.uid == @user : make_folder(Paths.directory(path)) && Primitive.sys_mkdir(path, 0o700) == 0
    end

    def self.encoded(length) = Primitive.bytes_from_word(length, LENGTH_SIZE)
  end
end
