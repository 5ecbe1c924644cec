module Internal
  # Exceptions with CRuby's wording, for the caller to raise.
  module Errors
    def self.implicit_conversion(value, type)
      TypeError.new("no implicit conversion of #{Convert.describe(value)} into #{type}")
    end

    def self.no_conversion(value, type, name)
      case name
      when :to_int, :to_ary, :to_str, :to_sym, :to_hash, :to_proc, :to_io
        implicit_conversion(value, Convert.module_name(type))
      else
        TypeError.new("can't convert #{Convert.describe(value)} into #{Convert.module_name(type)}")
      end
    end

    def self.conversion_mismatch(value, type, name, result)
      source = Convert.class_name(value)
      TypeError.new("can't convert #{source} to #{Convert.module_name(type)} " \
                    "(#{source}##{name} gives #{Convert.class_name(result)})")
    end

    def self.wrong_type(value, expected)
      TypeError.new("wrong argument type #{Convert.describe(value)} (expected #{expected})")
    end

    def self.no_memory = NoMemoryError.new(+"failed to allocate memory")

    def self.comparison(left, right)
      ArgumentError.new("comparison of #{Convert.class_name(left)} with #{literal_or_class(right)} failed")
    end

    def self.coercion(value, target)
      TypeError.new("#{literal_or_class(value)} can't be coerced into #{Convert.class_name(target)}")
    end

    def self.literal_or_class(value)
      is_literal = !Primitive.heap?(value) || Primitive.float?(value)
      is_literal ? Convert.inspect(value) : Convert.to_s(Primitive.class_of(value))
    end

    # A negative `max` means no limit.
    def self.arity(given, min, max, required_keywords = nil)
      expected = max < 0 ? "#{min}+" : (max == min ? "#{min}" : "#{min}..#{max}")
      if required_keywords && !required_keywords.empty?
        expected = "#{expected}; required keyword#{"s" if required_keywords.size > 1}: #{required_keywords.join(", ")}"
      end
      ArgumentError.new("wrong number of arguments (given #{given}, expected #{expected})")
    end

    def self.unknown_keywords(names) = keywords("unknown", names)
    def self.missing_keywords(names) = keywords("missing", names)

    def self.keywords(problem, names)
      list = Lists.map(names) { |name| Convert.inspect(name) }.join(", ")
      ArgumentError.new("#{problem} keyword#{"s" if names.size > 1}: #{list}")
    end

    def self.no_block = local_jump("no block given (yield)", :noreason, nil)
    def self.local_jump(message, reason, value) = LocalJumpError.new(message).__describe_jump(reason, value)
    def self.key(message, receiver, key) = KeyError.new(+message, receiver:, key:)
    def self.name(message, receiver, name) = NameError.new(+message, name, receiver:)

    def self.undefined_method(mod, name)
      self.name("undefined method '#{name}' for #{module_phrase(mod)}", mod, name)
    end

    def self.module_phrase(mod) = "#{Primitive.class?(mod) ? "class" : "module"} '#{display_name(mod)}'"

    def self.frozen(object, message = nil)
      message ||= "can't modify frozen #{Convert.to_s(Primitive.class_of(object))}: #{guarded_inspect(object)}"
      FrozenError.new(+message, receiver: object)
    end

    def self.guarded_inspect(object)
      Recursion.guard(:frozen_error, object) { |recursive| recursive ? " ..." : Convert.inspect(object) }
    end

    # Honours a module's own `name` method.
    def self.display_name(mod)
      name = Convert.check_call(mod, :name)
      Primitive.string?(name) ? name : Convert.inspect(mod)
    end
  end
end
