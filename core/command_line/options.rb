# autoload: Internal::CommandLine

module Internal
  # `ruby`'s command line, for `pyrope-ruby`.
  class CommandLine
    # Prism rewrites the program for these flags.
    PARSER_FLAGS = { "a" => 1, "e" => 2, "l" => 4, "n" => 8, "p" => 16 + 8, "x" => 32 }
    FLAGS_WITH_A_VALUE = "eIrCXE"
    FLAGS_IN_RUBYOPT = "dEIKrUvwW"
    SHEBANG_SETTINGS = %i[verbose external internal source_encoding]
    SOURCE_ENCODINGS = { "a" => "BINARY", "n" => "BINARY", "e" => "EUC-JP", "s" => "Windows-31J", "u" => "UTF-8" }
    DUMPS = { "syntax" => :check, "image" => :image, "images" => :images, "core-image" => :core_image }
    FEATURES = %w[all did-you-mean error-highlight frozen-string-literal gem gems jit rubyopt syntax-suggest yjit zjit]

    def self.run(arguments) = new.run(arguments)

    def initialize
      @lines = nil
      @libraries = []
      @directories = []
      @parser_flags = 0
      @settings = {}
    end

    def run(arguments)
      words = arguments.dup
      read_options(arguments)
      options = words.first(words.size - arguments.size)
      read_environment
      return if @needs_no_program && @lines.nil? && arguments.empty?

      script = Script.new(@lines, @lines ? "-e" : script_path(arguments.shift || "-"))
      read_shebang(script.shebang_options(@parser_flags & PARSER_FLAGS["x"] != 0))
      read_switches(arguments) if @has_switches
      start_tiers(script, options) unless @action
      prepare
      script.run(@parser_flags, @action, @settings[:source_encoding] || "")
    end

    private

    def script_path(name)
      return name if !@searches_path || name.include?("/")

      folders = [ENV["RUBYPATH"], Installation.commands, ENV["PATH"]].compact.flat_map { |list| list.split(":") }
      folders.map { |folder| "#{folder}/#{name}" }.find { |path| Files.regular?(path) } || name
    end

    def start_tiers(script, options)
      return Recording.start(@profile) if @profile

      return unless @settings.fetch("jit") { !switched_on?("PYROPE_DISABLE_JIT") }

      NativeCache.start(script.text, script.real_path, options)
    rescue SystemCallError, ArgumentError => error
      abort("pyrope: cannot record a profile: #{error.message}")
    end

    def switched_on?(variable) = !["", "0", "false"].include?(Primitive.sys_getenv(variable) || "")

    def prepare
      @settings.each { |name, value| apply(name, value) } unless @settings.empty?
      StandardStreams.follow_default_encodings if @settings[:internal]
      # Last, since setting an encoding warns in verbose mode.
      $VERBOSE = @settings[:verbose] if @settings.key?(:verbose)
      warn_of_source_encoding if $VERBOSE && @settings[:source_encoding]
      Compiler.joke = true if switched_on?("PYROPE_JOKE")
      unless @directories.empty?
        LoadPath::LIST.unshift(*@directories.map { |directory| Paths.expand(directory) })
      end
      @libraries.each { |library| Primitive.main_object.__send__(:require, library) } unless @libraries.empty?
      @last_directories&.each { |directory| LoadPath::LIST << Paths.expand(directory) }
      LineLoop.define_helpers if @parser_flags & PARSER_FLAGS["n"] != 0
    end

    def warn_of_source_encoding
      Warnings.emit("pyrope: warning: -K is specified; it is for 1.8 compatibility and may cause odd behavior\n")
    end

    def apply(name, value)
      case name
      when :external then Encoding.default_external = value
      when :internal then Encoding.default_internal = value
      when :backtrace_limit then Exceptions.backtrace_limit = value
      when "frozen-string-literal" then Compiler.frozen_string_literal = value ? 1 : -1
      when "gems" then disable_gems unless value
      when "did-you-mean" then Primitive.constant_remove(Object, :DidYouMean) unless value
      when :deprecated, :experimental, :performance, :strict_unused_block then Warning[name] = value
      end
    end

    def disable_gems
      RubyGems.disable
      apply("did-you-mean", false)
    end

    # The command line wins over RUBYOPT.
    def read_environment
      if (options = Primitive.sys_getenv("RUBYOPT")) && @settings["rubyopt"] != false
        given = @settings
        @settings = {}
        @is_in_rubyopt = true
        words = options.split
        words[0] = "-#{words[0]}" unless words.empty? || words[0].start_with?("-")
        read_options(words)
        @is_in_rubyopt = false
        @settings.merge!(given)
      end
      folders = Primitive.sys_getenv("RUBYLIB")
      @directories.concat(folders.split(":")) if folders
    end

    # CRuby reads the #! line once it has loaded libraries, set features and categories, and made the load path.
    def read_shebang(words)
      return if words.empty?

      libraries, directories, settings = @libraries, @directories, @settings
      @libraries, @directories, @settings = [], [], settings.dup
      @is_in_shebang = true
      read_options(words)
      @last_directories = @directories
      @libraries, @directories, @settings = libraries, directories, settings.merge(@settings.slice(*SHEBANG_SETTINGS))
    end

    def read_options(words)
      while (word = words[0]) && word.bytesize > 1 && word.getbyte(0) == 45
        words.shift
        break if word == "--"
        next long_option(word, words) if word.getbyte(1) == 45

        rest = word.byteslice(1, word.bytesize)
        rest = short_option(rest.byteslice(0, 1), rest.byteslice(1, rest.bytesize), words) until rest.empty?
      end
    end

    # The result is what is left of the word.
    def short_option(flag, rest, words)
      fail_with("invalid switch in RUBYOPT: -#{flag}") if @is_in_rubyopt && !FLAGS_IN_RUBYOPT.include?(flag)
      @parser_flags |= PARSER_FLAGS[flag] || 0
      if FLAGS_WITH_A_VALUE.include?(flag)
        valued_option(flag, rest.empty? ? words.shift || missing_value(flag) : rest)
        return ""
      end
      case flag
      when "a", "p" then Globals.read_only(:"$-#{flag}", true)
      when "n" then nil
      when "l"
        Globals.read_only(:$-l, true)
        Primitive.global_store(:$\, $/)
      when "c" then @action = :check
      when "d" then debug
      when "S" then @searches_path = true
      when "K" then return source_encoding_option(rest)
      when "s" then @has_switches = true
      when "w" then verbose
      when "v"
        puts RUBY_DESCRIPTION unless @needs_no_program || @is_in_shebang
        @needs_no_program = true
        verbose
      when "h" then finish(usage)
      when "U" then set_encoding(:internal, "UTF-8")
      when "W" then return warning_option(rest)
      when "0" then return separator_option(rest)
      when "F", "i", "x" then return attached_option(flag, rest)
      else fail_with("invalid option -#{flag}  (-h will show valid options)")
      end
      rest
    end

    def missing_value(flag) = fail_with(flag == "e" ? "no code specified for -e" : "missing argument for -#{flag}")

    def valued_option(flag, value)
      case flag
      when "e" then @lines = "#{@lines}#{value}\n"
      when "I" then @directories.concat(value.split(":"))
      when "r" then @libraries << value
      when "E" then encoding_option("-E", value)
      else Dir.chdir(value)
      end
    end

    def attached_option(flag, value)
      case flag
      when "F" then Primitive.global_store(:$;, Regexp.new(value))
      when "i" then ARGF.inplace_mode = value
      else Dir.chdir(value) unless value.empty?
      end
      ""
    end

    def verbose
      @settings[:verbose] = true
      @settings[:deprecated] = true unless @settings.key?(:deprecated)
    end

    def debug
      $DEBUG = true
      verbose
    end

    def warning_option(rest)
      return category_option(rest.delete_prefix(":")) if rest.start_with?(":")

      level = rest.start_with?("0", "1", "2") ? rest[0] : ""
      level == "0" || level == "1" ? @settings[:verbose] = (false if level == "1") : verbose
      rest.delete_prefix(level)
    end

    def category_option(word)
      category = word.delete_prefix("no-").to_sym
      @settings[category] = !word.start_with?("no-") if Warning.categories.include?(category)
      warn("pyrope: warning: unknown warning category: '#{category}'") unless @settings.key?(category)
      ""
    end

    def backtrace_limit(value)
      limit = Integer(value || "", exception: false)
      limit && limit >= -1 ? (limit if limit >= 0) : fail_with("wrong limit for backtrace length")
    end

    def source_encoding_option(rest)
      name = SOURCE_ENCODINGS[rest[0]&.downcase]
      @settings[:external] ||= @settings[:source_encoding] = name if name
      rest[1..] || ""
    end

    def separator_option(rest)
      digits = rest[/\A[0-7]{0,3}/]
      code = digits.to_i(8)
      Primitive.global_store(:$/, code > 255 ? nil : (code == 0 && !digits.empty? ? "" : code.chr).freeze)
      rest.delete_prefix(digits)
    end

    def encoding_option(flag, value)
      external, internal, extra = value.split(":", 3)
      fail_with("extra argument for #{flag}: #{extra}") if extra
      set_encoding(:external, external)
      set_encoding(:internal, internal)
    end

    def set_encoding(role, name)
      return if name.nil? || name.empty?

      earlier = @settings[role]
      fail_with("default_#{role} already set to #{earlier}") if earlier && !earlier.casecmp?(name)
      @settings[role] = name
    end

    def long_option(word, words)
      name, _, value = word.partition("=")
      is_refused = @is_in_rubyopt && %w[--version --copyright --help --dump].include?(name)
      fail_with("invalid switch in RUBYOPT: #{name}") if is_refused
      case name
      when "--version" then finish(RUBY_DESCRIPTION)
      when "--copyright" then finish(RUBY_COPYRIGHT)
      when "--help" then finish(usage)
      when "--verbose"
        @needs_no_program = true
        verbose
      when "--debug" then debug
      when "--backtrace-limit" then @settings[:backtrace_limit] = backtrace_limit(value.empty? ? words.shift : value)
      when "--joke" then Compiler.joke = true
      when "--record-profile" then @profile = value.empty? ? words.shift || missing_value("-record-profile") : value
      when "--jit" then @settings["jit"] = true
      when "--dump" then dump_option(value)
      when "--encoding" then encoding_option(name, value.empty? ? words.shift || missing_value("-encoding") : value)
      when "--external-encoding" then set_encoding(:external, value.empty? ? words.shift : value)
      when "--internal-encoding" then set_encoding(:internal, value.empty? ? words.shift : value)
      when "--enable", "--disable" then features(value.empty? ? words.shift || "" : value, name == "--enable")
      when "--parser", "--yjit", "--zjit", "--debug-frozen-string-literal" then nil
      else
        return features(name.split("-", 4).last, name.start_with?("--e")) if name.start_with?("--enable-", "--disable-")

        fail_with("invalid option #{word}  (-h will show valid options)") unless name.start_with?("--yjit-", "--zjit-")
      end
    end

    def dump_option(what)
      if what == "insns"
        exec(Installation.command, "run", "--dump=insns", *(Primitive.program_arguments.drop(1) - ["--dump=insns"]))
      end
      @action = DUMPS[what] || fail_with("cannot dump '#{what}' (insns, #{DUMPS.keys.join(", ")})")
    end

    # Most features have nothing to switch in Pyrope.
    def features(names, is_enabled)
      names.tr("_", "-").split(",").each do |name|
        flag = is_enabled ? "--enable" : "--disable"
        warn("pyrope: warning: unknown argument for #{flag}: '#{name}'") unless FEATURES.include?(name)
        (name == "all" ? FEATURES : [name == "gem" ? "gems" : name]).each { |each| @settings[each] = is_enabled }
      end
    end

    # For -s.
    def read_switches(arguments)
      while arguments[0]&.start_with?("-") && arguments[0] != "-"
        word = arguments.shift
        break if word == "--"

        name, has_value, value = word.delete_prefix("-").partition("=")
        Primitive.global_store(:"$#{name.tr("-", "_")}", has_value.empty? || value)
      end
    end

    def finish(text)
      puts text
      exit
    end

    def fail_with(message) = abort("pyrope: #{message} (RuntimeError)")

    def usage = <<~TEXT
      Usage: pyrope-ruby [options] [--] [file] [arguments]
        -0[octal]        Set the input record separator, $/.
        -a               With -n or -p, split each line into $F.
        -c               Check the syntax only.
        -C directory     Change to the directory first.
        -d               Set $DEBUG.
        -e code          Run the code, and no file.
        -E ex[:in]       Set the default external and internal encodings.
        -F pattern       Set the field separator for -a.
        -i[extension]    Edit the ARGV files in place, keeping a backup if there is an extension.
        -I directory     Put the directory at the front of $LOAD_PATH.
        -l               Chomp each line that is read, and end each `print` with a newline.
        -n               Run the program for each line of input.
        -p               Like -n, and print each line afterwards.
        -r library       Require the library first.
        -s               Turn the switches after the file's name into global variables.
        -S               Look for the file in RUBYPATH and PATH.
        -v               Print the version, and turn warnings on.
        -w, -W[level]    Turn warnings on, or set their level or a :category.
        -x[directory]    Skip the text before the #!ruby line.
        --disable-jit    Stay on the VM, and leave the cache of native code alone.
        --record-profile file
                         Write what the program does to a profile, for `pyrope build --profile`.
        --dump=insns     List the bytecode.
        --version        Print the version.
    TEXT
  end
end
