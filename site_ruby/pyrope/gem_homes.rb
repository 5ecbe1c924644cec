# frozen_string_literal: true

module Pyrope
  # Lets RubyGems find the gems that another Ruby installed, after Pyrope's own.
  module GemHomes
    USER = [".gem/ruby/*", ".local/share/gem/ruby/*"].freeze
    SYSTEM = ["var/lib/gems/*", "usr/share/rubygems-integration/*", "usr/lib/ruby/gems/*", "usr/share/gems"].freeze
    BESIDE_RUBY = ["lib/ruby/gems/*", "share/rubygems"].freeze
    # Debian keeps the files of some gems here, and not in the gems' folders.
    DEBIAN_LIBRARY = "/usr/lib/ruby/vendor_ruby"

    def self.of_other_rubies
      places.flat_map { |base, patterns| Dir.glob(patterns, base:).map { File.join(base, it) } }
    end

    # The homes stay the same while these files and folders do.
    def self.deciding_paths
      commands + places.flat_map { |base, patterns| patterns.map { File.join(base, it.delete_suffix("/*")) } }
    end

    def self.commands = ENV.fetch("PATH", "").split(File::PATH_SEPARATOR).map { File.join(it, "ruby") }

    def self.places
      ruby = commands.find { File.executable?(it) && !it.start_with?(RbConfig::CONFIG["bindir"]) }
      [[Gem.user_home, USER], ([File.dirname(File.realpath(ruby), 2), BESIDE_RUBY] if ruby), ["/", SYSTEM]].compact
    end

    def self.outdated_plugin?(path)
      folder, name = File.split(path)
      newest = Gem::Specification.stubs_for(name.delete_suffix("_plugin.rb")).max_by(&:version)
      newest && File.basename(folder) == "plugins" && newest.base_dir != File.dirname(folder)
    end

    # Whether a CRuby of our version would not have looked where this gem is.
    def self.borrowed?(gem)
      @borrowed ||= of_other_rubies.reject { File.basename(it) == Gem.ruby_api_version } - [Gem.dir]
      @borrowed.include?(gem.base_dir)
    end

    def default_path = super | GemHomes.of_other_rubies

    # A plugin loads files of its own copy of a gem, so only that of the newest copy agrees with a later `require`.
    def load_plugin_files(plugins)
      super(plugins.reject { GemHomes.outdated_plugin?(it) })
    end

    def try_activate(path)
      return true if super

      file = "#{DEBIAN_LIBRARY}/#{path.delete_suffix(".rb")}.rb"
      return false if $LOAD_PATH.include?(DEBIAN_LIBRARY) || !File.file?(file)

      $LOAD_PATH << DEBIAN_LIBRARY
      true
    end

    # GEM_PATH names the homes of another Ruby's gems, which do not include those that come with Pyrope.
    module WithOwnGems
      def path = super | [Gem.default_dir]
    end

    # A file may move to a gem of its own, as minitest/mock did. An older Ruby's copy of its former gem must not hide that.
    module WithBorrowedLast
      def find_by_path(path)
        found = super
        return found unless found && GemHomes.borrowed?(found)

        other = stubs.find { it.name != found.name && !GemHomes.borrowed?(it) && it.contains_requirable_file?(path) }
        other&.to_spec || found
      end
    end

    Gem.singleton_class.prepend(self)
    Gem::Specification.singleton_class.prepend(WithBorrowedLast)
    Gem::PathSupport.prepend(WithOwnGems)
  end
end
