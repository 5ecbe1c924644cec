# autoload: Internal::EmbeddedFiles

module Internal
  # Lays a binary's own files over the file system, for reading. Its source files can be listed but not read.
  module EmbeddedFiles
    FOLDER_MODE = 0o755
    DEVICE = -1

    def self.install
      @opened = {}
      Files.singleton_class.prepend(Opening)
      Status.singleton_class.prepend(Describing)
      Paths.singleton_class.prepend(Resolving)
      Glob.prepend(Globbing)
      Command.prepend(Starting)
      Dir.singleton_class.prepend(Listing)
      WorkingDirectory.singleton_class.prepend(Entering)
    end

    # The inode number of each of the program's own files and folders. A program that never asks does not pay for it.
    def self.numbers
      return @numbers if @numbers

      @numbers = { "/" => 1 }
      @folders = { "/" => [] }
      add(Embedded::LIBRARIES) if library_number(Embedded::LIBRARIES)
      Archive.own_paths.each { |path| add(path) }
      @numbers
    end

    def self.number(path) = (library_number(path) if path.start_with?(Embedded::LIBRARIES)) || numbers[path]

    # A folder shares its row with the first thing inside it, but not its length.
    def self.library_number(path)
      row = Primitive.archive_row(path) || Primitive.archive_first_row("#{path}/")
      row && ((row + 1) << 32) + path.bytesize
    end

    def self.folder?(name)
      return numbers && @folders.key?(name) unless name.start_with?(Embedded::LIBRARIES)

      Archive.folder?(name) || !Primitive.archive_row(name)
    end

    def self.add(path)
      return if @numbers.key?(path)

      @numbers[path] = @numbers.size + 1
      @folders[path] ||= [] if Archive.folder?(path)
      slash = path.byterindex("/")
      folder = slash == 0 ? "/" : path.byteslice(0, slash)
      (@folders[folder] ||= []) << path.byteslice(slash + 1, path.bytesize)
      add(folder)
    end

    # A path or an IO. It is looked at more than once, but must be converted only once.
    def self.converted(file, may_be_open = true)
      (Convert.try_convert(file, IO, :to_io) if may_be_open && !Primitive.string?(file)) || Paths.coerce(file)
    end

    # The name that a path has here, or nil.
    def self.find(path)
      return if !Primitive.string?(path = converted(path)) || path.empty?

      path = Primitive.string_copy_as(Paths.expand(path, nil, false), Encodings::UTF_8)
      path if number(path)
    end

    # The name of the embedded text that a path leads to, or nil.
    def self.readable(path)
      name = find(path)
      name = Embedded.beside_binary(Paths.expand(path, nil, false)) unless name || Paths.absolute?(path) || Status.of(path)
      name if Archive.text?(name)
    end

    def self.children(path)
      return unless (name = find(path)) && folder?(name)

      name.start_with?(Embedded::LIBRARIES) ? Primitive.archive_children("#{name}/").uniq : @folders[name]
    end

    # The copy's inode tells it from a later file with the same descriptor.
    def self.open(name)
      descriptor = Embedded.descriptor(Archive.text(name))
      @opened[descriptor] = [Primitive.sys_stat(descriptor, true)[2, 2], name]
      descriptor
    end

    def self.status_of_copy(descriptor, status)
      identity, name = @opened[descriptor]
      name && status && identity == [status.ino, status.dev] ? describe(name) : status
    end

    # What the disk says wins, unless the binary holds the file's contents.
    def self.status(file)
      return yield.then { status_of_copy(Status.target(file), it) } unless Primitive.string?(file)

      name = find(file)
      found = yield unless Archive.text?(name)
      found || (describe(name) if name)
    end

    def self.describe(name)
      fields = Primitive.sys_stat("/proc/self/exe", true)
      fields = Primitive.sys_stat("/", true) if Posix.failed?(fields)
      mode = folder?(name) ? Posix::S_IFDIR | FOLDER_MODE : Posix::S_IFREG | Archive.mode(name)
      fields[0, 4] = [mode, Archive.size(name) || 0, number(name), DEVICE]
      Status.new(fields)
    end

    # The embedded folder that is current, if one is.
    def self.current_folder = @current_folder

    # The process really goes to a folder that is then removed, so that no relative path reaches a file on the disk.
    def self.enter(name)
      empty = "#{ENV.fetch("TMPDIR", "/tmp")}/pyrope-#{$$}-#{Primitive.steady_clock}"
      Posix.check(Primitive.sys_mkdir(empty, 0o700), empty)
      Primitive.sys_chdir(empty)
      Primitive.sys_rmdir(empty)
      @current_folder = name
      0
    end

    def self.leave = @current_folder = nil

    module Entering
      def enter(target)
        name = EmbeddedFiles.find(target) if Primitive.string?(target) && EmbeddedFiles.children(target)
        return EmbeddedFiles.enter(name) if name && Posix.failed?(Primitive.sys_stat(name, true))

        target = Paths.expand(target, nil, false) if EmbeddedFiles.current_folder && Primitive.string?(target)
        super(target).tap { EmbeddedFiles.leave }
      end
    end

    # A child process cannot see embedded files, so it inherits a copy of each one that its command names.
    module Starting
      def execute
        @program = copy_of(@program)
        @arguments = @arguments.take(1) + @arguments.drop(1).map { copy_of(it) }
        super
      end

      def copy_of(word)
        name = EmbeddedFiles.find(word) if word.start_with?("/") && Posix.failed?(Primitive.sys_stat(word, true))
        return word unless Archive.text?(name)

        copy = IO.for_fd(Embedded.descriptor(Archive.text(name)), autoclose: false)
        copy.close_on_exec = false
        "/proc/self/fd/#{copy.fileno}"
      end
    end

    module Opening
      def open(path, flags, *)
        name = EmbeddedFiles.readable(path) if flags & Posix::O_ACCMODE == Posix::O_RDONLY
        name ? EmbeddedFiles.open(name) : super
      rescue Errno::ENOENT
        raise unless flags & Posix::O_ACCMODE == Posix::O_RDONLY && Embedded.source_path(Paths.expand(path, nil, false))

        raise Errno::ENOENT, "#{path} (the binary has only its compiled code: add the text with --embed)"
      end

      def accessible?(path, mode, _)
        path = Paths.coerce(path)
        return true if super

        name = EmbeddedFiles.find(path) if mode & Posix::W_OK == 0
        !name.nil? && (mode & Posix::X_OK == 0 || EmbeddedFiles.describe(name).mode & 0o111 != 0)
      end
    end

    module Describing
      def of(file, follow = true)
        file = EmbeddedFiles.converted(file, follow)
        EmbeddedFiles.status(file) { super(file, follow) }
      end

      def of_stream(stream) = EmbeddedFiles.status_of_copy(stream.descriptor, super)

      def of!(file, function, follow = true)
        file = EmbeddedFiles.converted(file, follow)
        of(file, follow) || super(file, function, follow)
      end
    end

    module Resolving
      def working_directory = EmbeddedFiles.current_folder&.dup || super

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
        children = EmbeddedFiles.children(locate(prefix)) or return found
        extra = [".", *children].map { |name| name.b } - found.map { |name, _| name.b }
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
