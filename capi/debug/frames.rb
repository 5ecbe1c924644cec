module Internal
  # The rows of a debug inspector: a Location, `self`, the class, a Binding, and nil for an InstructionSequence.
  module CAPI
    def self.inspect_frames(trace, environments, receiver, owner)
      rows = Backtrace.locations(trace).map { |location| [location, nil, nil, nil, nil] }
      rows[0][1, 2] = [receiver, owner] if owner && !rows.empty?
      environments.each_with_index do |environment, index|
        code = trace[2 * index]
        next if Primitive.code_is_core(code) || Primitive.code_is_hidden(code) || VisibleFrames.internal?(code)

        row = rows[VisibleFrames.locations(trace, (2 * index) + 2).size - 1]
        row[1, 3] = frame_details(environment, row[0])
      end
      rows
    end

    def self.frame_details(environment, location)
      return [undefined, undefined, undefined] unless environment

      method = Primitive.environment_method(environment)
      binding = Primitive.allocate(Binding).__setup(environment, location.path, location.lineno)
      [Primitive.environment_get(environment, 0), method && Primitive.method_owner(method), binding]
    end

    def self.frame_detail(rows, index, column)
      raise ArgumentError, "no such frame" unless Bounds.within?(index, 0, rows.size - 1)

      detail = Primitive.array_get(rows[index], column)
      Primitive.undefined?(detail) ? Evaluation.compiled_away : detail
    end
  end
end
