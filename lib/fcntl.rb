# autoload: Internal::Library_fcntl

module Fcntl
  VERSION = "1.3.0"

  Posix.constants.each do |name|
    const_set(name, Posix.const_get(name)) if name.start_with?("F_", "FD_", "O_") && !name.end_with?("_OK")
  end
end
