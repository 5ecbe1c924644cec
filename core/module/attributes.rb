module Internal
  module Attributes
    # Returns the names of the methods.
    def self.define(mod, names, has_reader, has_writer)
      level = Methods.default_visibility(mod)
      if level == Methods::MODULE_FUNCTION
        Warnings.verbose("attribute accessor as module_function")
        level = Methods::PRIVATE
      end
      defined = []
      Lists.each(names) do |given|
        name = Names.attribute(given, mod)
        variable = Primitive.attribute_variable_name(name)
        Positions.note(mod, :@__attribute_locations, variable)
        defined << Methods.add(mod, name, Primitive.method_new_reader(mod, name, variable, level)) if has_reader
        next unless has_writer

        writer = Primitive.attribute_writer_name(name)
        defined << Methods.add(mod, writer, Primitive.method_new_writer(mod, writer, variable, level))
      end
      defined
    end
  end
end

class Module
  def attr_reader(*names) = Attributes.define(self, names, true, false)
  def attr_writer(*names) = Attributes.define(self, names, false, true)
  def attr_accessor(*names) = Attributes.define(self, names, true, true)

  def attr(*names)
    if names.size == 2 && (Primitive.same?(names[1], true) || Primitive.same?(names[1], false))
      Warnings.deprecated("optional boolean argument is obsoleted")
      return Attributes.define(self, [names[0]], true, names[1])
    end
    Attributes.define(self, names, true, false)
  end
end
