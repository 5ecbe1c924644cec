require "mkmf"
create_makefile("blocking")
