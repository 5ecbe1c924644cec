# frozen_string_literal: true

require "rbconfig"

module Pyrope
  # Compiles C extensions against Pyrope's own ruby.h, and tells them from those that were compiled for CRuby.
  module CExtensions
    API = File.dirname(RbConfig::CONFIG["rubyhdrdir"])

    autoload :Failure, "#{__dir__}/c_extensions/failure"
    autoload :Installer, "#{__dir__}/c_extensions/installer"

    # Changes with the headers, which leave it in what they are compiled into. A binary has no headers.
    def self.interface = @interface ||= "pyrope-#{File.read("#{API}/digest", 12) if File.file?("#{API}/digest")}"

    # The section of a shared library that holds the same code as an object file, for `pyrope build` to link.
    def self.section = ".#{interface}"

    def self.ours?(library) = File.binread(library).include?("#{interface}\0")

    # The path of the shared library that `require` should load, or nil. `found` is what the load path has.
    def self.library_for(feature, found)
      library = GemExtensions.library_for(feature) if defined?(GemExtensions)
      return library if library || !found
      return found if ours?(found)

      raise LoadError, "#{found} was compiled for another Ruby. Compile it again with `pyrope-ruby extconf.rb && make clean all`."
    end
  end
end
