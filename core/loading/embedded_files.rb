# autoload: Internal::EmbeddedFiles

module Internal
  # Lays a binary's own files over the file system, for reading. Its source files can be listed but not read.
  module EmbeddedFiles
    FILE_MODE = 0o100444
    FOLDER_MODE = 0o040555

    def self.install(contents)
      @contents = contents
      @folders = {}
      @numbers = {}
      [*contents.keys, *Embedded.source_paths].each { |path| add(path) }
      Files.singleton_class.prepend(Opening)
      Status.singleton_class.prepend(Describing)
      Paths.singleton_class.prepend(Resolving)
      Glob.prepend(Globbing)
      Dir.singleton_class.prepend(Listing)
    end

    def self.add(path)
      return if @numbers.key?(path)

      @numbers[path] = @numbers.size + 1
      return if path == "/"

      (@folders[Paths.directory(path)] ||= []) << Paths.base(path)
      add(Paths.directory(path))
    end

    # A path is looked up twice, but must be converted only once. What stands for an open file stays as it is.
    def self.converted(file) = Convert.responds?(file, :to_io) ? file : Paths.coerce(file)

    # The name that a path has here, or nil.
    def self.find(path)
      return if !Primitive.string?(path = converted(path)) || path.empty?

      path = Primitive.string_copy_as(Paths.expand(path, nil, false), Encodings::UTF_8)
      path if @numbers.key?(path)
    end

    def self.contents(path)
      name = find(path)
      return @contents[name] if name || Paths.absolute?(path) || Status.of(path)

      @contents[Embedded.beside_binary(Paths.expand(path, nil, false))]
    end

    def self.children(path) = @folders[find(path)]

    # What the disk says wins, unless the binary holds the file's contents.
    def self.status(path)
      name = find(path)
      found = yield unless @contents.key?(name)
      return found if found || name.nil?

      fields = Primitive.sys_stat("/proc/self/exe", true)
      fields = Primitive.sys_stat("/", true) if Posix.failed?(fields)
      fields[0, 3] = [@folders.key?(name) ? FOLDER_MODE : FILE_MODE, @contents[name]&.bytesize || 0, @numbers[name]]
      Status.new(fields)
    end

    module Opening
      def open(path, flags, *)
        contents = EmbeddedFiles.contents(path) if flags & Posix::O_ACCMODE == Posix::O_RDONLY
        contents ? Embedded.descriptor(contents) : super
      end

      def accessible?(path, mode, _)
        path = Paths.coerce(path)
        super || (mode & ~Posix::R_OK == 0 && !EmbeddedFiles.find(path).nil?)
      end
    end

    module Describing
      def of(file, follow = true)
        file = EmbeddedFiles.converted(file)
        EmbeddedFiles.status(file) { super(file, follow) }
      end

      def of!(file, function, follow = true)
        file = EmbeddedFiles.converted(file)
        of(file, follow) || super(file, function, follow)
      end
    end

    module Resolving
      def real(path, base = nil)
        path = coerce(path)
        super
      rescue Errno::ENOENT
        EmbeddedFiles.find(path = relative_to(path, base)) ? expand(path, nil, false) : raise
      end
    end

    module Globbing
      def entries(prefix)
        found = super
        folder = locate(prefix)
        extra = (EmbeddedFiles.children(folder) || []).map { |name| name.b } - found.map { |name, _| name.b }
        extra.empty? ? found : (found + extra.map { |name| [name, Posix::DT_UNKNOWN] }).sort_by { |name, _| name }
      end
    end

    module Listing
      def children(path, **)
        extra = EmbeddedFiles.children(path = Paths.coerce(path)) or return super
        extra = extra.map { |name| name.dup }
        Posix.failed?(Primitive.sys_stat(path, true)) ? extra : super | extra
      end

      def entries(path, **)
        EmbeddedFiles.children(path = Paths.coerce(path)) ? [+".", +"..", *children(path, **)] : super
      end

      def each_child(path, **, &block) = block ? children(path, **).each(&block) && nil : super
      def foreach(path, **, &block) = block ? entries(path, **).each(&block) && nil : super
    end
  end
end
