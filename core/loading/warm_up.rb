# autoload: Internal::WarmUp

module Internal
  # Loads ahead of time, for the saved heap, the parts of the core that this executable is likely to need. None may look at
  # the process as it loads. Each adds a little to every start, for its tables.
  module WarmUp
    FOR_LIBRARIES = %i[
      Autoload Loader LoadedFeatures Files Paths Posix Compiler Evaluation EvaluationCache Origins FrontEnd
      Pattern RegexpParser RegexpNodes RegexpTranslator Repertoire
    ]
    CLASSES_FOR_LIBRARIES = %i[Encoding File Thread Method]
    FOR_INTERPRETER = %i[CommandLine Script Embedded ImageCache]

    def self.run
      is_interpreter = Primitive.program_unit_count == 0
      load(Internal, FOR_INTERPRETER) if is_interpreter
      return unless is_interpreter || Primitive.archive_first_row("/")

      load(Internal, FOR_LIBRARIES)
      load(Object, CLASSES_FOR_LIBRARIES)
      Compiler.rehearse if is_interpreter
    end

    def self.load(scope, names) = Lists.each(names) { |name| Primitive.constant_read(scope, name) }
  end
end
