# autoload: Internal::IgnoredBlocks

module Internal
  # The warning for a block that is given to a method with no use for it.
  module IgnoredBlocks
    IGNORES_BLOCK = Abi::CODE_IGNORES_BLOCK

    @names_with_users = {}
    @reported = {}.compare_by_identity

    # Unless it is strict, another method of that name that does use a block excuses the call: they may be duck types.
    def self.warn(method, is_strict)
      code = Primitive.callable_code(method)
      _kind, name, line = Primitive.code_describe(code)
      return if @reported[method] || (!is_strict && (@names_with_users[name] ||= used_anywhere?(name)))

      @reported[method] = true
      place = "#{Primitive.code_path(code)}:#{line}"
      Warnings.warn("the block passed to '#{Backtrace.label(code)}' defined at #{place} may be ignored")
    end

    def self.used_anywhere?(name)
      ObjectSpace.each_object(Module) do |mod|
        method = Methods.own(mod, name)
        code = method && Primitive.callable_code(method)
        next if !code || Primitive.code_is_core(code) || Primitive.code_kind(code) != Frames::METHOD
        return true if Primitive.code_describe(code)[3] & IGNORES_BLOCK == 0
      end
      false
    end
  end
end
