# autoload: Internal::Closures

module Internal
  # The rules for the blocks that Ractors run and share.
  module Closures
    BLOCK_REGISTER = 1

    # A Ractor's block may use nothing around it.
    def self.isolate(block, receiver)
      names = outer_names(block) { true }
      refuse("can not isolate a Proc", names) unless names.empty?
      block = Primitive.proc_rebind(block, receiver, true)
      Primitive.proc_snapshot_variables(block)
      block
    end

    def self.shareable_copy(block, receiver, is_lambda)
      raise ArgumentError, "tried to create Proc object without a block" unless block
      unless Shareable.shareable?(receiver)
        raise Ractor::IsolationError, "self should be shareable: #{Convert.inspect(receiver)}"
      end

      copy = is_lambda ? Primitive.proc_to_lambda(block) : Primitive.proc_copy(block, Proc)
      Primitive.freeze(make_shareable(Primitive.proc_rebind(copy, receiver, true)))
    end

    def self.make_shareable(block)
      unless Shareable.shareable?(Primitive.proc_self(block))
        raise Ractor::IsolationError, "Proc's self is not shareable: #{Convert.inspect(block)}"
      end

      each_access(block) do |environment, register, is_write|
        if is_write || register == BLOCK_REGISTER
          refuse("can not make a Proc shareable", outer_names(block) { |changes| changes })
        end
        check_variable(environment, register)
      end
      Primitive.proc_snapshot_variables(block)
      block
    end

    def self.only_reads?(block) = outer_names(block) { |changes| changes }.empty?

    def self.references(block)
      values = [Primitive.proc_self(block)]
      each_access(block) { |environment, register| values << Evaluation.variable(environment, register) }
      values
    end

    def self.check_variable(environment, register)
      value = Evaluation.variable(environment, register)
      return if Shareable.shareable?(value)

      raise Ractor::IsolationError, "cannot make a shareable Proc because it can refer unshareable object " \
                                    "#{Convert.inspect(value)} from variable '#{name_of(environment, register)}'"
    end

    def self.refuse(action, names)
      variables = names - [:yield]
      reasons = variables.empty? ? [] : ["accesses outer variables (#{variables.join(", ")})"]
      reasons << "uses 'yield'" if names.include?(:yield)
      raise ArgumentError, "#{action} because it #{reasons.join(" and ")}."
    end

    # Those of the accesses that the block picks, given whether each is a write or a `yield`.
    def self.outer_names(block)
      names = []
      each_access(block) do |environment, register, is_write|
        names |= [name_of(environment, register)] if yield(is_write || register == BLOCK_REGISTER)
      end
      names
    end

    def self.name_of(environment, register)
      register == BLOCK_REGISTER ? :yield : Evaluation.names_in(environment)[register - Evaluation::FIRST_LOCAL_REGISTER]
    end

    def self.each_access(block)
      code = Primitive.callable_code(block) or return
      Lists.each(Primitive.code_outer_accesses(code)) do |access|
        depth, register, is_write = access
        environment = Primitive.callable_outer(block)
        environment = Evaluation.outer_of(environment) while (depth -= 1) > 0
        yield environment, register, is_write
      end
    end
  end
end
