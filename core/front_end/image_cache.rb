# autoload: Internal::ImageCache

module Internal
  # Keeps the images of the files that `pyrope-ruby` has loaded, in the user's cache folder. An entry repeats all that
  # its image was made from, so a stale one cannot be mistaken for a fresh one. Any failure just means compiling.
  module ImageCache
    # Bounds the cache. Paths that share a slot only displace each other.
    SLOTS = 1 << 16
    CHECKSUM_SIZE = 8

    # Yields for a new image. `settings` are the compiler's.
    def self.fetch(source, path, settings)
      return yield if CacheFolder.path.nil?

      file = "#{folder}/#{Primitive.string_checksum(path) % SLOTS}"
      key = Primitive.bytes_join("\0", [CacheFolder.interpreter, settings, path, "#{source.bytesize}", source])
      read(file, key) || yield.tap { |image| write(file, key, image) }
    end

    def self.folder = "#{CacheFolder.path}/images"

    # An entry is the key, the image and the image's checksum.
    def self.read(file, key)
      entry = CacheFolder.read(file)
      return unless entry && Primitive.string_has_bytes_at(entry, 0, key)

      length = entry.bytesize - key.bytesize - CHECKSUM_SIZE
      image = Primitive.string_byteslice(entry, key.bytesize, length) if length > 0
      image if image && Primitive.string_has_bytes_at(entry, key.bytesize + length, checksum(image))
    end

    def self.write(file, key, image)
      entry = Primitive.bytes_join("", [key, image, checksum(image)])
      return unless Primitive.file_size_allowed?(entry.bytesize) && (@has_folder ||= CacheFolder.make(folder))

      draft = "#{file}.#{$$}"
      descriptor = Primitive.sys_open(draft, Posix::O_WRONLY | Posix::O_CREAT | Posix::O_EXCL, 0o600)
      return if descriptor < 0

      is_whole = Primitive.sys_write(descriptor, entry, 0) == entry.bytesize
      is_whole = false if Primitive.sys_close(descriptor) < 0
      Primitive.sys_unlink(draft) unless is_whole && Primitive.sys_rename(draft, file) == 0
    end

    def self.checksum(image) = Primitive.bytes_from_word(Primitive.string_checksum(image), CHECKSUM_SIZE)
  end
end
