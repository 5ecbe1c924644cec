# autoload: Internal::ConversionFailure
module Internal
  # The bytes at which a step of a conversion stopped.
  class ConversionFailure
    def initialize(conversion, status, step, bytes, again)
      @conversion = conversion
      @status = status
      @step = step
      @bytes = bytes
      @again = again
    end

    def source_name = Primitive.conversion_source_name(@step)
    def target_name = Primitive.conversion_target_name(@step)
    def character = Primitive.string_copy_as(@bytes, Primitive.conversion_source(@step))
    def details = [source_name, target_name, @bytes.b, @again.b]
    def error = @status == :undefined_conversion ? undefined_error : invalid_error

    private

    def invalid_error
      shown = Dumping.dump(@bytes)
      shown = "incomplete #{shown}" if @status == :incomplete_input
      shown = "#{shown} followed by #{Dumping.dump(@again)}" unless @again.empty?
      error = Encoding::InvalidByteSequenceError.new("#{shown} on #{source_name}".b)
      error.__describe(source_name, target_name, @bytes.b, @again.empty? ? nil : @again.b, @status == :incomplete_input)
    end

    def undefined_error
      shown = source_name == "UTF-8" ? "U+#{Strings.hex(character.ord, 4)}" : Dumping.dump(@bytes)
      error = Encoding::UndefinedConversionError.new("#{shown} #{route}".b)
      error.__describe(source_name, target_name, character)
    end

    def route
      from = Route.name(@conversion.from)
      return "from #{source_name} to #{target_name}" if source_name == from && target_name == Route.name(@conversion.to)

      steps = @conversion.steps.reject { |step| Primitive.conversion_is_decorator(step) }
      stops = steps.map { |step| Primitive.conversion_target_name(step) }
      "to #{target_name} in conversion from #{from} to #{stops.join(" to ")}"
    end
  end
end
