require "tmpdir"

Dir.mktmpdir do |folder|
  write = ->(name, text) { File.join(folder, name).tap { |path| File.write(path, text) } }
  write.call("first.rb", "puts :first; require_relative 'second'")
  write.call("second.rb", "puts :second; p require('first'), File.basename(__FILE__), __dir__ == File.dirname(__FILE__)")
  write.call("lazy.rb", "puts :lazy; module Holder; Lazy = 7; end")
  write.call("wrapped.rb", "WRAPPED = 1; def wrapped = 2")
  write.call("marked.rb", "\xEF\xBB\xBFputs __LINE__\r\nputs __LINE__\r\n")
  write.call("fails.rb", "puts :again; raise 'no'")
  File.symlink(write.call("target.rb", "puts :target"), File.join(folder, "link.rb"))
  $LOAD_PATH.unshift(folder)

  p require("first"), require("first.rb"), require(File.join(folder, "second"))
  p require("target"), require("link"), require("marked")
  $LOADED_FEATURES.reject! { |feature| feature.end_with?("/target.rb") }
  p require("target")
  2.times { require "fails" rescue p $! }

  module Holder; end
  Holder.autoload(:Lazy, "lazy")
  p Holder.autoload?(:Lazy), Holder.const_defined?(:Lazy), Holder::Lazy, Holder.autoload?(:Lazy)

  wrapper = Module.new
  p load("wrapped.rb", wrapper), wrapper.constants, defined?(WRAPPED), respond_to?(:wrapped, true)
  name = "absent"
  begin
    require name
  rescue LoadError => error
    p error.message, error.path
  end
end
p DATA.read
__END__
data
