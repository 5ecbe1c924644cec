module Internal
  # The errors that the C runtime asks for.
  module Runtime
    def self.raise_error(class_path, message)
      klass = Object
      Lists.each(Primitive.path_names(class_path)) { |name| klass = Primitive.constant_read(klass, name) }
      Exceptions.raise_new(klass.new(message))
    end

    def self.raise_made(exception) = Exceptions.raise_new(exception)
    def self.raise_frozen(object) = Exceptions.raise_new(Errors.frozen(object))
    def self.raise_frozen_module(mod) = Methods.check_modifiable(mod)

    def self.wrong_argument_count(given, min, max, required_keywords)
      Exceptions.raise_new(Errors.arity(given, min, max, required_keywords))
    end

    def self.missing_keywords(names) = Exceptions.raise_new(Errors.missing_keywords(names))
    def self.unknown_keywords(names) = Exceptions.raise_new(Errors.unknown_keywords(names))
    def self.stack_overflow = Exceptions.raise_new(SystemStackError.new(+"stack level too deep"))
    def self.not_a_module(value) = raise(TypeError, "#{Convert.inspect(value)} is not a class/module")

    def self.local_jump_error(reason, value)
      raise Errors.no_block if reason == :noreason
      raise Errors.local_jump(+"unexpected break", :break, value) if reason == :iteration

      raise Errors.local_jump(reason == :break ? +"break from proc-closure" : +"unexpected return", reason, value)
    end

    def self.missing_method(receiver, name, arguments)
      raise ArgumentError, "no method name given" if name == :method_missing && arguments.empty?

      raise MissingMethods.error(receiver, name, arguments)
    end

    def self.foreign_self(object, expected)
      given = Convert.to_s(Primitive.class_of(object))
      raise TypeError, "self has wrong type to call super in this context: #{given} (expected #{Convert.to_s(expected)})"
    end
  end

  module MissingMethods
    def self.error(receiver, name, arguments)
      reason = Primitive.take_missing_reason
      return receiver.__moved_error if Primitive.module_name(Primitive.class_of(receiver)) == "Ractor::MovedObject"

      target = describe(receiver)
      if reason == :variable
        return Errors.name("undefined local variable or method '#{name}' for #{target}", receiver, name)
      end

      NoMethodError.new(message(reason, name, target), name, arguments, reason == :functional, receiver:)
    end

    def self.message(reason, name, target)
      case reason
      when :private, :protected then "#{reason} method '#{name}' called for #{target}"
      when :super then "super: no superclass method '#{name}' for #{target}"
      else "undefined method '#{name}' for #{target}"
      end
    end

    def self.describe(receiver)
      return Convert.describe(receiver) if Convert.special?(receiver)
      return "main" if Primitive.same?(receiver, Primitive.main_object)
      return "class #{Errors.display_name(receiver)}" if Primitive.class?(receiver)
      return "module #{Errors.display_name(receiver)}" if Primitive.module?(receiver)
      return Convert.any_to_s(receiver) if Primitive.singleton_class?(Primitive.dispatch_class(receiver))

      "an instance of #{Errors.display_name(Primitive.class_of(receiver))}"
    end
  end
end
