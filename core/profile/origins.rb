# autoload: Internal::Origins

module Internal
  # Tells the runtime of each unit that is compiled at run time, and notes for profiles where it came from.
  module Origins
    def self.track(keeps_sources)
      @is_tracking = true
      @keeps_sources = keeps_sources
      Primitive.units_track
    end

    # A file that is embedded as bytecode has no `checksum` of its source.
    def self.file(code, checksum)
      Primitive.unit_announce(code, @is_tracking && [checksum, nil], nil)
      Primitive.unit_keep(code) if @keeps_sources
      code
    end

    # The block gives what else the text was compiled from.
    def self.evaluated(code, source, lexical)
      text = { source: Primitive.string_copy(source), **yield } if @keeps_sources
      Primitive.unit_announce(code, @is_tracking && [Primitive.string_checksum(source), text], lexical)
      code
    end
  end
end
