# autoload: Internal::Embedded

module Internal
  # The files that `pyrope build` put into this binary. They appear where they would be if the main script lay beside
  # the binary. Those of libraries are under /<pyrope>.
  module Embedded
    codes = Primitive.program_codes
    @script = codes.empty? ? nil : Primitive.code_path(codes[0])
    has_manifest = @script && Primitive.code_path(codes[-1]) == Program::MANIFEST
    @manifest = has_manifest ? Primitive.environment_run(Program.top_level(codes.pop)) : {}
    @codes = {}

    def self.any? = !@script.nil?
    def self.main_source = @manifest[:main_source]
    def self.root = @root ||= Installation.folder
    def self.main_path = @main_path ||= Paths.expand("./#{@script.rpartition("/").last}", root)

    def self.relocate(path)
      return "#{path}" unless path.start_with?(Program::RELOCATED)

      rest = path.delete_prefix(Program::RELOCATED)
      rest.start_with?(".") || root == "/" ? Paths.expand("./#{rest}", root) : "#{root}/#{rest}"
    end

    def self.load_path = any? ? @manifest.fetch(:load_path, []).map { |path| +relocate(path) } : nil

    def self.install
      EmbeddedFiles.install(@manifest[:files].transform_keys { |path| relocate(path) }) if @manifest[:files]
    end

    def self.descriptor(contents)
      descriptor = Primitive.memory_file(contents)
      descriptor < 0 ? raise(Posix.error(descriptor, "memfd_create")) : descriptor
    end

    # The path under which the binary holds this source file, or nil.
    def self.source_path(path) = any? ? spellings(path).find { |each| @codes.key?(each) } : nil

    # The main script's `__FILE__` stays as it was at the build, so a path made from it starts somewhere else.
    def self.spellings(path)
      return [path] if path.start_with?("/<pyrope>/") || @apparent_root == root

      base = @apparent_root
      steps = "./"
      until path.start_with?("#{base}/") || base.empty?
        base = base.rpartition("/").first
        steps += "../"
      end
      [path, Paths.expand(steps + path.delete_prefix("#{base}/"), root)]
    end

    def self.code(path)
      code = @codes[path]
      Primitive.code_set_path(code, path) if code
      code
    end

    def self.source_paths = @codes.keys

    if any?
      @apparent_root = Paths.expand("./..", Paths.expand(@script.start_with?("/") ? @script : "./#{@script}"))
      codes.drop(1).each { |code| @codes[relocate(Primitive.code_path(code))] = code }
    end
  end
end
