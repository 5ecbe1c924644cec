# autoload: Internal::Script

module Internal
  # The main script of `pyrope-ruby`: the lines of -e, standard input, or a file.
  class Script
    def self.define_data(path, offset, contents)
      return if path == "-e"

      whole = Embedded.main_source
      is_on_disk = whole.nil? && path != "-" && Files.regular?(path)
      file = is_on_disk ? File.new(path) : File.for_fd(Embedded.descriptor(whole || contents), "r", path:)
      file.seek(offset) if whole || is_on_disk
      file.set_encoding(contents.encoding)
      Primitive.constant_store(Object, :DATA, file)
    end

    attr_reader :text

    def initialize(lines, path)
      Program.script = @path = path
      @is_file = lines.nil? && path != "-"
      @text = lines || (@is_file ? read_file : $stdin.binmode.read)
    end

    # Nil unless it is a regular file.
    def real_path = (Paths.real(@path) if @is_file && Files.regular?(@path))

    # The words that follow `ruby` on the #! line.
    def shebang_options(is_anywhere)
      return [] unless is_anywhere || (@path != "-e" && @text.start_with?("#!"))

      line = @text.each_line.find { |each| each.start_with?("#!") && each.include?("ruby") }
      start = line&.index(" -", line.index("ruby"))
      start ? line[start..].split : []
    end

    def run(parser_flags, action, encoding)
      return Compiler.dump_images(@text, $stdout.binmode) if action == :images
      return $stdout.binmode.write(Compiler.image(@text, @path, action == :core_image)) if action && action != :check

      code = compile(parser_flags, encoding)
      return puts("Syntax OK") if action == :check

      Program.note_file(code, Paths.real(@path)) if @is_file && Files.regular?(@path)
      Program.run(code)
    end

    private

    def read_file
      Files.read(@path)
    rescue SystemCallError => error
      abort("pyrope: #{error.class.new.message} -- #{@path} (LoadError)")
    end

    def compile(parser_flags, encoding)
      Compiler.script(@text, @path, parser_flags, encoding)
    rescue ScriptError, ArgumentError => error
      error.set_backtrace([])
      raise
    end
  end
end
