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
      return yield if CacheFolder.path.nil?

      file = "#{folder}/#{Primitive.string_checksum(path) % SLOTS}"
      key = Primitive.bytes_join("\0", [CacheFolder.interpreter, settings, path, "#{source.bytesize}", source])
      read(file, key) || yield.tap { |image| write(file, key, image) }
    end

    def self.folder = "#{CacheFolder.path}/images"

    # An entry is the key, the image and the image's length.
    def self.read(file, key)
      entry = CacheFolder.read(file)
      return unless entry && Primitive.string_has_bytes_at(entry, 0, key)

      length = entry.bytesize - key.bytesize - LENGTH_SIZE
      is_whole = length > 0 && Primitive.string_has_bytes_at(entry, key.bytesize + length, encoded(length))
      Primitive.string_byteslice(entry, key.bytesize, length) if is_whole
    end

    def self.write(file, key, image)
      return unless @has_folder ||= CacheFolder.make(folder)

      draft = "#{file}.#{$$}"
      descriptor = Primitive.sys_open(draft, Posix::O_WRONLY | Posix::O_CREAT | Posix::O_EXCL, 0o600)
      return if descriptor < 0

      entry = Primitive.bytes_join("", [key, image, encoded(image.bytesize)])
      is_whole = Primitive.sys_write(descriptor, entry, 0) == entry.bytesize
      is_whole = false if Primitive.sys_close(descriptor) < 0
      Primitive.sys_unlink(draft) unless is_whole && Primitive.sys_rename(draft, file) == 0
    end

    def self.encoded(length) = Primitive.bytes_from_word(length, LENGTH_SIZE)
  end
end
