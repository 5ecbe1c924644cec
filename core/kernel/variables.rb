module Internal
  module Variables
    # Those that users can see.
    def self.names(object) = Lists.select(Primitive.ivar_names(object)) { |name| Primitive.sigil_name?(name, 1) }

    # The numbered globals exist for the groups that took part in the caller's last match.
    def self.group_names
      match = Primitive.caller_frame_local(Matches::LAST_MATCH) or return []
      (1...match.size).filter_map { |group| :"$#{group}" if match[group] }
    end

    def self.inspect(object)
      names = names(object)
      chosen = Convert.check_call(object, :instance_variables_to_inspect)
      if Primitive.array?(chosen)
        names = Lists.select(names) { |name| Lists.index(chosen, name) }
      elsif !Primitive.undefined?(chosen) && !Primitive.nil?(chosen)
        raise TypeError, "Expected #instance_variables_to_inspect to return an Array or nil, " \
                         "but it returned #{Convert.class_name(chosen)}"
      end
      return Convert.any_to_s(object) if names.empty?

      contents = Recursion.guard(:inspect, object) { |recursive| recursive ? "..." : list(object, names) }
      Convert.binary_if_ascii("#<#{Convert.class_name(object)}:#{Convert.address(object)} #{contents}>")
    end

    def self.list(object, names)
      parts = []
      Lists.each(names) do |name|
        value = Primitive.ivar_get(object, name)
        parts << "#{Convert.readable(name)}=#{Convert.inspect(value)}" unless Primitive.undefined?(value)
      end
      parts.join(", ")
    end
  end
end

module Kernel
  def inspect = Variables.inspect(self)
  def instance_variables = Variables.names(self)

  def instance_variable_get(name)
    name = Names.instance_variable(name, self)
    Isolation.check_variable(self, name) if Primitive.module?(self) && Primitive.in_other_ractor?
    value = Primitive.ivar_get(self, name)
    Primitive.undefined?(value) ? nil : value
  end

  def instance_variable_set(name, value)
    name = Names.instance_variable(name, self)
    Primitive.check_frozen(self)
    Isolation.refuse_assignment if Primitive.module?(self) && Primitive.in_other_ractor?
    Primitive.ivar_set(self, name, value)
    value
  end

  def instance_variable_defined?(name)
    !Primitive.undefined?(Primitive.ivar_get(self, Names.instance_variable(name, self)))
  end

  def remove_instance_variable(name)
    name = Names.instance_variable(name, self)
    Primitive.check_frozen(self)
    Isolation.refuse_assignment if Primitive.module?(self) && Primitive.in_other_ractor?
    value = Primitive.ivar_get(self, name)
    raise Errors.name("instance variable #{name} not defined", self, name) if Primitive.undefined?(value)

    Primitive.ivar_remove(self, name)
    value
  end

  private

  def instance_variables_to_inspect = nil

  module_function

  def global_variables
    Isolation.refuse_globals if Primitive.in_other_ractor?
    Primitive.global_names | %i[$~ $_] | Variables.group_names
  end

  def set_trace_func(function) = TraceFunctions.set(function, nil, self)
  def untrace_var(name, command = nil) = Tracing.remove(Convert.to_sym(name), command)

  def trace_var(name, command = undefined, &block)
    command = Methods.body_or_block(command, block)
    command.nil? ? Tracing.remove(Convert.to_sym(name), nil) : Tracing.add(Convert.to_sym(name), command)
  end
end
