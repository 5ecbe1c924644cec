# autoload: Internal::Extensions

module Internal
  # C extensions, as `require` sees them. A binary has them linked in. Otherwise they are shared libraries, which
  # site_ruby/pyrope/c_extensions.rb finds or compiles.
  module Extensions
    # The path to list it under once it is loaded, or nil.
    def self.find(feature)
      return if feature.end_with?(".rb")

      name = feature.delete_suffix(".so")
      name = Paths.expand(name) if LoadPath.anchored?(name)
      Embedded.any? ? linked[name] : shared_library(name)
    end

    def self.load(path)
      init = Embedded.any? ? Primitive.extension_linked(@keys[path]) : Primitive.extension_open(path, init_name(path))
      raise LoadError, init if Primitive.string?(init)

      Primitive.extension_run(init)
    end

    # What to add to the message of a LoadError. It is empty for any other feature.
    def self.describe(feature)
      gem = Embedded.extensions.dig("absent", feature.delete_suffix(".so").rpartition("/").last)
      gem ? " (it is a C extension of the gem #{gem}, which could not be built into this program)" : ""
    end

    # The error for a shared library that a binary finds on the disk, or nil.
    def self.left_out(feature)
      return unless Embedded.any? && describe(feature).empty?

      path = LoadPath.find("#{feature.delete_suffix(".so")}.so")
      LoadError.new("#{path} is a C extension, and a binary can load only those that were built into it") if path
    end

    def self.init_name(path) = "Init_#{path.rpartition("/").last.delete_suffix(".so")}"

    def self.shared_library(name)
      found = LoadPath.find("#{name}.so")
      Loader.require("#{Installation.load_path[0]}/pyrope/c_extensions.rb") if found
      ::Pyrope::CExtensions.library_for(name, found) if found || defined?(::Pyrope::CExtensions)
    end

    # The manifest has each one's path by every name that it can be required by.
    def self.linked
      @linked ||= begin
        paths = Embedded.extensions.fetch("linked", {})
        @keys = paths.values.to_h { [Embedded.relocate(it), it] }
        paths.to_h { |name, path| [Embedded.relocate(name), Embedded.relocate(path)] }
      end
    end
  end
end
