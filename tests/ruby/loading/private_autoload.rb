require "tmpdir"

module Vault; end

Dir.mktmpdir do |folder|
  File.write("#{folder}/key.rb", "module Vault; KEY = 1; private_constant :KEY; end")
  Vault.autoload(:KEY, "#{folder}/key.rb")
  2.times do
    p Vault::KEY
  rescue NameError => error
    puts error.message
  end
  p Vault.module_eval("KEY")
end
