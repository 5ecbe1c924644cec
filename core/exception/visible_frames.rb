# autoload: Internal::VisibleFrames
module Internal
  # Which frames of a trace CRuby would show. It has one for each method that is called by name, and none for the calls
  # between its C functions. So a frame of the core is judged by the instruction that called it.
  module VisibleFrames
    # A call is its name, whether it is on `self`, and whether it has a block.
    NO_CALL = [nil, false, false].freeze

    # These take their own frames off before they raise.
    RAISERS = %i[raise method_missing const_missing].freeze

    # These call `exception` on a class, which has no frame here.
    EXCEPTION_MAKERS = %i[check_call raise].freeze

    # The Locations of the frames before `finish` in the trace, stopping once there are `enough`.
    def self.locations(trace, finish = trace.size, enough = trace.size)
      found = []
      names = [] # of the core's frames, which take their position from the next frame of a user's
      index = 0
      while index < finish && found.size < enough
        code = trace[index]
        outer = trace[index + 2]
        next index += 2 if outer && Primitive.code_is_hidden(code) && Primitive.code_is_core(outer)

        call = (outer && Primitive.code_call_at(outer, trace[index + 3])) || NO_CALL
        if internal?(code)
          names.clear
          names << named(code, outer, call)
        elsif !Primitive.code_is_core(code)
          names << named(code, outer, call) unless Primitive.code_is_hidden(code)
          found << Backtrace.location(names.shift, code, trace[index + 1]) until names.empty?
        elsif outer && !Primitive.code_is_hidden(code) && shown?(code, outer, call) && !(found.empty? && raises?(code))
          names.pop if adapts?(code, names.last) || hands_over?(code, trace, index)
          names << named(code, outer, call)
        end
        label = outer && frameless_caller(code, outer, call)
        names << label if label
        index += 2
      end
      found
    end

    # Code such as RubyGems' `require` passes for C, and takes the place of the C frames under it.
    def self.internal?(code) = !Primitive.code_is_core(code) && Primitive.code_path(code).start_with?("<internal:")

    # The core's `require` loads RubyGems and then calls the `require` that has replaced it. The two show as one.
    def self.hands_over?(code, trace, index)
      return false unless Primitive.code_name(code) == :require

      index -= 2 while index > 0 && Primitive.code_is_core(trace[index - 2])
      index > 0 && internal?(trace[index - 2]) && Primitive.code_name(trace[index - 2]) == :require
    end

    def self.method?(code) = Primitive.code_kind(code) == Frames::METHOD

    def self.raises?(code) = Lists.index(RAISERS, Primitive.code_name(code))

    def self.shown?(code, outer, call)
      return false unless method?(code)

      name = call[0]
      is_on_self = call[1]
      return !instruction?(code, name) unless Primitive.code_is_core(outer)

      case name
      when nil, :__send__ then true
      when :default then false
      when :new then is_on_self
      when :super then Primitive.code_name(outer) == :new
      when :each then enumerates?(outer, code, is_on_self)
      else Primitive.protocol_name?(name)
      end
    end

    # CRuby's VM does these itself.
    def self.instruction?(code, name)
      owner = Primitive.code_owner(code)
      case name
      when :[], :[]= then Primitive.same?(owner, Hash)
      when :<< then Primitive.same?(owner, Array) || Primitive.same?(owner, String)
      end
    end

    # Enumerable calls `each` on itself, and an Enumerator on its source.
    def self.enumerates?(outer, code, is_on_self)
      outer = Primitive.code_parent(outer) while Primitive.code_kind(outer) == Frames::BLOCK
      owner = Primitive.code_owner(outer)
      return false if !Primitive.module?(owner) || Primitive.same?(owner, Primitive.code_owner(code))

      is_on_self || Primitive.module_name(owner)&.start_with?("Enumerator")
    end

    # `with_index` and its like run their Enumerator's source directly.
    def self.adapts?(code, inner)
      return false unless inner && !Primitive.string?(inner) && Primitive.code_name(inner) == :each

      owner = Primitive.code_owner(inner)
      Primitive.code_name(code) != :each && Primitive.same?(Primitive.code_owner(code), owner) &&
        Primitive.module_name(owner) == "Enumerator"
    end

    # The label of a method between these two frames that passes its arguments on with no frame of its own.
    def self.frameless_caller(code, outer, call)
      name = call[0]
      return if Primitive.code_is_core(outer) && !Lists.index(EXCEPTION_MAKERS, Primitive.code_name(outer))
      return "Kernel#public_send" if name == :public_send && Primitive.code_name(code) != :public_send
      return unless Primitive.code_name(code) == :initialize && method?(code)
      return "Exception.exception" if Primitive.code_is_core(outer)

      return unless name == :new || (name == :super && Primitive.code_name(outer) == :new)

      # CRuby does without the frame of `Class#new` only for a plain call with no block.
      own_constructor(Primitive.code_owner(code)) || ("Class#new" if call[2] || name == :super)
    end

    def self.own_constructor(klass)
      return unless Primitive.module?(klass)

      Primitive.module_inherits(klass, Array) ? "Array.new" : ("String.new" if Primitive.module_inherits(klass, String))
    end

    # One Code serves the core's aliases, and both halves of a module function. The call tells them apart.
    def self.named(code, outer, call)
      called = call[0]
      owner = Primitive.code_owner(code)
      return code unless called && Primitive.module?(owner) && method?(code)

      holder = module_function_holder(code, owner, called, call[1], outer) || owner
      entry = Primitive.code_is_core(code) && entry_with(code, holder, called)
      name = entry ? Primitive.method_name(entry) : Primitive.code_name(code)
      is_unchanged = Primitive.same?(holder, owner) && name == Primitive.code_name(code)
      is_unchanged ? code : Backtrace.method_label(code, holder, name)
    end

    def self.entry_with(code, mod, name)
      entry = Methods.own(mod, name)
      entry if entry && Primitive.same?(Primitive.callable_code(entry), code)
    end

    def self.module_function_holder(code, owner, name, is_on_self, outer)
      mod = Primitive.singleton_class?(owner) ? Primitive.module_attached(owner) : owner
      return if !Primitive.module?(mod) || Primitive.class?(mod)

      singleton = Primitive.dispatch_class(mod)
      # Its instance method is private, so that is the half which needs `send`.
      return mod if name == :send && entry_with(code, mod, Primitive.code_name(code))
      return unless entry_with(code, mod, name) && entry_with(code, singleton, name)

      outer = Primitive.code_parent(outer) while Primitive.code_kind(outer) == Frames::BLOCK
      is_from_module = Primitive.same?(Primitive.code_owner(outer), method?(outer) ? singleton : mod)
      is_from_module || !is_on_self ? singleton : mod
    end
  end
end
