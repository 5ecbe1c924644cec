# autoload: Internal::Backtrace
module Internal
  # Turns a trace, which is each frame's Code and instruction index, into what CRuby would show.
  module Backtrace
    def self.locations(trace) = VisibleFrames.locations(trace)

    def self.location(named, code, instruction)
      Primitive.allocate(Thread::Backtrace::Location).__place(named, code, instruction)
    end

    def self.strings(trace) = Lists.map(locations(trace)) { |location| location.__line }

    def self.line(named, code, instruction)
      number = Primitive.code_line_at(code, instruction)
      "#{Primitive.code_path(code)}#{":#{number}" unless number == 0}:in '#{label(named)}'"
    end

    # The nearest frame of a user's code, or nil.
    def self.caller_location
      code, instruction = Primitive.caller_position
      code && location(code, code, instruction)
    end

    # For Kernel#caller, whose own frame is the first.
    def self.of_caller(start, length)
      is_bounded = small?(start) && small?(length)
      found = is_bounded ? innermost(1 + start + length) : locations(Primitive.backtrace_capture(-1))
      found.shift
      select(found, start, length)
    end

    def self.small?(count) = Primitive.fixnum?(count) && count >= 0 && count < 1000

    # At least this many locations, if there are that many. The last frame's name depends on its caller, so it is left
    # out of a trace that was cut short.
    def self.innermost(count, limit = count + 6)
      trace = Primitive.backtrace_capture(limit)
      is_whole = trace.size < 2 * limit
      found = VisibleFrames.locations(trace, is_whole ? trace.size : trace.size - 2, count)
      is_whole || found.size >= count ? found : innermost(count, 4 * limit)
    end

    def self.select(locations, start, length)
      return locations[start] if Primitive.nil?(length) && Primitive.kind_of?(start, Range)

      start = Convert.to_long(start)
      raise ArgumentError, "negative level (#{start})" if start < 0

      length = Primitive.nil?(length) ? locations.size : Convert.to_long(length)
      raise ArgumentError, "negative size (#{length})" if length < 0

      locations[start, length]
    end

    # `code` may be a label already.
    def self.label(code)
      return Primitive.string_copy(code) if Primitive.string?(code)

      depth = 0
      while (outer = outer_code(code))
        depth += 1 if Primitive.code_kind(code) == Frames::BLOCK
        code = outer
      end
      name = Primitive.code_kind(code) == Frames::METHOD ? method_label(code) : base_label(code)
      return name if depth == 0

      depth == 1 ? "block in #{name}" : "block (#{depth} levels) in #{name}"
    end

    def self.base_label(code)
      return code[(code.index("#") || code.index(".") || -1) + 1..] if Primitive.string?(code)

      code = outer_code(code) while outer_code(code)
      Primitive.code_kind(code) == Frames::EVAL ? +"<main>" : Primitive.code_name(code).to_s
    end

    # The code that a block or an eval takes its label from.
    def self.outer_code(code)
      case Primitive.code_kind(code)
      when Frames::BLOCK then Primitive.code_parent(code)
      when Frames::EVAL then Primitive.code_owner(code)
      end
    end

    def self.method_label(code, owner = Primitive.code_owner(code), name = Primitive.code_name(code))
      is_singleton = owner && Primitive.singleton_class?(owner)
      owner = Primitive.module_attached(owner) if is_singleton
      return name.to_s unless Primitive.module?(owner) && Primitive.permanently_named?(owner)

      "#{Primitive.module_name(owner)}#{is_singleton ? "." : "#"}#{name}"
    end

    def self.local_names(trace)
      index = 0
      index += 2 while index < trace.size && Primitive.code_is_core(trace[index])
      names = []
      code = trace[index]
      while code
        names |= Primitive.code_local_names(code).select { |name| Primitive.sigil_name?(name, 0) }
        code = Primitive.code_kind(code) == Frames::BLOCK && Primitive.code_parent(code)
      end
      names
    end

    def self.locations?(list)
      Primitive.array?(list) && !list.empty? && !Primitive.string?(list[0]) &&
        list.all? { |item| Primitive.kind_of?(item, Thread::Backtrace::Location) }
    end

    # What `set_backtrace` stores.
    def self.check(backtrace)
      return [backtrace] if Primitive.string?(backtrace)
      return backtrace if Primitive.nil?(backtrace)
      return backtrace if Primitive.array?(backtrace) && backtrace.all? { |line| Primitive.string?(line) }

      raise TypeError, "backtrace must be an Array of String or an Array of Thread::Backtrace::Location"
    end
  end
end
