# `require` sees each change to $LOAD_PATH and $LOADED_FEATURES, and to what a relative entry means.
require "tmpdir"

Dir.mktmpdir do |root|
  %w[a b a/inner].each do |name|
    Dir.mkdir("#{root}/#{name}")
    %w[é two].each { File.write("#{root}/#{name}/#{it}.rb", "puts '#{name} #{it}'") }
  end
  $LOAD_PATH << (entry = "#{root}/a")
  p require("é"), require("é"), require("inner/é"), entry.frozen?
  $LOAD_PATH[-1] = "#{root}/b"
  p require("é")
  $LOADED_FEATURES.delete_if { it.end_with?("b/é.rb") }
  p require("é")
  $LOAD_PATH[-1] = "."
  %w[a b].each { |name| Dir.chdir("#{root}/#{name}") { p require("two") } }
end

begin
  require "nothing_of_this_name"
rescue LoadError => error
  puts error.backtrace
end
p Pathname::SEPARATOR_PAT
