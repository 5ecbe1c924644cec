ARGV = []

module Internal
  module Runtime
    # Runs the program that the binary holds, or else acts as `ruby`. The result is the exit status.
    def self.main
      words = Primitive.program_arguments
      Primitive.array_append(ARGV, words, 1, words.size - 1) if words.size > 1
      Termination.run { Primitive.program_unit_count == 0 ? CommandLine.run(ARGV) : Program.run_embedded(words[0]) }
    end

    def self.warm_up = WarmUp.run
    def self.define_data(path, offset, contents) = Script.define_data(path, offset, contents)

    # `__FILE__`.
    def self.source_file(path)
      return "#{Program.path}" if Program.renamed?(path)
      return Embedded.relocate(path) if Primitive.string_has_bytes_at(path, 0, Program::RELOCATED)

      # `eval` may have been given it in another encoding.
      Primitive.string_copy(Primitive.string_is_ascii(path) ? path : Primitive.code_path(Program.caller_place[0]))
    end
  end

  # The main script, and the files that code comes from.
  module Program
    # Stands for the main script's folder in the paths that a binary holds.
    RELOCATED = "<program>/"
    MANIFEST = "<manifest>"
    PRELUDE = "<#! line>"

    @real_paths = {}

    def self.main_environment = @main_environment
    def self.script = @script
    def self.path = @new_path || @script
    def self.name = @name ||= "#{path}"

    # What `__FILE__`, `$0` and backtraces call a binary's main script.
    def self.rename(path) = Primitive.code_set_path(@embedded_main, @new_path = path)
    def self.renamed?(path) = @new_path && path == @script

    def self.name=(name)
      Primitive.process_set_title(@name = Primitive.freeze(Primitive.string_copy(name)))
    end

    def self.script=(path)
      @script = path
    end

    # A TOPLEVEL_BINDING that was taken before the main script started.
    def self.early_binding=(binding)
      @early_binding = binding
    end

    # A binary's units may end with one that follows the switches of the #! line, and one that describes the others.
    def self.manifest = unit_from_end(1, MANIFEST)
    def self.prelude = unit_from_end(manifest ? 2 : 1, PRELUDE)

    def self.unit_from_end(place, path)
      code = Primitive.program_code(Primitive.program_unit_count - place)
      code if Primitive.code_path(code) == path
    end

    def self.run_embedded(started_as)
      @embedded_main = Primitive.program_code(0)
      @script = Primitive.code_path(@embedded_main)
      rename(started_as) if started_as && Primitive.program_takes_binary_name
      profile = Primitive.sys_getenv("PYROPE_RECORD_PROFILE")
      Recording.start(profile) if profile && !profile.empty?
      Embedded.install if manifest
      run(@embedded_main, prelude)
    end

    def self.tag_arguments
      Lists.each(ARGV) do |word|
        next unless Primitive.string?(word)

        encoding = Encodings.external
        encoding = Encodings::BINARY if encoding == Encodings::US_ASCII && !Primitive.string_is_ascii(word)
        Primitive.string_set_encoding(word, encoding)
      end
    end

    def self.run(code, prelude = nil)
      tag_arguments
      Primitive.environment_run(top_level(prelude)) if prelude
      @main_environment = top_level(code)
      @early_binding&.__move_to(@main_environment)
      Primitive.environment_run(@main_environment)
    end

    def self.top_level(code)
      Primitive.environment_new(code, Primitive.main_object, Primitive.lexical_top_level, nil)
    end

    def self.note_file(code, real_path) = @real_paths[Primitive.code_path(code)] = real_path

    def self.real_path(code)
      code = Primitive.code_parent(code) while Primitive.code_parent(code)
      return Embedded.real_main_path if Primitive.same?(code, @embedded_main)

      @real_paths[Primitive.code_path(code)] unless Primitive.code_kind(code) == Frames::EVAL
    end

    # The Code and the line of the nearest frame that is not the core's, or nil.
    def self.caller_place
      code, instruction = Primitive.caller_position
      [code, Primitive.code_line_at(code, instruction)] if code
    end
  end

  Globals.virtual(:$0, proc { Program.name }, proc { |name, _| Program.name = Posix.c_string(name) })
  Globals.read_only(:$*, ARGV)
  Globals.read_only(:$-a, false)
  Globals.read_only(:$-l, false)
  Globals.read_only(:$-p, false)
end

alias $PROGRAM_NAME $0
