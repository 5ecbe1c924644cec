# autoload: Binding

# An `eval` that adds variables becomes the binding's innermost environment, so that later ones see them.
class Binding
  singleton_class.undef_method :new

  def self.allocate = raise(TypeError, "allocator undefined for #{self}")

  def __setup(environment, path, line)
    @__environment = environment
    @__home = environment
    @__path = path
    @__line = line
    self
  end

  # For a TOPLEVEL_BINDING that was taken before the main script started. It keeps the variables that it was given.
  def __move_to(environment)
    variables = local_variables.to_h { |name| [name, local_variable_get(name)] }
    __setup(environment, @__path, @__line)
    variables.each { |name, value| local_variable_set(name, value) }
  end

  def __evaluate(source, file, line)
    lexical = @__refined_lexical || Evaluation.lexical_of(@__home)
    environment = Evaluation.prepare(source, @__environment, receiver, lexical, file, line)
    @__environment = environment unless Evaluation.names_in(environment).empty?
    result = Primitive.environment_run(environment)
    __keep_refinements(lexical, Evaluation.lexical_of(environment))
    result
  end

  # A `using` in evaluated text holds for later texts too.
  def __keep_refinements(before, after)
    return if Primitive.same?(Primitive.lexical_refinements(before), Primitive.lexical_refinements(after))

    @__refined_lexical = after
  end

  def eval(source, file = nil, line = nil) = __evaluate(Convert.to_str(source), file, line)
  def receiver = Primitive.environment_get(@__home, 0)
  def source_location = [@__path.dup, @__line]
  def local_variables = Evaluation.local_names(@__environment)
  def local_variable_defined?(name) = !__find(__variable_name(name)).nil?

  def local_variable_get(name)
    name = __variable_name(name)
    environment, register = __find(name)
    raise Errors.name("local variable '#{name}' is not defined for #{inspect}", self, name) if environment.nil?

    Evaluation.variable(environment, register)
  end

  def local_variable_set(name, value)
    name = __variable_name(name)
    Primitive.check_frozen(self)
    @__environment = Evaluation.extended(@__environment, name) if __find(name).nil?
    environment, register = __find(name)
    Evaluation.variable(environment, register) # native code would overwrite one that it keeps to itself
    Primitive.environment_set(environment, register, value)
    value
  end

  # The library replaces this method. Under Bundler it need not be in the Gemfile.
  def irb(...)
    begin
      Primitive.main_object.__send__(:require, "irb")
    rescue LoadError
      raise unless defined?(::Bundler) && defined?(::Gem::BUNDLED_GEMS)

      ::Gem::BUNDLED_GEMS.force_activate("irb")
      Primitive.main_object.__send__(:require, "irb")
    end
    __send__(:irb, ...)
  end
  Primitive.method_note_alias(Methods.own(self, :irb)) # so that replacing it gives no warning

  def implicit_parameters = Evaluation.implicit_parameters(@__home).keys
  def implicit_parameter_defined?(name) = Evaluation.implicit_parameters(@__home).key?(__implicit_name(name))

  def implicit_parameter_get(name)
    name = __implicit_name(name)
    register = Evaluation.implicit_parameters(@__home)[name]
    raise Errors.name("implicit parameter '#{name}' is not defined for #{inspect}", self, name) if register.nil?

    Primitive.environment_get(@__home, register)
  end

  def __implicit_name(name)
    name = Convert.to_sym(name)
    return name if name == :it || Evaluation.numbered_parameter?(name)

    raise Errors.name("'#{name}' is not an implicit parameter", self, name)
  end

  def __variable_name(name)
    name = Convert.to_sym(name)
    if Evaluation.numbered_parameter?(name)
      raise Errors.name("numbered parameter '#{name}' is not a local variable", self, name)
    end
    return name if Evaluation.variable_name?(name)

    raise Errors.name("wrong local variable name '#{name}' for #{Convert.any_to_s(self)}", self, name)
  end

  def __find(name)
    environment = @__environment
    while environment
      index = Evaluation.names_in(environment).index(name)
      return [environment, index + Evaluation::FIRST_LOCAL_REGISTER] if index

      environment = Evaluation.outer_of(environment)
    end
  end
end
