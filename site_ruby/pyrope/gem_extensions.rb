# frozen_string_literal: true

module Pyrope
  # What becomes of gems with C extensions, which Pyrope cannot load.
  module GemExtensions
    # Pyrope has the native halves of these, and they must match their Ruby halves. So its own copy stands in for any
    # version.
    PROVIDED = %w[bigdecimal date digest etc fcntl io-console io-nonblock io-wait json openssl pathname prism psych set
                  stringio strscan zlib].freeze

    # The base names that a gem's C extensions are required by. An extension that was never built leaves only its recipe.
    def self.names(spec)
      (@names ||= {})[spec.full_name] ||= begin
        spec = spec.stub if spec.class.name == "Bundler::StubSpecification"
        is_native = spec.declared_extensions.any? || spec.platform != Gem::Platform::RUBY
        is_native && !PROVIDED.include?(spec.name) ? [spec.name, *made_names(spec), *built_names(spec)].uniq : []
      end
    end

    def self.made_names(spec)
      recipes = spec.declared_extensions.map { File.join(spec.full_gem_path, it) }.select { File.file?(it) }
      recipes.flat_map { File.binread(it).scan(/create_\w*makefile[ (]+["']([\w\/-]+)/).flatten }.map { File.basename(it) }
    end

    def self.built_names(spec)
      files = Dir.glob("**/*.so", base: spec.full_gem_path) + Dir.glob("extensions/*/*/#{spec.full_name}/**/*.so", base: spec.base_dir)
      files.map { File.basename(it, ".so") }
    end

    # The full name of the active gem that has an extension of this name.
    def self.owner(name) = Gem.loaded_specs.each_value.find { names(it).include?(name) }&.full_name

    module Specification
      def declared_extensions = extensions

      # Many gems can do without theirs. For the others, `require` says what is wrong.
      def missing_extensions? = false

      def full_require_paths = PROVIDED.include?(name) ? [] : super
      def contains_requirable_file?(file) = !PROVIDED.include?(name) && super
    end

    # Bundler asks the stub, and ignores a gem whose extension has not been built.
    module Stub
      def extensions = []
      def declared_extensions = data.extensions
    end

    # A lock file may name a version that came with another Ruby, and that is therefore installed nowhere.
    module StandIns
      def default_stubs(pattern = "*.gemspec")
        stubs = super
        has_bundle = defined?(Bundler.default_lockfile) && Bundler::SharedHelpers.in_bundle?
        return stubs unless has_bundle && pattern == "*.gemspec"

        lock = Bundler.default_lockfile
        locked = lock.file? ? Bundler::LockfileParser.new(lock.read).specs : []
        missing = locked.select { |spec| PROVIDED.include?(spec.name) && stubs.none? { it.full_name == spec.full_name } }
        stubs + missing.map { GemExtensions.stand_in(it) }
      end
    end

    def self.stand_in(locked)
      Gem::Specification.new(locked.name, locked.version) do |spec|
        spec.loaded_from = File.join(Gem.default_specifications_dir, spec.spec_name)
        locked.dependencies.each { spec.add_dependency(it.name, *it.requirement.as_list) }
      end
    end

    module Installer
      def build_extensions
        return if spec.extensions.empty? || PROVIDED.include?(spec.name)

        alert_warning "#{spec.full_name} has a C extension, which Pyrope does not build. Its Ruby files are installed."
      end
    end

    [Gem::Specification, Gem::StubSpecification].each { it.prepend(Specification) }
    Gem::StubSpecification.prepend(Stub)
    Gem::Specification.singleton_class.prepend(StandIns)
    Gem.pre_install { |installer| installer.extend(Installer) }
  end
end
