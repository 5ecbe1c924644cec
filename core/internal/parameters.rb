# autoload: Internal::Parameters, Internal::Ruby2Keywords
module Internal
  # What a Proc or a method table's entry accepts. The core's own methods are described as CRuby's C functions are.
  class Parameters
    REFUSES_KEYWORDS = Abi::CODE_REFUSES_KEYWORDS
    SHOWN_AS_REST = Abi::CODE_SHOWN_AS_REST
    RUBY2_KEYWORDS = Abi::CODE_RUBY2_KEYWORDS
    FIRST_LOCAL_REGISTER = Abi::FIRST_LOCAL_REGISTER

    def self.method_arity(method) = arity(method, true)

    def self.arity(callable, is_strict)
      callable = definition(callable)
      code = Primitive.callable_code(callable)
      return Primitive.code_arity(code, is_strict) if code

      return -2 if Primitive.proc?(callable)

      kind = Primitive.method_kind(callable)
      kind == Methods::READER ? 0 : (kind == Methods::WRITER ? 1 : -1)
    end

    def self.list(callable, is_strict)
      callable = definition(callable)
      code = Primitive.callable_code(callable)
      code ? new(code).list(is_strict) : codeless_list(callable)
    end

    # [path, line], or nil.
    def self.location(callable)
      callable = definition(callable)
      code = Primitive.callable_code(callable)
      return Primitive.code_is_core(code) ? nil : [-Positions.path(code), Primitive.code_describe(code)[2]] if code
      return if Primitive.proc?(callable)

      Positions.find(Primitive.method_owner(callable), :@__attribute_locations, Primitive.method_data(callable))
    end

    # Looks through methods made from Procs, and Procs made from methods.
    def self.definition(callable)
      return callable if Primitive.callable_code(callable)

      if Primitive.proc?(callable)
        origin = Primitive.proc_origin(callable)
        Primitive.symbol?(origin) ? callable : definition(origin)
      else
        body = Primitive.method_data(callable)
        Primitive.proc?(body) ? definition(body) : callable
      end
    end

    def self.codeless_list(callable)
      return [[:req], [:rest]] if Primitive.proc?(callable)

      case Primitive.method_kind(callable)
      when Methods::READER then []
      when Methods::WRITER then [[:req]]
      else [[:rest]]
      end
    end

    def initialize(code)
      @code = code
      _kind, _name, _line, @flags, @required, @optional, @rest, @post, @keywords, @keyword_rest, @block_register =
        Primitive.code_describe(code)
    end

    def only_passes_on? = @rest > 0 && @post + @keywords + @keyword_rest == 0

    def list(is_strict)
      if Primitive.code_is_core(@code)
        arity = Primitive.code_arity(@code, true)
        return arity < 0 ? [[:rest]] : Array.new(arity) { [:req] }
      end

      return [[:rest]] if @flags & SHOWN_AS_REST != 0

      names = Primitive.code_local_names(@code)
      block_name = names[@block_register - FIRST_LOCAL_REGISTER] if @block_register >= 0
      required = is_strict ? :req : :opt
      kinds = [required] * @required + [:opt] * @optional + [:rest] * @rest + [required] * @post
      list = kinds.map { |kind| (name = names.shift).empty? ? [kind] : [kind, name] }
      list.concat(keyword_list(names))
      list << [:block, block_name] if block_name
      list
    end

    private

    def keyword_list(names)
      list = Primitive.code_required_keywords(@code).map { |is_required| [is_required ? :keyreq : :key, names.shift] }
      list = list.select { |kind, _name| kind == :keyreq } | list
      list << [:keyrest, names.shift] if @keyword_rest > 0
      list << [:keyrest, :**] if @flags & RUBY2_KEYWORDS != 0
      list << [:nokey] if @flags & REFUSES_KEYWORDS != 0
      list
    end
  end

  module Ruby2Keywords
    def self.mark_method(mod, name)
      method = Methods.find!(mod, name)
      unless Primitive.same?(Primitive.method_owner(method), mod)
        return skip(name, "can only set in method defining module")
      end

      mark(Primitive.callable_code(method), name, "method", "method not defined in Ruby")
    end

    def self.mark_proc(proc)
      code = Primitive.callable_code(proc)
      is_from_method = code.nil? && !Primitive.symbol?(Primitive.proc_origin(proc))
      mark(code, "proc", "proc", is_from_method ? "proc created from method" : "proc not defined in Ruby")
    end

    def self.mark(code, name, kind, codeless_reason)
      return skip(name, codeless_reason) if code.nil? || (Primitive.code_is_core(code) && !Primitive.core_loading?)

      return Primitive.code_mark_ruby2_keywords(code) if Parameters.new(code).only_passes_on?

      skip(name, "#{kind} accepts keywords or post arguments or #{kind} does not accept argument splat")
    end

    def self.skip(name, reason) = Warnings.warn("Skipping set of ruby2_keywords flag for #{name} (#{reason})")
  end
end
