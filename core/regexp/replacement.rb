# autoload: Internal::Replacement
module Internal
  # What `sub` and `gsub` take as a template, cut into parts at its back-references.
  class Replacement
    BACKSLASH = 0x5c
    NAMED_PARTS = { "&".ord => 0, "`".ord => :before, "'".ord => :after, "+".ord => :last_group }

    # `gsub` expands one template for each match.
    def self.for(template) = (last = @last)&.of?(template) ? last : (@last = new(template))

    # A part is a String, a group's number, one of NAMED_PARTS, or an Array that holds a group's name.
    def initialize(template)
      @template = Primitive.string_copy(template)
      @encoding = Primitive.string_encoding(template)
      @unit = Primitive.encoding_unit(@encoding)
      @parts = []
      @copied = offset = 0
      offset = code_at(offset) == BACKSLASH ? read_escape(offset) : following(offset) while offset < template.bytesize
      add_text(template.bytesize)
    end

    def of?(template) = Primitive.string_encoding(template) == @encoding && Primitive.string_equal(template, @template)

    def expand(match)
      result = Primitive.string_buffer(24, @encoding)
      index = 0
      while index < @parts.size
        part = @parts[index]
        text = Primitive.string?(part) ? part : referenced(part, match)
        Strings.append(result, text) if text
        index += 1
      end
      result
    end

    private

    def referenced(part, match)
      return part == 0 || !match.__named? ? match.__group(part) : nil if Primitive.fixnum?(part)
      return match.__group(match.__named(part[0])) if Primitive.array?(part)
      return match.__before if part == :before

      part == :after ? match.__after : match.__last_group
    end

    # Returns the offset after it.
    def read_escape(backslash)
      letter = code_at(backslash + @unit)
      stop = backslash + 2 * @unit
      return add_reference(backslash, stop, letter - "0".ord) if letter >= "0".ord && letter <= "9".ord
      return add_reference(backslash, stop, NAMED_PARTS[letter]) if NAMED_PARTS.key?(letter)
      return add_reference(backslash, stop, slice(backslash, backslash + @unit)) if letter == BACKSLASH

      letter == "k".ord && code_at(stop) == "<".ord ? read_name(backslash, stop + @unit) : backslash + @unit
    end

    def read_name(backslash, start)
      closer = start
      until code_at(closer) == ">".ord
        raise "invalid group name reference format" if closer >= @template.bytesize

        closer = following(closer)
      end
      add_reference(backslash, closer + @unit, [slice(start, closer)])
    end

    def add_reference(start, stop, part)
      add_text(start)
      @parts << part
      @copied = stop
    end

    def add_text(stop)
      @parts << slice(@copied, stop) if stop > @copied
    end

    def slice(start, stop) = Primitive.string_byteslice(@template, start, stop - start)
    def code_at(offset) = offset < @template.bytesize ? Primitive.string_codepoint(@template, offset) : -1
    def following(offset) = offset + Primitive.string_character_length(@template, offset)
  end
end
