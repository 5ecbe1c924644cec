# autoload: Internal::CommandLine

module Internal
  # `ruby`'s command line, for `pyrope-ruby`.
  class CommandLine
    # Prism rewrites the program for these flags.
    PARSER_FLAGS = { "a" => 1, "e" => 2, "l" => 4, "n" => 8, "p" => 16 + 8, "x" => 32 }
    FLAGS_WITH_A_VALUE = "eIrCXE"

    def self.run(arguments) = new.run(arguments)

    def initialize
      @lines = nil
      @libraries = []
      @directories = []
      @parser_flags = 0
    end

    def run(arguments)
      read_options(arguments)
      read_environment
      return if @needs_no_program && @lines.nil? && arguments.empty?

      Script.new(@lines, @lines ? "-e" : arguments.shift || "-").then do |script|
        read_options(script.shebang_options(@parser_flags & PARSER_FLAGS["x"] != 0))
        read_switches(arguments) if @has_switches
        prepare
        script.run(@parser_flags, @action)
      end
    end

    private

    def prepare
      unless @directories.empty?
        LoadPath::LIST.unshift(*@directories.map { |directory| Paths.expand(directory) })
      end
      @libraries.each { |library| Primitive.main_object.__send__(:require, library) } unless @libraries.empty?
      LineLoop.define_helpers if @parser_flags & PARSER_FLAGS["n"] != 0
    end

    def read_environment
      if (options = Primitive.sys_getenv("RUBYOPT")) && !@ignores_rubyopt
        read_options(options.split.map { |word| word.start_with?("-") ? word : "-#{word}" })
      end
      folders = Primitive.sys_getenv("RUBYLIB")
      @directories.concat(folders.split(":")) if folders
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
      when "d" then $DEBUG = true
      when "s" then @has_switches = true
      when "w" then verbose
      when "v"
        puts RUBY_DESCRIPTION unless @needs_no_program
        @needs_no_program = true
        verbose
      when "h" then finish(usage)
      when "U" then Encoding.default_internal = "UTF-8"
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
      when "E" then encoding_option(*value.split(":", 2))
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
      $VERBOSE = true
      Warning[:deprecated] = true
    end

    def warning_option(rest)
      if rest.start_with?(":")
        category = rest.delete_prefix(":").delete_prefix("no-").to_sym
        is_known = Warning.categories.include?(category)
        is_known ? Warning[category] = !rest.start_with?(":no-") : warn("#{RUBY_ENGINE}: warning: unknown warning category: '#{category}'")
        return ""
      end
      level = rest.start_with?("0", "1", "2") ? rest[0] : ""
      level == "0" || level == "1" ? $VERBOSE = (false if level == "1") : verbose
      rest.delete_prefix(level)
    end

    def separator_option(rest)
      digits = rest[/\A[0-7]{0,3}/]
      code = digits.to_i(8)
      Primitive.global_store(:$/, code > 255 ? nil : (code == 0 && !digits.empty? ? "" : code.chr).freeze)
      rest.delete_prefix(digits)
    end

    def encoding_option(external = "", internal = "")
      Encoding.default_external = external unless external.empty?
      Encoding.default_internal = internal unless internal.empty?
    end

    def long_option(word, words)
      name, _, value = word.partition("=")
      case name
      when "--version" then finish(RUBY_DESCRIPTION)
      when "--copyright" then finish(RUBY_COPYRIGHT)
      when "--help" then finish(usage)
      when "--verbose"
        @needs_no_program = true
        verbose
      when "--debug" then $DEBUG = true
      when "--joke" then Compiler.joke = true
      when "--dump" then dump_option(value)
      when "--encoding" then valued_option("E", value.empty? ? words.shift || missing_value("-encoding") : value)
      when "--external-encoding" then encoding_option(value)
      when "--internal-encoding" then encoding_option("", value)
      when "--enable", "--disable" then features(value.empty? ? words.shift || "" : value, name == "--enable")
      when "--parser", "--jit", "--yjit", "--zjit", "--debug-frozen-string-literal" then nil
      else
        return features(name.split("-", 4).last, name.start_with?("--e")) if name.start_with?("--enable-", "--disable-")

        fail_with("invalid option #{word}  (-h will show valid options)") unless name.start_with?("--yjit-", "--zjit-")
      end
    end

    def dump_option(what)
      return @action = { "syntax" => :check, "image" => :image, "core-image" => :core_image }.fetch(what) if what != "insns"

      exec(Installation.command, "run", "--dump=insns", *(Primitive.program_arguments.drop(1) - ["--dump=insns"]))
    rescue KeyError
      fail_with("cannot dump '#{what}' (insns, image, core-image or syntax)")
    end

    # The features that are not named here have nothing to switch in Pyrope.
    def features(names, is_enabled)
      names.tr("_", "-").split(",").each do |name|
        Compiler.frozen_string_literal = is_enabled ? 1 : -1 if name == "frozen-string-literal" || name == "all"
        @ignores_rubyopt = !is_enabled if name == "rubyopt" || name == "all"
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

    def fail_with(message) = abort("#{RUBY_ENGINE}: #{message} (RuntimeError)")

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
        -v               Print the version, and turn warnings on.
        -w, -W[level]    Turn warnings on, or set their level or a :category.
        -x[directory]    Skip the text before the #!ruby line.
        --dump=insns     List the bytecode.
        --version        Print the version.
    TEXT
  end
end
