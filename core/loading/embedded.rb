# autoload: Internal::Embedded

module Internal
  # The files that `pyrope build` put into this binary. They appear where they would be if the main script lay beside
  # the binary. Those of libraries are under /<pyrope>.
  module Embedded
    LIBRARIES = "/<pyrope>"
    RUBYGEMS = "/<pyrope>/lib/ruby/4.0.0/rubygems.rb"
    BUNDLER = "/<pyrope>/lib/ruby/4.0.0/bundler.rb"

    @is_binary = Primitive.program_unit_count > 0
    @manifest = @is_binary && Program.manifest ? Primitive.environment_run(Program.top_level(Program.manifest)) : {}

    def self.any? = @is_binary
    def self.main_source = @manifest[:main_source]
    def self.gems = @manifest.fetch(:gems, {})
    def self.extensions = @manifest.fetch(:extensions, {})
    def self.gemfile = @manifest[:gemfile]
    def self.dependencies = @manifest.fetch(:dependencies, [])
    def self.root = @root ||= Installation.folder
    def self.main_path = @main_path ||= Paths.expand("./#{Program.script.rpartition("/").last}", root)
    def self.real_main_path = Primitive.program_takes_binary_name ? Installation.executable : main_path

    def self.relocate(path)
      return "#{path}" unless path.start_with?(Program::RELOCATED)

      rest = path.delete_prefix(Program::RELOCATED)
      rest.start_with?(".") || root == "/" ? Paths.expand("./#{rest}", root) : "#{root}/#{rest}"
    end

    def self.load_path = any? ? @manifest.fetch(:load_path, []).map { |path| +relocate(path) } : nil

    def self.install
      # A script that finds other files by its own name must go by one in the binary's folder.
      Program.rename(real_main_path) if @manifest[:locates_itself] && Paths.expand(Program.path, nil, false) != real_main_path
      EmbeddedFiles.install if @manifest[:shows_files]
    end

    def self.descriptor(contents)
      descriptor = Primitive.memory_file(contents)
      descriptor < 0 ? raise(Posix.error(descriptor, "memfd_create")) : descriptor
    end

    # The path under which the binary holds this source file, or nil.
    def self.source_path(path)
      return unless any?

      found = @links[path] || (path if source?(path))
      return found if found || !(original = beside_binary(path))

      found = @links[original] || (original if source?(original))
      found unless found && Files.regular?(path)
    end

    def self.source?(path) = any? && Archive.source?(path)

    # Takes a path from the current folder as one from the folder that the build ran in, as in `require "./helper"`.
    def self.beside_binary(path)
      return if @manifest[:build_folder].nil? || path.start_with?("/<pyrope>/")

      here = Paths.working_directory.delete_suffix("/")
      Paths.expand(".#{path.delete_prefix(here)}", relocate(@manifest[:build_folder])) if path.start_with?("#{here}/")
    end

    # Coverage must compile a file again, which takes its text.
    def self.is_measured=(is_measured)
      @is_measured = is_measured
    end

    def self.code(path)
      return if !any? || (@is_measured && Archive.text?(path))

      code = Archive.code(path) or return
      warn_of_unmeasured(path) if @is_measured && !path.start_with?(LIBRARIES)
      Primitive.code_set_path(code, path)
      code
    end

    def self.warn_of_unmeasured(path)
      Warnings.warn("Coverage cannot measure #{path}: the binary has only its compiled code. Add the text with --embed.")
    end

    # Whatever lies there on the disk, such as the link from /lib to /usr/lib.
    def self.source_folder?(path)
      path.start_with?(LIBRARIES) || (any? && Archive.own_paths.any? { it.start_with?("#{path}/") && source?(it) })
    end

    @links = @manifest.fetch(:links, {}).to_h { |link, target| [relocate(link), relocate(target)] }
  end
end
