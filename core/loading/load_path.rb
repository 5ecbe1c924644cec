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

    def self.directories
      return @directories if @directories && unchanged?(LIST, @snapshot)

      entries = LIST.dup
      found = entries.map { |entry| directory(Paths.coerce(Primitive.string?(entry) ? entry.freeze : entry)) }
      # What any other entry stands for can change unseen.
      @directories = (found if entries.all? { |entry| Primitive.string?(entry) && entry.start_with?("/") })
      @snapshot = entries
      found
    end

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

      is_plain = !name.include?("./") && !name.include?("//")
      directories.each do |directory|
        path = loadable(is_plain && directory != "/" ? "#{directory}/#{name}" : Paths.expand(name, directory))
        return path if path
      end
      nil
    end

    def self.loadable(path)
      Embedded.source_path(path) || (path if readable?(path))
    end

    def self.readable?(path)
      return Primitive.program_has_archive && Archive.text?(path) if path.start_with?(Embedded::LIBRARIES)

      Files.accessible?(path, Posix::R_OK, true) && !Files.directory?(path)
    end
  end
end
