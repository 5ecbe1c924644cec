# frozen_string_literal: true

# Makes a recipe take itself to be on the target of `pyrope build --target`. It is loaded through RUBYOPT, and
# src/pyrope/toolchain/cross_extensions.py sets the variables that it reads.
require "rbconfig"

target = ENV.fetch("PYROPE_TARGET")
cpu, _, os = target.partition("-")
platform = target.delete_suffix("-gnu")
changes = {
  "CROSS_COMPILING" => "yes", "platform" => platform, "arch" => platform, "sitearch" => platform,
  "host" => target, "host_cpu" => cpu, "host_os" => os, "target" => target, "target_cpu" => cpu,
  "AR" => ENV.fetch("AR"), "RANLIB" => ENV.fetch("RANLIB"), "cxxflags" => "$(cflags)",
  "LIBRUBYARG" => "-lruby-names", "LINK_SO" => RbConfig::MAKEFILE_CONFIG["LINK_SO"].sub("/link.rb", "/archive.rb")
}
RbConfig::MAKEFILE_CONFIG.update(changes.transform_values(&:dup))
RbConfig::MAKEFILE_CONFIG.each { |name, value| RbConfig::CONFIG[name] = RbConfig.expand(value.dup, RbConfig::MAKEFILE_CONFIG) }

{ CROSS_COMPILING: RUBY_PLATFORM, RUBY_PLATFORM: platform.freeze }.each do |name, value|
  Object.send(:remove_const, name)
  Object.const_set(name, value)
end
