module Kernel
  def binding = Evaluation.caller_binding
  def local_variables = Evaluation.local_names(Evaluation.caller_environment)

  def eval(source, binding = nil, file = nil, line = nil)
    source = Convert.to_str(source)
    return Evaluation.in_caller(self, source, file, line) if binding.nil?
    raise Errors.wrong_type(binding, "binding") unless Primitive.kind_of?(binding, Binding)

    binding.__evaluate(source, file, line)
  end

  module_function :binding, :local_variables, :eval
end

class Proc
  def binding
    Runtime.note_block_binding
    Evaluation.binding_of(self)
  end
end
