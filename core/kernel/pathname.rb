module Kernel
  def Pathname(path) = Primitive.kind_of?(path, Pathname) ? path : Pathname.new(path)
  module_function :Pathname
end
