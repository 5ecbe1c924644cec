# autoload: Internal::NativeCache

module Internal
  # The native code that earlier runs of this program left in the user's cache. docs/tiering.md has the layout.
  module NativeCache
    FIRST_WAIT = 100 # milliseconds on the VM

    # `options` are those that come before the script.
    def self.start(source, options)
      return if CacheFolder.path.nil?

      @key = "#{Primitive.string_checksum(Primitive.bytes_join("\0", [CacheFolder.interpreter, *options, source]))}"
      Origins.track(false)
      load_newest(false)
      Primitive.stresses_tiers ? Tiering.start_round : Primitive.sampler_await(FIRST_WAIT)
    end

    def self.key = @key
    def self.folder = "#{CacheFolder.path}/native"

    # Whether there was a library that had not been tried before.
    def self.load_newest(is_program_running)
      name = Primitive.sys_readlink("#{folder}/#{@key}")
      return false if !Primitive.string?(name) || name == @tried

      path = "#{folder}/#{@tried = name}"
      contents = CacheFolder.read(path)
      is_whole = contents && name == "#{@key}-#{Primitive.string_checksum(contents)}.so"
      @loaded = name if is_whole && Primitive.native_adopt(path, is_program_running)
      true
    end

    # The name of the library in use, or nil.
    def self.loaded = @loaded
  end
end
