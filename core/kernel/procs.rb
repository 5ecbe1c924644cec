module Kernel
  module_function

  def proc(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block

    block
  end

  def lambda(&block)
    raise ArgumentError, "tried to create Proc object without a block" unless block
    return block if Primitive.lambda?(block)
    raise ArgumentError, "the lambda method requires a literal block" unless Primitive.literal_block?(block)

    Primitive.proc_to_lambda(block)
  end
end
