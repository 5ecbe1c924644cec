# autoload: Internal::RubyVMStandIn

module Internal
  # Code that finds RUBY_ENGINE to be "ruby" uses RubyVM without asking, mostly to check syntax. Code that asks
  # `defined?(RubyVM)` wants YARV itself, and has another way. So this is reached through `const_missing` alone.
  module RubyVMStandIn
    def self.define_class(name)
      klass = Primitive.class_new(Object)
      Primitive.module_rename(klass, name, true)
      klass
    end

    def self.refuse(name, error = NotImplementedError) = raise(error, "#{name} is not supported: Pyrope does not run on YARV")

    def self.compile(source, path, line, options)
      frozen = options[:frozen_string_literal] if Primitive.hash?(options)
      encoding = source.encoding == Encoding::UTF_8 ? "" : source.encoding.name
      job = FrontEnd::Entry_Job.new(Compiler.bytes(path), line, encoding, frozen.nil? ? 0 : (frozen ? 1 : -1), false)
      Compiler.run(job, source, path)
    end

    # The other options only tune YARV's bytecode.
    def self.check_options(options)
      refuse("tailcall_optimization") if Primitive.hash?(options) && options[:tailcall_optimization]
    end

    VM = define_class("RubyVM")
    VM.const_set(:InstructionSequence, define_class("RubyVM::InstructionSequence"))
    VM.const_set(:AbstractSyntaxTree, define_class("RubyVM::AbstractSyntaxTree"))

    class << VM
      %i[keep_script_lines keep_script_lines= stat].each do |name|
        define_method(name) { |*| RubyVMStandIn.refuse("RubyVM.#{name}") }
      end
    end

    class VM::InstructionSequence
      class << self
        def compile(source, file = nil, path = nil, line = 1, options = nil)
          source = Primitive.kind_of?(source, IO) ? source.read : Convert.to_str(source)
          file = file.nil? ? "<compiled>" : Convert.to_str(file)
          RubyVMStandIn.check_options(options)
          code = RubyVMStandIn.compile(source, file, Convert.to_c_int(line || 1), options)
          Primitive.allocate(self).__setup(code, file, path || file)
        end
        alias new compile
        alias compile_prism compile

        def compile_file(file, options = nil)
          compile(File.read(file, encoding: Encoding::UTF_8), File.path(file), File.realpath(file), 1, options)
        end
        alias compile_file_prism compile_file

        def compile_option=(options)
          RubyVMStandIn.check_options(options)
        end

        # irb rescues only a StandardError here.
        def of(_) = RubyVMStandIn.refuse("RubyVM::InstructionSequence.of", ArgumentError)

        %i[compile_option disasm disassemble load_from_binary].each do |name|
          define_method(name) { |*| RubyVMStandIn.refuse("RubyVM::InstructionSequence.#{name}") }
        end
      end

      def __setup(code, path, absolute_path)
        @__code = code
        @__path = path
        @__absolute_path = absolute_path
        self
      end

      def path = @__path
      def absolute_path = @__absolute_path
      def eval = Primitive.environment_run(Program.top_level(@__code))
      def trace_points = Tracer.trace_points(@__code)

      def each_child
        children = Primitive.unit_codes(@__code).select { |code| Primitive.same?(Primitive.code_parent(code), @__code) }
        children.each { |code| yield Primitive.allocate(self.class).__setup(code, @__path, @__absolute_path) }
        self
      end

      %i[disasm disassemble to_a to_binary].each do |name|
        define_method(name) { |*| RubyVMStandIn.refuse("RubyVM::InstructionSequence##{name}") }
      end
    end

    class << VM::AbstractSyntaxTree
      # This is CRuby's error for code that has no tree, which error_highlight and Rails expect.
      def of(*, **) = RubyVMStandIn.refuse("RubyVM::AbstractSyntaxTree.of", ArgumentError)

      %i[parse parse_file node_id_for_backtrace_location].each do |name|
        define_method(name) { |*| RubyVMStandIn.refuse("RubyVM::AbstractSyntaxTree.#{name}") }
      end
    end
  end
end
