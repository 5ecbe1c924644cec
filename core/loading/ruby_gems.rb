# autoload: Internal::RubyGems

module Internal
  # CRuby loads RubyGems at every start. Here it loads when something first needs it: the name `Gem`, the method `gem`,
  # or a `require` that it might answer differently.
  module RubyGems
    OWN_FEATURES = ["rubygems/", "bundler"]

    def self.disable
      @is_disabled = true
      Primitive.constant_remove(Object, :Gem)
      Kernel.__send__(:remove_method, :gem)
    end

    # A binary has it only if the program mentions it.
    def self.dormant? = !@is_disabled && !@has_started && (!Embedded.any? || Embedded.source?(Embedded::RUBYGEMS))

    def self.present? = !LoadPath.find_source("rubygems").nil?

    # `bundle exec` names its own Bundler's bundler/setup in RUBYOPT and BUNDLER_SETUP. Another Ruby's may not suit our RubyGems.
    def self.foreign?(feature)
      return false if Embedded.any? || !feature.start_with?("/") || feature.start_with?(Installation.library)

      feature == Primitive.sys_getenv("BUNDLER_SETUP") || Primitive.sys_getenv("RUBYOPT")&.include?("-r#{feature}")
    end

    def self.set_up_bundle(foreign_path)
      LoadPath::LIST.delete(foreign_path.delete_suffix("/bundler/setup.rb"))
      Loader.require("rubygems")
      Loader.require("#{Installation.library}/bundler/setup")
    end

    # Gems have files of that name too.
    def self.main_file?(path) = path.end_with?("/rubygems.rb") && LoadPath.loadable("#{path.delete_suffix(".rb")}/core_ext/kernel_gem.rb")

    def self.note_start
      Kernel.__send__(:remove_method, :gem) unless @has_started || @is_disabled
      @starting_thread = Thread.current unless @has_started
      @has_started = true
      @is_following = false
    end

    def self.finish_start
      Autoload.register(::Gem, :BUNDLED_GEMS, "bundled_gems") # CRuby loads this along with RubyGems
      GemAnswers.activate_gems if @has_followed
      @starting_thread = nil
      Isolation.wrap_require if Primitive.has_ractors
    end

    # Whether RubyGems must see this `require` first, though the load path has the file.
    def self.wanted_for?(feature, path)
      return false unless dormant? && path.start_with?(Installation.library)

      return false if Embedded.any? && feature == "bundler/setup"

      feature.start_with?(*OWN_FEATURES) || (!Embedded.any? && !@is_following && may_be_upgraded?(feature))
    end

    # An installed gem takes the place of the standard library's older copy.
    def self.may_be_upgraded?(feature)
      @installed ||= homes.flat_map { |home| Files.directory?("#{home}/gems") ? Dir.children("#{home}/gems") : [] }
      prefix = "#{feature.delete_suffix(".rb").partition("/").first}-"
      @installed.any? { |name| name.start_with?(prefix) }
    end

    def self.homes
      homes = [Primitive.sys_getenv("GEM_HOME"), *Primitive.sys_getenv("GEM_PATH")&.split(":")].compact
      user = Primitive.sys_getenv("HOME")
      homes << "#{user}/.gem/ruby/4.0.0" << "#{user}/.local/share/gem/ruby/4.0.0" if user
      homes
    end

    # Whether its answers from earlier runs stand in for it.
    def self.following? = @is_following

    # A `require` must then wait for it.
    def self.starting_elsewhere? = @starting_thread && !Embedded.any? && !Primitive.same?(@starting_thread, Thread.current)

    # RubyGems' own `require` has taken the place of the core's by then.
    def self.require(feature)
      @has_followed = @is_following = !Embedded.any? && !feature.start_with?(*OWN_FEATURES) && GemAnswers.start unless @has_followed || @has_started
      return GemAnswers.require(feature) if @is_following && !feature.start_with?(*OWN_FEATURES)

      Loader.require("rubygems")
      Primitive.main_object.__send__(:require, feature)
    end
  end
end
