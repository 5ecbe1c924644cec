# Loading a library leaves the caller's last match alone.
"x" =~ /x/
require "ostruct"
require "etc"
begin
  require "no/such/library"
rescue LoadError
  p $~
end
