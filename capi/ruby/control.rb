module Internal
  # Errors, warnings, evaluation, loading and the process.
  module CAPI
    WARNING_CATEGORIES = [nil, :deprecated, :experimental, :performance, :strict_unused_block].freeze

    #: (VALUE) -> never
    def self.rb_exc_raise(error) = Exceptions.raise_new(Exceptions.make([error]))
    #: (VALUE) -> never
    def self.rb_exc_fatal(error) = rb_exc_raise(error)
    #: (values) -> VALUE
    def self.rb_make_exception(arguments) = (Exceptions.make(arguments) unless arguments.empty?)
    #: (int, int, int) -> never
    def self.rb_error_arity(count, least, most) = raise(Errors.arity(count, least, most))
    #: (VALUE) -> never
    def self.rb_error_frozen_object(object) = raise(Errors.frozen(object))
    #: (text) -> never
    def self.rb_error_frozen(what) = raise(FrozenError, "can't modify frozen #{what}")
    #: (text, text) -> never
    def self.rb_invalid_str(text, type) = raise(ArgumentError, "invalid string for #{type}: #{text.inspect}")
    #: () -> never
    def self.rb_eof_error = raise(EOFError, "end of file reached")
    #: () -> never
    def self.rb_interrupt = raise(Interrupt, "")
    #: (int) -> never
    def self.rb_exit(status) = raise(SystemExit.new(status, "exit"))
    #: (values) -> never
    def self.rb_f_exit(arguments) = Kernel.exit(*arguments)
    #: (values) -> never
    def self.rb_f_abort(arguments) = Kernel.abort(*arguments)

    def self.no_block = Execution.no_block
    def self.frozen_error(object, message) = Errors.frozen(object, message)
    def self.load_error(message, path) = LoadError.new(message).tap { |error| Primitive.ivar_set(error, :@path, path) }
    def self.refuse_missing_keywords(names) = raise(Errors.missing_keywords(names))
    def self.refuse_other_keywords(keywords, known) = raise(Errors.unknown_keywords(keywords.keys - known))

    def self.split_keywords(hash)
      hash.partition { |key, _value| Primitive.symbol?(key) }.map { |pairs| !pairs.empty? && pairs.to_h }
    end

    def self.missing_super(receiver, name, arguments, &block)
      if Methods.overridden?(receiver, :method_missing)
        return Primitive.send_with(receiver, :method_missing, [name, *arguments], nil, block)
      end

      raise NoMethodError.new(MissingMethods.message(:super, name, MissingMethods.describe(receiver)), name, arguments, receiver:)
    end

    #: (int, VALUE) -> VALUE
    def self.rb_syserr_new_str(number, message) = SystemCallError.new(message, number)
    #: (int, text) -> VALUE
    def self.rb_syserr_new(number, message) = SystemCallError.new(message, number)
    #: (int, VALUE) -> never
    def self.rb_syserr_fail_str(number, message) = raise(SystemCallError.new(message, number))
    #: (int, text) -> never
    def self.rb_syserr_fail(number, message) = raise(SystemCallError.new(message, number))
    #: (VALUE, int, VALUE) -> never
    def self.rb_mod_syserr_fail_str(mod, number, message) = raise(SystemCallError.new(message, number).extend(mod))
    #: (VALUE, int, text) -> never
    def self.rb_mod_syserr_fail(mod, number, message) = rb_mod_syserr_fail_str(mod, number, message)

    def self.waiting_error(is_writing, number, message)
      case number
      when Posix::EAGAIN then (is_writing ? IO::EAGAINWaitWritable : IO::EAGAINWaitReadable).new(message)
      when Posix::EINPROGRESS then (is_writing ? IO::EINPROGRESSWaitWritable : IO::EINPROGRESSWaitReadable).new(message)
      else SystemCallError.new(message, number).extend(is_writing ? IO::WaitWritable : IO::WaitReadable)
      end
    end

    def self.warn(is_verbose, number, message)
      category = WARNING_CATEGORIES[number]
      Warnings.warn(message, category) if ($VERBOSE || !is_verbose) && (category.nil? || Warnings.enabled?(category))
    end

    def self.warn_at(path, line, message) = Warnings.warn_at([path, line], message)

    #: (text) -> void
    def self.rb_write_error(text) = $stderr.write(text)
    #: (bytes) -> void
    def self.rb_write_error2(text) = $stderr.write(text)
    #: (VALUE) -> void
    def self.rb_p(value) = Kernel.p(value)

    def self.rb_make_backtrace = Backtrace.strings(Primitive.backtrace_capture(-1))
    #: () -> void
    def self.rb_backtrace = rb_make_backtrace.each { |line| $stderr.write("\tfrom #{line}\n") }
    #: () -> text
    def self.rb_sourcefile = Backtrace.caller_location&.path
    #: () -> int
    def self.rb_sourceline = Backtrace.caller_location&.lineno || 0

    #: (text, callback) -> VALUE
    def self.rb_catch(tag, &block) = Catching.catch(tag ? tag.to_sym : Object.new, block)
    #: (VALUE, callback) -> VALUE
    def self.rb_catch_obj(tag, &block) = Catching.catch(tag, block)
    #: (name, VALUE) -> never
    def self.rb_throw(tag, value) = Catching.throw(tag, value)
    #: (VALUE, VALUE) -> never
    def self.rb_throw_obj(tag, value) = Catching.throw(tag, value)

    # With `is_outer`, coming back to an object ends all of the visits, and the outermost is told instead.
    def self.visit(kind, object, partner, is_outer, &block)
      return Recursion.guard(kind, object, partner) { |is_again| yield object, is_again } unless is_outer

      tag = (@outer_tags ||= {})[kind] ||= Object.new
      visit = -> { Recursion.guard(kind, object, partner) { |is_again| is_again ? Catching.throw(tag, tag) : yield(object, false) } }
      Recursion.guard(:outer_visit, tag) do |is_inner|
        result = is_inner ? visit.call : Catching.catch(tag, proc { visit.call })
        Primitive.same?(result, tag) ? block.call(object, true) : result
      end
    end

    def self.at_exit(&block) = Termination.at_exit(block)

    # After the core's own last steps, which may use what the block ends.
    def self.finally(&block) = Termination.finally { Termination.finally(&block) }

    def self.after_everything(&block)
      finally { @last_steps.pop.call until @last_steps.empty? } unless @last_steps
      (@last_steps ||= []) << block
    end

    def self.caller_binding = Primitive.caller_environment ? Evaluation.caller_binding : TOPLEVEL_BINDING.dup

    def self.rb_binding_new = Evaluation.caller_binding
    #: (text) -> VALUE
    def self.rb_eval_string(source) = caller_binding.eval(source, "eval")

    #: (VALUE, VALUE, bool) -> VALUE
    def self.rb_eval_cmd_kw(command, arguments, has_keywords)
      return caller_binding.eval(command) if Primitive.string?(command)

      has_keywords ? command.call(*arguments[...-1], **arguments[-1]) : command.call(*arguments)
    end

    #: (text) -> VALUE
    def self.rb_require(feature) = rb_require_string(feature)
    def self.rb_require_string(feature) = as_kernel(:require, Primitive.main_object, feature)
    def self.rb_f_require(_receiver, feature) = rb_require_string(feature)
    #: (VALUE, bool) -> void
    def self.rb_load(path, wraps) = Loader.load(path, wraps)
    #: (text) -> void
    def self.rb_provide(feature) = LoadedFeatures.add(feature, feature)
    #: (text) -> bool
    def self.rb_provided(feature) = Loader.loaded?(feature)
    def self.rb_find_file(path) = LoadPath.find(rb_get_path(path)) || false

    def self.global_name(name) = (name.start_with?("$") ? name : "$#{name}").to_sym
    def self.rb_f_global_variables = Kernel.global_variables
    #: (ID, ID) -> void
    def self.rb_alias_variable(name, original) = Primitive.global_alias(name, original)
    def self.rb_lastline_get = Primitive.caller_frame_local(Matches::LAST_LINE)
    #: (VALUE) -> void
    def self.rb_lastline_set(line) = Primitive.set_caller_frame_local(Matches::LAST_LINE, line)
    def self.rb_get_argv = ARGV
    def self.rb_gets = ARGF.gets
    def self.rb_ractor_stdin = $stdin
    def self.rb_ractor_stdout = $stdout
    def self.rb_ractor_stderr = $stderr

    # All Ractors share one system thread, so any extension is safe in them.
    #: (bool) -> void
    def self.rb_ext_ractor_safe(_is_safe) = nil

    def self.rb_get_path(path) = File.path(path)
    def self.rb_get_path_no_checksafe(path) = File.path(path)
    def self.rb_file_expand_path(path, base) = File.expand_path(path, base)
    def self.rb_file_absolute_path(path, base) = File.absolute_path(path, base)
    #: (values) -> VALUE
    def self.rb_file_s_expand_path(arguments) = File.expand_path(*arguments)
    def self.rb_file_dirname(path) = File.dirname(path)
    def self.rb_file_directory_p(_receiver, path) = File.directory?(path)
    #: (VALUE) -> long
    def self.rb_file_size(file) = file.size
    #: (text) -> bool
    def self.rb_is_absolute_path(path) = path.start_with?("/")
    def self.rb_dir_getwd = Dir.pwd
    def self.set_environment(name, value) = ENV[name] = value

    def self.rb_last_status_get = Process.last_status
    #: (int, rb_pid_t) -> void
    def self.rb_last_status_set(status, pid) = Scheduler.current.child_status = Process::Status.__new(pid, status)
    #: (rb_pid_t) -> VALUE
    def self.rb_detach_process(pid) = Process.detach(pid)
    #: (rb_pid_t, int) -> VALUE
    def self.rb_process_status_wait(pid, flags) = Process::Status.wait(pid, flags)
    #: (values) -> rb_pid_t
    def self.rb_spawn(arguments) = Process.spawn(*arguments)
    #: (values) -> VALUE
    def self.rb_f_kill(arguments) = Process.kill(*arguments)
    def self.rb_proc_times(_receiver) = Process.times
    #: (int) -> text
    def self.ruby_signal_name(number) = Signal.signame(number)

    # The child and its status; or an error's number.
    def self.wait_for_child(pid, flags)
      Process.wait(pid, flags) ? [$?.pid, $?.to_i] : [0, 0]
    rescue SystemCallError => error
      error.errno
    end
  end
end
