# autoload: Internal::NativeCache

module Internal
  # The native code that earlier runs of this program left in the user's cache. docs/tiering.md has the layout.
  module NativeCache
    FIRST_WAIT = 80 # milliseconds

    # `options` are those that come before the script.
    def self.start(source, path, options)
      return if CacheFolder.path.nil?

      @key = key_of(options, source)
      @path_key = path ? key_of(options, "\0#{path}") : @key
      Primitive.surroundings_save
      Origins.track(false)
      load_newest || load_newest(@path_key)
      return Tiering.start_round if Primitive.stresses_tiers

      # Time in the core counts too, as native code inlines much of that. With native code only the VM's does.
      Primitive.sampler_await(FIRST_WAIT, @loaded.nil?)
      Primitive.sampler_insist(FIRST_WAIT) if drafts?
    end

    def self.key_of(options, script)
      "#{Primitive.string_checksum(Primitive.bytes_join("\0", [CacheFolder.interpreter, *options, script]))}"
    end

    def self.key = @key
    def self.path_key = @path_key
    def self.folder = "#{CacheFolder.path}/native"

    # Whether there was a list of modules that had not been tried before.
    def self.load_newest(key = @key)
      names = Primitive.native_load(folder, key)
      @loaded = names if names
      !Primitive.nil?(names)
    end

    # The names of the modules in use, one to a line; or nil.
    def self.loaded = @loaded
    def self.drafts? = @loaded&.include?("draft")
  end
end
