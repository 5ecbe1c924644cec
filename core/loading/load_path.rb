# autoload: Internal::LoadPath

module Internal
  # $LOAD_PATH, and the search for a file in it.
  module LoadPath
    LIST = Embedded.load_path || Installation.load_path

    def LIST.resolve_feature_path(feature)
      feature = Paths.coerce(feature)
      if (path = LoadPath.find_source(feature)) then [:rb, path]
      elsif (path = NativeLibrary.find(feature)) then [:so, "#{Installation.library}/#{path}"]
      end
    end

    @expanded = {}
    @listings = {}
    @real_folders = {}

    def self.directories
      return @directories if @directories && unchanged?(LIST, @snapshot)

      entries = LIST.dup
      found = entries.map { |entry| directory(Paths.coerce(Primitive.string?(entry) ? entry.freeze : entry)) }
      # What any other entry stands for can change unseen.
      @directories = (found if entries.all? { |entry| Primitive.string?(entry) && entry.start_with?("/") })
      @snapshot = entries
      @candidates = {}
      @uninstalled = nil
      found
    end

    # Whether all its entries were absolute paths when `directories` last looked.
    def self.absolute? = !@directories.nil?

    def self.unchanged?(list, snapshot) = list.size == snapshot.size && Primitive.array_skip_same(list, snapshot, 0) == list.size

    def self.directory(entry)
      return Paths.expand(entry).then { |path| real(path) || path } unless entry.start_with?("/")

      @expanded.fetch(entry) do
        path = Paths.expand(entry)
        found = path.start_with?(Embedded::LIBRARIES) ? path : real(path)
        found ? @expanded[entry] = found : path
      end
    end

    def self.real(path)
      Paths.real(path) if !Embedded.source_folder?(path) && Files.directory?(path)
    rescue SystemCallError
      nil
    end

    # Whether the name says where the file is, so that no search applies.
    def self.anchored?(name) = name.start_with?("/", "./", "../", "~")

    def self.find_source(feature)
      return if Libraries::REPLACEMENTS.include?(feature)
      return if feature.end_with?(".so") && NativeLibrary.find(feature)

      find(feature.end_with?(".rb") ? feature : "#{feature}.rb")
    end

    def self.find(name)
      return loadable(Paths.expand(name)) if anchored?(name)

      all = directories
      return find_in(all, name, false) if name.include?("./") || name.include?("//")

      likely = candidates(all, name)
      find_in(likely, name, true) || (find_in(all, name, true) if likely.size < all.size && !Embedded.any?)
    end

    # A Ruby file or a C extension, in the folders that may change.
    def self.find_uninstalled(feature)
      all = directories
      folders = @uninstalled ||= Lists.select(all) { |directory| listing(directory).nil? }
      return if folders.empty?
      return find_in(folders, feature, false) if feature.end_with?(".rb", ".so")

      find_in(folders, "#{feature}.rb", false) || find_in(folders, "#{feature}.so", false)
    end

    def self.find_in(directories, name, is_plain)
      Lists.each(directories) do |directory|
        path = loadable(is_plain && directory != "/" ? "#{directory}/#{name}" : Paths.expand(name, directory))
        return path if path
      end
      nil
    end

    # Leaves out the installed libraries' folders that lack the first part of the name.
    def self.candidates(directories, name)
      slash = Primitive.string_find_byte(name, Paths::SLASH, 0)
      first = slash < 0 ? name : Primitive.string_byteslice(name, 0, slash)
      return directories unless Primitive.string_is_ascii(first)

      @candidates[first] ||= Lists.select(directories) { |directory| (names = listing(directory)).nil? || names.key?(first) }
    end

    def self.listing(directory) = @listings.fetch(directory) { @listings[directory] = (names_in(directory) if installed?(directory)) }

    def self.names_in(directory)
      return Primitive.archive_children("#{directory}/").to_h { [it, true] } if Embedded.any?

      handle = Primitive.directory_open(directory)
      return if Posix.failed?(handle)

      names = {}
      while (entry = Primitive.directory_read(handle))
        names[entry[0]] = true
      end
      Primitive.directory_close(handle)
      names
    end

    # The standard library and installed gems do not change while a program runs.
    def self.installed?(folder)
      return folder.start_with?(Embedded::LIBRARIES) if Embedded.any?
      return true if folder.start_with?("#{Installation.prefix}/lib/ruby/")

      at = Primitive.string_find_last(folder, "/gems/", folder.bytesize)
      return false if at < 0

      name_end = Primitive.string_find_byte(folder, Paths::SLASH, at + 6)
      name = Paths.part(folder, at + 6, name_end < 0 ? folder.bytesize : name_end)
      Primitive.loadable_file?("#{Paths.part(folder, 0, at)}/specifications/#{name}.gemspec")
    end

    # Resolving takes a system call for each part of a path, so an installed library's folder is resolved only once.
    def self.real_file(path)
      slash = Paths.before_name(path, path.bytesize)
      folder = Paths.part(path, 0, slash)
      real = @real_folders.fetch(folder) { @real_folders[folder] = (Paths.real(folder) if installed?(folder)) }
      return Paths.real(path) unless real && Primitive.same?(Primitive.sys_readlink(path), -Posix::EINVAL)

      "#{real}/#{Paths.part(path, slash, path.bytesize)}"
    end

    def self.loadable(path)
      Embedded.source_path(path) || (path if readable?(path))
    end

    def self.readable?(path)
      return Embedded.any? && Archive.text?(path) if path.start_with?(Embedded::LIBRARIES)

      Primitive.loadable_file?(path) || (Embedded.any? && Archive.text?(path))
    end
  end
end
