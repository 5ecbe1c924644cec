# autoload: Internal::Recording

module Internal
  # Watches a whole run, and then writes its profile.
  module Recording
    WATCH_NOTHING = Abi::WATCH_NOTHING
    WATCH_RARE = Abi::WATCH_RARE
    WATCH_ALL = Abi::WATCH_ALL

    # The file is tried first, so that a long run is not wasted. An old profile lasts until the new one is whole.
    def self.start(path)
      @path = Paths.expand(path, nil, false)
      raise Errno::EISDIR, path if Files.directory?(@path)
      raise ArgumentError, "#{path} is not a profile, and would be overwritten" unless replaceable?

      File.unlink(write_draft(""))
      @process = $$
      Origins.track(true)
      Primitive.watch_set(WATCH_ALL)
      Termination.finally { finish }
    end

    def self.finish
      return unless $$ == @process

      Primitive.watch_set(WATCH_RARE)
      profile = ProfileDocument.new(Primitive.unit_roots).to_h(Primitive.program_has_native_code)
      File.rename(write_draft(JSONText.generate(profile)), @path)
    end

    def self.replaceable?
      return true unless File.exist?(@path)

      opening = '{"format":"pyrope profile"'
      File.file?(@path) && opening.start_with?(File.binread(@path, opening.bytesize) || "")
    end

    def self.write_draft(text)
      draft = "#{@path}.#{$$}.draft"
      File.binwrite(draft, text)
      draft
    rescue SystemCallError => error
      Primitive.sys_unlink(draft)
      raise error.class, @path
    end
  end
end
