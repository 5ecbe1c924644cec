module Internal
  # Runs a block with another `self`, and another place for its definitions.
  module Execution
    def self.check_eval_arguments(arguments, block)
      count = arguments.size
      raise Errors.arity(count, 0, 0) if block && count > 0
      raise Errors.arity(count, 1, 3) if !block && (count < 1 || count > 3)
    end

    def self.in_instance(object, block, arguments, keywords)
      Primitive.proc_call(Primitive.proc_rebind(block || no_block, object, true), arguments, keywords, nil)
    end

    def self.in_module(mod, block, arguments, keywords)
      Primitive.proc_call(Primitive.proc_rebind(block || no_block, mod, false), arguments, keywords, nil)
    end

    def self.no_block = raise(Errors.local_jump("no block given", :noreason, nil))
  end
end
