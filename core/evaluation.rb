# autoload: Internal::Evaluation

module Internal
  # `eval` in all its forms. The text is compiled as a block inside the environment that it runs in.
  module Evaluation
    FIRST_LOCAL_REGISTER = Abi::FIRST_LOCAL_REGISTER
    CODE_IT_PARAMETER = Abi::CODE_IT_PARAMETER
    ANONYMOUS = "(eval at "

    # In CRuby these put a frame of C between a Method and its caller.
    CALLS_OF_A_METHOD = %i[call bind_call [] ===].freeze

    def self.in_caller(receiver, source, file, line)
      outer = caller_environment
      Primitive.environment_run(prepare(source, outer, receiver, lexical_of(outer), file, line))
    end

    def self.in_instance(object, source, file = undefined, line = undefined)
      in_scope(object, true, source, file, line)
    end

    def self.in_module(mod, source, file = undefined, line = undefined) = in_scope(mod, false, source, file, line)

    def self.in_scope(receiver, is_instance_eval, source, file, line)
      source = Convert.to_str(source)
      outer = caller_environment
      lexical = Primitive.lexical_new(lexical_of(outer), receiver, false, is_instance_eval)
      file = nil if Primitive.undefined?(file)
      line = nil if Primitive.undefined?(line)
      Primitive.environment_run(prepare(source, outer, receiver, lexical, file, line))
    end

    def self.prepare(source, outer, receiver, lexical, file, line)
      refuse_dropped_variables(source, outer)
      path = file.nil? ? anonymous_path : Convert.to_str(file)
      lexical = Primitive.lexical_copy(lexical)
      code = Compiler.text(source, path, line.nil? ? 1 : Convert.to_c_int(line), outer, lexical)
      Primitive.code_set_outer(code, code_of(outer))
      Primitive.environment_new(code, receiver, lexical, outer)
    end

    # An environment inside this one with one more variable.
    def self.extended(outer, name)
      code = Compiler.declaration(name, outer)
      Primitive.code_set_outer(code, code_of(outer))
      Primitive.environment_new(code, Primitive.environment_get(outer, 0), lexical_of(outer), outer)
    end

    def self.anonymous_path
      code, line = Program.caller_place
      code ? "#{ANONYMOUS}#{Primitive.code_path(code)}:#{line})" : "#{ANONYMOUS}main)"
    end

    def self.anonymous?(code) = Primitive.code_path(code).start_with?(ANONYMOUS)

    def self.caller_environment = Primitive.caller_environment || compiled_away

    def self.variable(environment, register)
      value = Primitive.environment_get(environment, register)
      Primitive.undefined?(value) ? compiled_away : value
    end

    # Evaluated code would read one with no check.
    def self.refuse_dropped_variables(source, environment)
      while environment
        register = FIRST_LOCAL_REGISTER - 1
        Lists.each(names_in(environment)) do |name|
          next unless Primitive.undefined?(Primitive.environment_get(environment, register += 1))

          compiled_away if source.b.tr("^A-Za-z0-9_\x80-\xff".b, " ").split.include?(name.name.b)
        end
        environment = outer_of(environment)
      end
    end

    def self.compiled_away
      raise NotImplementedError, "this part of the caller's frame was optimized away, as nothing asks for it by name"
    end

    def self.caller_binding
      code, instruction = Primitive.caller_position
      call = Runtime.frame_reader_taken? && Primitive.code_call_at(code, instruction)
      raise "Cannot create Binding object for non-Ruby caller" if call && Lists.index(CALLS_OF_A_METHOD, call[0])

      line = Primitive.code_line_at(code, instruction)
      Primitive.allocate(Binding).__setup(caller_environment, Primitive.code_path(code), line)
    end

    def self.binding_of(proc)
      body = Parameters.definition(proc)
      code = Primitive.callable_code(body)
      raise ArgumentError, "Can't create Binding from C level Proc" if code.nil? || Primitive.code_is_core(code)

      # A Proc made from a method has no variables around it.
      lexical = Primitive.callable_lexical(body)
      environment = Primitive.callable_outer(proc) ||
                    Primitive.environment_new(Compiler.file("", "main"), Primitive.proc_self(proc), lexical, nil)
      Primitive.allocate(Binding).__setup(environment, Primitive.code_path(code), Primitive.code_describe(code)[2])
    end

    def self.top_level_binding
      binding = Primitive.allocate(Binding)
      environment = Program.main_environment
      Program.early_binding = binding if environment.nil?
      binding.__setup(environment || Program.top_level(Compiler.file("", "main")), "main", 0)
    end

    def self.code_of(environment) = Primitive.callable_code(Primitive.environment_callee(environment))
    def self.lexical_of(environment) = Primitive.callable_lexical(Primitive.environment_callee(environment))
    def self.outer_of(environment) = Primitive.callable_outer(Primitive.environment_callee(environment))
    def self.names_in(environment) = Primitive.code_local_names(code_of(environment))

    def self.local_names(environment)
      names = []
      while environment
        names |= names_in(environment).select { |name| variable_name?(name) && !numbered_parameter?(name) }
        environment = outer_of(environment)
      end
      names
    end

    # The register of each of `it` and `_1` to `_9` that the block uses.
    def self.implicit_parameters(environment)
      registers = {}
      names_in(environment).each_with_index do |name, index|
        registers[name] = index + FIRST_LOCAL_REGISTER if numbered_parameter?(name)
      end
      registers[:it] = FIRST_LOCAL_REGISTER if Primitive.code_describe(code_of(environment))[3] & CODE_IT_PARAMETER != 0
      registers
    end

    def self.numbered_parameter?(name)
      text = Primitive.symbol_name(name)
      text.bytesize == 2 && text.getbyte(0) == 95 && Bounds.within?(text.getbyte(1), 49, 57)
    end

    def self.variable_name?(name) = Primitive.sigil_name?(name, 0) && !Names.constant?(name)
  end
end
