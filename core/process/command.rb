# autoload: Internal::Command
module Internal
  # What `spawn`, `exec`, `system` and `popen` are asked to run.
  class Command
    SHELL = "/bin/sh"
    DEFAULT_PATH = "/usr/local/bin:/usr/ucb:/usr/bin:/bin:."
    SHELL_CHARACTERS = "*?{}[]<>()~&|$;'`\"\n#\\\\" # as String#count takes them
    SHELL_WORDS = %w[
      ! . : alias bg break case cd command continue do done elif else esac eval exec exit export fc fg fi for getopts
      hash if in jobs read readonly return set shift then times trap type ulimit umask unalias unset until wait while
    ]

    def self.search(program, folders = nil)
      folders ||= Primitive.sys_getenv("PATH") || DEFAULT_PATH
      candidates = folders.b.split(":", -1).map { |folder| Paths.join([folder.empty? ? "." : folder, program.b]) }
      candidates.find { |path| Files.regular?(path) && Files.accessible?(path, Posix::X_OK, true) }
    end

    attr_reader :name, :options

    def self.parse(arguments)
      options = Convert.try_hash(arguments.last) unless arguments.empty? || Primitive.array?(arguments.last)
      arguments = arguments[0...-1] if options
      environment = Convert.try_hash(arguments.first) unless arguments.empty? || Primitive.array?(arguments.first)
      arguments = arguments.drop(1) if environment
      new(environment || {}, arguments, options || {})
    end

    def initialize(environment, words, options, allows_shell = true)
      raise Errors.arity(0, 1, -1) if words.empty?

      parse_words(words, allows_shell)
      @environment = environment.to_h { |name, value| [variable_name(name), value.nil? ? nil : Posix.c_string(value)] }
      @options = SpawnOptions.new(options)
    end

    # The child reports a failure to start through a pipe, which a successful exec closes.
    def spawn
      Children.flush_standard_streams
      @options.open_files
      reader, writer = Opening.pipe_descriptors(0)
      pid = Primitive.sys_fork
      start_child(writer) if pid == 0
      Primitive.sys_close(writer)
      report = Primitive.sys_read(reader, 4096, -1) while report.nil? || Primitive.same?(report, -Posix::EINTR)
      Primitive.sys_close(reader)
      Posix.check(pid, "fork(2)")
      report.empty? ? pid : fail_to_start(pid, report)
    ensure
      @options.close_files
    end

    def replace_process
      Children.flush_standard_streams
      @options.open_files
      @options.reversibly { Posix.check(execute, @name) }
    ensure
      @options.close_files
    end

    private

    def parse_words(words, allows_shell)
      pair = Convert.try_ary(words[0])
      raise ArgumentError, "wrong first argument" if pair && pair.size != 2

      @name = @program = Paths.coerce(pair ? pair[0] : words[0])
      @arguments = [pair ? Posix.c_string(pair[1]) : @program] + words.drop(1).map { |word| Posix.c_string(word) }
      parse_line(@program.b) if allows_shell && !pair && words.size == 1
    end

    def parse_line(line)
      words = line.split
      assigns = words[0]&.split("/")&.first&.include?("=")
      if assigns || line.count(SHELL_CHARACTERS) > 0 || SHELL_WORDS.include?(words[0])
        @program = SHELL
        @arguments = ["sh", "-c", line]
      else
        @name = @program = Primitive.string_copy_as(words[0] || "", Primitive.string_encoding(@name))
        @arguments = words
      end
    end

    def variable_name(name)
      name = Posix.c_string(name)
      name.b.include?("=") ? raise(ArgumentError, "environment name contains a equal : #{name}") : name
    end

    def environment
      variables = @options.clears_environment ? {} : Primitive.sys_environment.to_h
      @environment.each { |name, value| variables[name.b] = value&.b }
      variables.compact.to_a.map { |name, value| "#{name}=".b << value }
    end

    def locate
      return @program if @program.empty? || @program.b.include?("/")

      Command.search(@program, @environment["PATH"]) || ""
    end

    # Returns only on failure. A file with no `#!` line goes to the shell.
    def execute
      program = locate
      result = Primitive.sys_execve(program, @arguments, environment)
      return result unless result == -Posix::ENOEXEC

      Primitive.sys_execve(SHELL, ["sh", program] + @arguments.drop(1), environment)
    end

    def start_child(report)
      Primitive.signals_forget
      report = @options.move_aside(report)
      @options.apply(report) { |result, detail| fail_in_child(report, result, detail) }
      fail_in_child(report, execute, nil)
    ensure
      Primitive.sys_exit(127)
    end

    def fail_in_child(report, result, detail)
      Primitive.sys_write(report, "#{result} ".b << (detail || @name).b, -1)
      Primitive.sys_exit(127)
    end

    def fail_to_start(pid, report)
      Children.reap(pid)
      result, _, detail = report.partition(" ")
      raise Posix.error(result.to_i, Paths.tag(detail))
    end
  end
end
