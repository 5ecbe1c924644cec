# frozen_string_literal: true

require_relative "c_extensions"

module Pyrope
  # Tells RubyGems and Bundler what becomes of gems with C extensions.
  module GemExtensions
    # Pyrope has the native halves of these, and they must match their Ruby halves. So its own copy stands in for any
    # version.
    PROVIDED = %w[bigdecimal date digest etc fcntl io-console io-nonblock io-wait json openssl pathname prism psych set
                  stringio strscan zlib].freeze

    # Of these too, but they suit every version's Ruby half, which is therefore the installed one.
    NATIVE_HALVES = %w[cgi erb racc].freeze

    def self.supplied?(name) = PROVIDED.include?(name) || NATIVE_HALVES.include?(name)

    # Nil for a gem that has none to compile.
    def self.of(spec)
      spec = spec.stub if spec.class.name == "Bundler::StubSpecification"
      return if supplied?(spec.name) || (spec.declared_extensions.empty? && spec.platform == Gem::Platform::RUBY)

      require_relative "c_extensions/gem_extension" unless @extensions # an autoload would ask RubyGems, which is asking us
      (@extensions ||= {})[spec.full_gem_path] ||= CExtensions::GemExtension.new(spec)
    end

    def self.names(spec) = of(spec)&.names || []

    # The shared library of an active gem that the feature stands for, or nil. Raises LoadError if it does not compile.
    def self.library_for(feature)
      Gem.loaded_specs.values.each do |spec|
        library = of(spec)&.library_for(feature)
        return library if library
      end
      nil
    end

    # Each Ruby keeps its extensions in a folder of its own, and never in the gem's.
    module Places
      def extension_api_version = "#{ruby_api_version}-#{CExtensions.interface}"
      def install_extension_in_lib = false
    end

    module Specification
      def declared_extensions = extensions

      # They are compiled when they are first required.
      def missing_extensions? = false

      def full_require_paths = PROVIDED.include?(name) ? [] : super

      def contains_requirable_file?(file)
        !PROVIDED.include?(name) && (super || GemExtensions.of(self)&.installed_as?(file) || false)
      end
    end

    # Bundler asks the stub, and ignores a gem whose extension has not been built.
    module Stub
      def extensions = []
      def declared_extensions = data.extensions
    end

    [Gem::Specification, Gem::StubSpecification].each { it.prepend(Specification) }
    Gem::StubSpecification.prepend(Stub)
    Gem.singleton_class.prepend(Places)
    Gem.pre_install { |installer| installer.extend(CExtensions::Installer) }
  end
end
