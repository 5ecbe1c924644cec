# autoload: Marshal
module Marshal
  MAJOR_VERSION = 4
  MINOR_VERSION = 8

  def self.load(source, hook = nil, freeze: false) = MarshalReader.new(MarshalInput.new(source), hook, freeze).load

  class << self
    alias restore load
  end

  module_function

  def dump(object, output = undefined, limit = undefined)
    output, limit = undefined, output if Primitive.undefined?(limit) && Primitive.fixnum?(output)
    limit = Primitive.undefined?(limit) || Primitive.nil?(limit) ? -1 : Convert.to_c_int(limit)
    return MarshalWriter.new.dump(object, limit) if Primitive.undefined?(output)
    raise TypeError, "instance of IO needed" unless Convert.responds?(output, :write)

    Convert.check_call(output, :binmode)
    output.write(MarshalWriter.new.dump(object, limit))
    output
  end
end
