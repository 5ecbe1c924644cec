module Internal
  # Where users' code defined constants and attributes, kept in a hidden table of the module.
  module Positions
    def self.note(mod, variable, name)
      return if Primitive.core_loading?

      Primitive.ivar_set(mod, variable, {}) if Primitive.undefined?(Primitive.ivar_get(mod, variable))
      Primitive.ivar_get(mod, variable)[name] = Primitive.caller_position
    end

    # [path, line], or nil.
    def self.find(mod, variable, name)
      table = Primitive.ivar_get(mod, variable)
      code, instruction = Primitive.undefined?(table) ? nil : table[name]
      [path(code), Primitive.code_line_at(code, instruction)] if code
    end

    def self.path(code) = Primitive.string_copy(Primitive.code_path(code))
  end
end
