require "rbconfig"

script = "text = STDIN.read; p text.encoding, STDOUT.external_encoding; puts text"
IO.popen([RbConfig.ruby, "-Eutf-8:euc-jp", "-e", script], "r+") do |child|
  child.write("é")
  child.close_write
  puts child.read
end
