# autoload: Internal::ImageCache

module Internal
  # Keeps the images of what `pyrope-ruby` has loaded, in the user's cache folder. An entry's key has all that its image
  # was made from, so a stale one cannot be mistaken for a fresh one. Any failure just means compiling.
  module ImageCache
    # These primes bound the cache. Each gives a name one slot, as among a program's hundreds of files some would share
    # their only one, and displace each other at every run.
    MODULI = [65_521, 65_519]
    CHECKSUM_SIZE = 8

    # Yields for new contents, and keeps them unless they are nil. The parts of the key are Strings.
    def self.fetch(name, parts)
      return yield if CacheFolder.path.nil?

      read(name, parts) || yield&.tap { |contents| write(name, parts, contents) }
    end

    def self.folder = @folder ||= "#{CacheFolder.path}/images"
    def self.file(name, choice) = "#{folder}/#{Primitive.string_checksum(name) % MODULI[choice]}"
    def self.key(name, parts) = Primitive.bytes_join("\0", [*parts, CacheFolder.interpreter, name, ""])

    def self.read(name, parts)
      key = key(name, parts)
      Primitive.cache_entry_read(file(name, 0), key, CacheFolder.user) ||
        Primitive.cache_entry_read(file(name, 1), key, CacheFolder.user)
    end

    def self.write(name, parts, contents)
      entry = Primitive.bytes_join("", [contents, checksum(contents), key(name, parts)])
      return unless Primitive.file_size_allowed?(entry.bytesize) && (@has_folder ||= CacheFolder.make(folder))

      file = file(name, taken?(file(name, 0), name) ? 1 : 0)
      draft = "#{file}.#{$$}"
      descriptor = Primitive.sys_open(draft, Posix::O_WRONLY | Posix::O_CREAT | Posix::O_EXCL, 0o600)
      return if descriptor < 0

      is_whole = Primitive.sys_write(descriptor, entry, 0) == entry.bytesize
      is_whole = false if Primitive.sys_close(descriptor) < 0
      Primitive.sys_unlink(draft) unless is_whole && Primitive.sys_rename(draft, file) == 0
    end

    # Whether it has this interpreter's entry for another name.
    def self.taken?(file, name)
      entry = CacheFolder.read(file) or return false
      Primitive.string_find(entry, CacheFolder.interpreter, 0) >= 0 && !entry.end_with?(Compiler.bytes("\0#{name}\0"))
    end

    def self.checksum(contents) = Primitive.bytes_from_word(Primitive.string_checksum(contents), CHECKSUM_SIZE)
  end
end
