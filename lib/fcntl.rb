# autoload: Internal::Library_fcntl

module Fcntl
  VERSION = "1.3.0"

  Primitive.define_system_constants(self, :fcntl, "")
end
