# autoload: Internal::BuiltInGems

module Internal
  # Has the real RubyGems and Bundler, inside a binary, answer from what the build chose.
  module BuiltInGems
    Definition = Struct.new(:dependencies)

    # A binary that is started under `bundle exec` is no part of that bundle.
    def self.load_rubygems
      outer_setup = ENV.delete("BUNDLER_SETUP")
      yield
      Gem.singleton_class.prepend(Home)
      Gem.clear_paths
    ensure
      ENV["BUNDLER_SETUP"] = outer_setup if outer_setup
    end

    def self.load_bundler
      yield
      Bundler.singleton_class.prepend(Bundle) if Embedded.gemfile
    end

    module Home
      def paths = @paths ||= Gem::PathSupport.new("GEM_HOME" => Embedded::LIBRARIES, "GEM_PATH" => Embedded::LIBRARIES)

      # Reading the specifications takes time, and few programs ask for them.
      def loaded_specs = @__built_in ||= super.update(BuiltInGems.specifications)
    end

    def self.specifications
      Embedded.gems.to_h do |full_name, root|
        spec = Gem::Specification.load("#{Embedded::LIBRARIES}/specifications/#{full_name}.gemspec")
        spec.full_gem_path = Embedded.relocate(root)
        spec.activated = true
        [spec.name, spec]
      end
    end

    module Bundle
      def default_gemfile = Pathname.new(Embedded.relocate(Embedded.gemfile))
      def root = default_gemfile.dirname
      def setup(*) = @__runtime ||= BuiltInGems.runtime(root)
    end

    def self.runtime(root)
      Bundler::Plugin.singleton_class.prepend(Module.new { def hook(*) = nil })
      dependencies = Embedded.dependencies.map do |each|
        options = { "group" => each["groups"].map(&:to_sym), "require" => each["features"] }
        Bundler::Dependency.new(each["name"].dup, ">= 0", options.compact)
      end
      Bundler::Runtime.new(root, Definition.new(dependencies))
    end
  end
end
