# autoload: Internal::Compiler

module Internal
  # Turns source text into a Code at run time, through the translated front end.
  module Compiler
    ERROR_ARGUMENT = 1
    ERROR_LOAD = 2
    MOST_CACHED_SCOPES = 256
    CHECKSUM_SIZE = 8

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

    # While the file's stamp is the same, its text is not even read.
    def self.file_at(path)
      stamp = Primitive.file_stamp(path) unless @measurement || keeps_lines? || !keeps_cache?
      return file(Files.read(path), path) unless stamp

      entry = ImageCache.fetch(path, [settings("stamped"), stamp]) do
        source = Files.read(path)
        return file(source, path) unless cacheable?(source, path) && Primitive.file_stamp(path) == stamp

        Primitive.bytes_join("", [compile(job(path, 1, ""), source, path), ImageCache.checksum(source)])
      end
      size = entry.bytesize - CHECKSUM_SIZE
      checksum = Primitive.bytes_to_word(Primitive.string_byteslice(entry, size, CHECKSUM_SIZE))
      announce(Primitive.code_load(Primitive.string_byteslice(entry, 0, size)), checksum, path)
    end

    def self.file(source, path)
      code = cached(source, path, "file") { job(path, 1, "") }
      keep_lines(code, source, path) if keeps_lines?
      announce(code, Primitive.string_checksum(source), path)
    end

    def self.announce(code, checksum, path)
      Origins.file(code, checksum)
      EvaluationCache.note_file(code) if keeps_cache? && path != "main"
      Tracer.compiled(code, nil) if Primitive.tracing? && path != "main"
      code
    end

    def self.keeps_lines? = Primitive.scoped_constant_holder(Object, :SCRIPT_LINES__, false)

    # Debuggers ask for each file's lines by defining this Hash.
    def self.keep_lines(code, source, path)
      return if source.empty? || !Primitive.hash?(::SCRIPT_LINES__)

      ::SCRIPT_LINES__[path] = Primitive.string_copy_as(source, Primitive.code_encoding(code)).lines
    end

    def self.script(source, path, flags, encoding)
      code = cached(source, path, "#{flags} #{encoding}") { job(path, 1, encoding).as_main_script(flags) }
      Origins.file(code, Primitive.string_checksum(source))
    end

    def self.cached(source, path, role)
      return measured(yield, source, path, 1, role) if @measurement && path != "main"
      return Primitive.code_load(@empty ||= compile(yield, source, path)) if path == "main" && source.empty?
      return run(yield, source, path) unless cacheable?(source, path)

      Primitive.code_load(ImageCache.fetch(path, [settings(role), source]) { compile(yield, source, path) })
    end

    def self.keeps_cache? = !Embedded.any? && !CacheFolder.path.nil?

    # What is typed or piped in may hold secrets.
    def self.cacheable?(source, path) = path != "-e" && path != "-" && keeps_cache? && !may_have_inline_c?(source)

    # Inline C needs the job itself.
    def self.may_have_inline_c?(source)
      at = Primitive.string_find(source = bytes(source), "primitives", 0)
      at >= 0 && /primitives\s*:\s*"?true/ni.__found?(source, at)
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
      entry = ImageCache.fetch("#{path} with coverage", [settings, source]) do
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
      code = text_code(source, path, line, name, outer) { job(path, line, name).as_eval(innermost_scope(outer)) }
      Primitive.code_set_path(code, path) unless Primitive.string_is_ascii(path)
      Tracer.compiled(code, source) if Primitive.tracing?
      Origins.evaluated(code, source, lexical) do
        { line:, encoding: name, frozen_string_literal: @frozen_string_literal, outer: described_scopes(outer) }
      end
    end

    def self.text_code(source, path, line, encoding, outer)
      return measured(yield, source, path, line, nil) if @measurement&.measures_eval?
      return run(yield, source, path) if may_have_inline_c?(source)

      setting = "#{settings(encoding)} #{line} #{path.bytesize} #{source.bytesize}"
      key = Primitive.bytes_join("\0", [setting, path, source, Primitive.environment_outline(outer)])
      Primitive.code_load(EvaluationCache.fetch(key, source, path) { compile(yield, source, path) })
    end

    def self.declaration(name, outer)
      name = bytes(Primitive.symbol_name(name))
      key = Primitive.bytes_join("\0", ["", name, Primitive.environment_outline(outer)])
      Primitive.code_load(EvaluationCache.recent(key) { job("", 1, "").as_eval(innermost_scope(outer)).declaration(name) })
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

    # For the saved heap: it links the front end's commonest methods, and fills their caches.
    def self.rehearse
      image('def show(item) = puts("#{item}"); [1, :a, nil].each { |item| last = item; show(last) if ARGV[0] }', "-e", false)
      Primitive.prism_end
    end
  end
end
