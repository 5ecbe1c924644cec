# The library defines the constant whose autoload names it. `uri` does this to IPSocket.
autoload :IPSocket, "socket"
autoload :StringIO, "stringio"
p require("socket"), IPSocket.superclass, StringIO.new("a").read, require("stringio")
