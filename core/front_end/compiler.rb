# autoload: Internal::Compiler

module Internal
  # Turns source text into a Code at run time, through the translated front end.
  module Compiler
    ERROR_ARGUMENT = 1
    ERROR_LOAD = 2
    MOST_CACHED_SCOPES = 256
    # A shorter source compiles faster than its entry in the ImageCache is written.
    SHORTEST_CACHED = 512

    @frozen_string_literal = 0
    @joke = Primitive.program_has_jokes
    @scopes = {}
    Primitive.hash_compare_by_identity(@scopes)

    class << self
      attr_writer :frozen_string_literal, :joke

      # Coverage's, while that is set up.
      def measurement=(measurement)
        Embedded.is_measured = @measurement = measurement
      end
    end

    def self.file(source, path)
      code = Origins.file(cached(source, path, "file") { job(path, 1, "") }, source)
      keep_lines(code, source, path) if Primitive.scoped_constant_holder(Object, :SCRIPT_LINES__, false)
      Tracer.compiled(code, nil) if Primitive.tracing? && path != "main"
      code
    end

    # Debuggers ask for each file's lines by defining this Hash.
    def self.keep_lines(code, source, path)
      return if source.empty? || !Primitive.hash?(::SCRIPT_LINES__)

      ::SCRIPT_LINES__[path] = Primitive.string_copy_as(source, Primitive.code_encoding(code)).lines
    end

    def self.script(source, path, flags, encoding)
      code = cached(source, path, "#{flags} #{encoding}") { job(path, 1, encoding).as_main_script(flags) }
      Origins.file(code, source)
    end

    def self.cached(source, path, role)
      return measured(yield, source, path, 1, role) if @measurement && path != "main"
      return run(yield, source, path) unless cacheable?(source, path)

      Primitive.code_load(ImageCache.fetch(source, path, settings(role)) { compile(yield, source, path) })
    end

    # Inline C needs the job itself, and a binary keeps no cache.
    def self.cacheable?(source, path)
      is_file = path != "-e" && path != "-" # what is typed or piped in may hold secrets
      is_worthwhile = is_file && source.bytesize >= SHORTEST_CACHED && !Embedded.any?
      is_worthwhile && Primitive.string_find(bytes(source), "primitives", 0) < 0
    end

    def self.settings(role) = "#{role} #{@frozen_string_literal} #{@joke}"

    # Compiles for Coverage. Evaluated text has no `role`.
    def self.measured(job, source, path, line, role)
      measurement = @measurement
      file = measurement.file_for(source, path, line, role.nil?)
      file.instrument(job)
      if role && cacheable?(source, path)
        code, numbers = cached_with_numbers(job, source, path, "#{settings(role)} #{file.settings}")
      else
        code = run(job, source, path)
        numbers = job.coverage_numbers
      end
      measurement.add(path, file, code, numbers)
      code
    end

    # The entry has a slot of its own, so that it does not displace the plain image.
    def self.cached_with_numbers(job, source, path, settings)
      entry = ImageCache.fetch(source, "#{path} with coverage", settings) do
        image = compile(job, source, path)
        [image.bytesize, image, *job.coverage_numbers].pack("la*l*")
      end
      image, *numbers = entry.unpack("x4a#{entry.unpack1("l")}l*")
      [Primitive.code_load(image), numbers]
    end

    def self.image(source, path, is_core) = compile(is_core ? job(path, 1, "").as_core : job(path, 1, ""), source, path)

    # For `pyrope build`. The request has each file's name in the binary and its path, with a NUL after each. Each image
    # follows its length, and is empty if the file has an error.
    def self.dump_images(request, output)
      request.b.split("\0").each_slice(2) do |name, path|
        image = job(name, 1, "").run(bytes(Files.read(path))) || ""
        output.write(Primitive.bytes_from_word(image.bytesize, 4), image)
      end
    end

    # For `eval` inside the environment `outer`.
    def self.text(source, path, line, outer, lexical)
      encoding = Primitive.string_encoding(source)
      raise ArgumentError, "ASCII incompatible encoding" unless Primitive.encoding_extends_ascii(encoding)

      name = encoding == Encodings::UTF_8 ? "" : Primitive.encoding_name(encoding)
      job = job(path, line, name).as_eval(innermost_scope(outer))
      code = @measurement&.measures_eval? ? measured(job, source, path, line, nil) : run(job, source, path)
      Primitive.code_set_path(code, path) unless Primitive.string_is_ascii(path)
      Tracer.compiled(code, source) if Primitive.tracing?
      Origins.evaluated(code, source, lexical) do
        { line:, encoding: name, frozen_string_literal: @frozen_string_literal, outer: described_scopes(outer) }
      end
    end

    def self.declaration(name, outer)
      job = job("", 1, "").as_eval(innermost_scope(outer))
      Primitive.code_load(job.declaration(bytes(Primitive.symbol_name(name))))
    end

    def self.job(path, line, encoding)
      FrontEnd::Entry_Job.new(bytes(path), line, encoding, @frozen_string_literal, @joke)
    end

    def self.run(job, source, path)
      image = compile(job, source, path)
      InlineCLibraries.load(image, path) if job.has_inline_c
      Primitive.code_load(image)
    end

    def self.compile(job, source, path) = job.run(bytes(source)) || raise(error(job, source, path))

    def self.error(job, source, path)
      Lists.each(job.warnings($VERBOSE)) { |text| Runtime.parser_warning(path, readable(text, source)) }
      return ArgumentError.new(readable(job.error_message, source)) if job.error_level == ERROR_ARGUMENT
      return LoadError.new(readable(job.first_problem, source)) if job.error_level == ERROR_LOAD

      error = SyntaxError.new(readable(job.error_message, source))
      Primitive.ivar_set(error, :@path, Primitive.string_copy(path))
      error
    end

    def self.readable(message, source)
      encoding = Primitive.string_encoding(source)
      Primitive.string_copy_as(message, encoding == Encodings::BINARY ? Encodings::UTF_8 : encoding).scrub
    end

    def self.bytes(string) = Primitive.string_copy_as(string, Encodings::BINARY)

    def self.innermost_scope(environment)
      scope = scope_of(environment)
      return scope if @scopes.size < MOST_CACHED_SCOPES

      Primitive.hash_clear(@scopes)
      @scopes[Evaluation.code_of(environment)] = scope
    end

    # A Code always runs inside environments of the same codes, so it stands for the whole chain.
    def self.scope_of(environment)
      return if environment.nil?

      code = Evaluation.code_of(environment)
      @scopes[code] ||= FrontEnd::Entry_RunningScope.new(*scope_parts(code), scope_of(Evaluation.outer_of(environment)))
    end

    def self.scope_parts(code)
      kind, _name, _line, flags, *counts = Primitive.code_describe(code)
      names = Primitive.code_local_names(code)
      index = -1
      names[index] = bytes(Primitive.symbol_name(names[index])) while (index += 1) < names.size
      [kind, flags, counts, names]
    end

    def self.described_scopes(environment)
      return [] if environment.nil?

      kind, flags, counts, names = scope_parts(Evaluation.code_of(environment))
      [{ kind:, flags:, counts:, names: }, *described_scopes(Evaluation.outer_of(environment))]
    end
  end
end
