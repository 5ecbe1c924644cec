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
      return if @reported[method] || (!is_strict && (@names_with_users[name] ||= used_anywhere?(code, name)))

      @reported[method] = true
      place = "#{Primitive.code_path(code)}:#{line}"
      Warnings.warn("the block passed to '#{Backtrace.label(code)}' defined at #{place} may be ignored")
    end

    # A `def` in the same file counts even if it never ran, or has been replaced.
    def self.used_anywhere?(ignoring, name)
      return true if Primitive.unit_codes(ignoring).any? { |code| uses_block?(code, name) }

      Lists.each(Primitive.all_modules) do |mod|
        method = Methods.own(mod, name)
        code = method && Primitive.callable_code(method)
        return true if code && !Primitive.code_is_core(code) && uses_block?(code, name)
      end
      false
    end

    def self.uses_block?(code, name)
      return false unless Primitive.code_kind(code) == Frames::METHOD

      _kind, own_name, _line, flags = Primitive.code_describe(code)
      own_name == name && flags & IGNORES_BLOCK == 0
    end
  end
end
