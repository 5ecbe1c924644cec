# autoload: Internal::NativeCache

module Internal
  # The native code that earlier runs of this program left in the user's cache. docs/tiering.md has the layout.
  module NativeCache
    FIRST_WAIT = 80 # milliseconds

    # `options` are those that come before the script.
    def self.start(source, options)
      return if CacheFolder.path.nil?

      @key = "#{Primitive.string_checksum(Primitive.bytes_join("\0", [CacheFolder.interpreter, *options, source]))}"
      Primitive.surroundings_save
      Origins.track(false)
      load_newest(false)
      # Time in the core counts too, as native code inlines much of that. With native code only the VM's does.
      Primitive.stresses_tiers ? Tiering.start_round : Primitive.sampler_await(FIRST_WAIT, @loaded.nil?)
    end

    def self.key = @key
    def self.folder = "#{CacheFolder.path}/native"

    # Whether there was a library that had not been tried before.
    def self.load_newest(is_program_running)
      name = Primitive.native_load(folder, @key, is_program_running)
      @loaded = name if name
      !Primitive.nil?(name)
    end

    # The name of the library in use, or nil.
    def self.loaded = @loaded
  end
end
