# autoload: Internal::Conversion
module Internal
  # A stream of text on its way from one encoding to another.
  #
  # Characters go through Unicode into the `inner` encoding, which is the target unless that is not ASCII-compatible.
  # There the decorators apply, and then the text is given its outer form.
  class Conversion
    ESCAPE = 27
    BYTE_ORDER_MARK = 0xfeff
    BYTE_ORDERS = {
      Encodings::UTF_16 => [Encodings::UTF_16BE, Encodings::UTF_16LE],
      Encodings::UTF_32 => [Encodings::UTF_32BE, Encodings::UTF_32LE]
    }.freeze
    JIS_SHIFTS = { "\e(B" => false, "\e(J" => false, "\e$@" => true, "\e$B" => true }.freeze

    attr_reader :from, :to, :flags, :inner, :replacement, :failure

    def self.between(from, to, flags)
      raise Route.not_found(from, to, flags) unless from != to && Route.supported?(from) && Route.supported?(to)

      new(from, to, flags)
    end

    def initialize(from, to, flags)
      @from = from
      @to = to
      @flags = flags
      @inner = to == Route::JIS ? Route::EUC_JP : Route.ascii_compatible(to)
      @input = Primitive.string_buffer(0, from)
      @offset = 0
      @output = Primitive.string_buffer(0, BYTE_ORDERS[to]&.first || to)
      @decoration = flags & Transcode::DECORATORS == 0 ? nil : Decoration.new(flags)
      is_unicode = Primitive.encoding_is_unicode(@inner)
      @replacement = Scrubbing.default_replacement(is_unicode ? Encodings::UTF_8 : Encodings::US_ASCII)
    end

    # For text that is already in the target's encoding.
    def decorate_all(string)
      if Primitive.encoding_is_unicode(@to) && @inner != @to
        feed(string)
        run(false) == :finished or raise error
        return take_output(nil)
      end

      Primitive.string_copy_as(@decoration.apply(string) << @decoration.finish, @to)
    end

    # The text in the inner encoding, or nil if it cannot be.
    def representable(text)
      return Primitive.string_copy(text) if Primitive.string_encoding(text) == @inner

      converted = Primitive.string_buffer(0, @inner)
      converted if Primitive.string_append_converted(converted, text, 0) == Primitive.string_bytesize(text)
    end

    def replace_with(text)
      @replacement = representable(text) or raise Route.not_found(@from, @to, @flags)
    end

    def feed(bytes)
      @input = unread
      @offset = 0
      Primitive.string_append_slice(@input, bytes, 0, Primitive.string_bytesize(bytes))
    end

    def unread = Strings.from(@input, @offset)

    # Removes and returns the unread input, but for this many bytes.
    def release_input(kept)
      rest = Strings.from(@input, @offset + kept)
      Primitive.string_resize(@input, @offset + kept)
      rest
    end

    def output_size = Primitive.string_bytesize(@output)

    def take_output(limit)
      size = limit && limit < output_size ? limit : output_size
      taken = Primitive.string_byteslice(@output, 0, size)
      Primitive.string_keep(@output, size, output_size - size)
      Primitive.string_set_encoding(taken, @to)
      taken
    end

    # Converts until the input ends or something fails, and returns a status as `primitive_convert` does.
    def run(is_partial)
      @failure = nil
      while @offset < Primitive.string_bytesize(@input)
        step or next
        status = @failure[0]
        if status == :incomplete_input && is_partial
          @failure = nil
          break
        end

        @offset += @consumed
        return status unless recover(status)

        @failure = nil
      end
      is_partial ? :source_buffer_empty : finish
    end

    # Appends text in the inner encoding, undecorated.
    def insert(text)
      return if Primitive.string_is_empty(text)
      return insert_jis(text) if @to == Route::JIS
      return Primitive.string_append_slice(@output, text, 0, Primitive.string_bytesize(text)) if @inner == @to

      Primitive.string_append_codepoint(@output, BYTE_ORDER_MARK) if BYTE_ORDERS[@to] && !@has_marked_order
      @has_marked_order = true
      Primitive.string_append_converted(@output, text, 0)
    end

    def error
      status, from, to, bytes, again = @failure
      return undefined_error(from, to, bytes) if status == :undefined_conversion

      shown = Dumping.dump(bytes)
      message = if status == :incomplete_input then "incomplete #{shown}"
                elsif again.empty? then shown
                else "#{shown} followed by #{Dumping.dump(again)}"
                end
      error = Encoding::InvalidByteSequenceError.new("#{message} on #{Route.step_name(from)}")
      again = nil if again.empty?
      error.__describe(Route.step_name(from), Route.step_name(to), bytes, again, status == :incomplete_input)
    end

    private

    def undefined_error(from, to, bytes)
      character = Primitive.string_copy_as(bytes, from)
      shown = from == Encodings::UTF_8 ? "U+#{Strings.hex(character.ord, 4)}" : Dumping.dump(bytes)
      source = Route.step_name(from)
      target = Route.step_name(to)
      route = if source == Encodings.name(@from) && target == Encodings.name(@to)
                "from #{source} to #{target}"
              else
                names = [Encodings.name(@from), *stops.drop(1).map { Route.step_name(it) }]
                "to #{target} in conversion from #{names.join(" to ")}"
              end
      Encoding::UndefinedConversionError.new("#{shown} #{route}").__describe(source, target, character)
    end

    def stops = @from == @to ? [@from, @inner] : Route.stops(@from, @to)

    # Each of these steps returns a failure, or nil after making progress.
    def step
      return read_jis if @from == Route::JIS
      return read_byte_order if BYTE_ORDERS[Primitive.string_encoding(@input)]

      unless @to == Route::JIS
        chunk = Primitive.string_buffer(0, @inner)
        @offset = Primitive.string_append_converted(chunk, @input, @offset)
        emit(chunk)
        return if @offset == Primitive.string_bytesize(@input)
      end
      code = Primitive.string_codepoint(@input, @offset)
      return fail_invalid if code < 0

      convert_character(Primitive.string_encoding(@input), code, Primitive.string_character_length(@input, @offset))
    end

    def convert_character(encoding, code, length)
      @unicode = Primitive.encoding_to_unicode(encoding, code)
      converted = @unicode < 0 ? -1 : Primitive.encoding_from_unicode(@inner, @unicode)
      if converted >= 0 && (@to != Route::JIS || converted < 0x80 || (converted >= 0xa1a1 && converted <= 0xfefe))
        emit(Strings.append_code(Primitive.string_buffer(0, @inner), converted))
        @offset += length
        return
      end

      position = @unicode < 0 ? nil : stops.index(Encodings::UTF_8)
      return fail_with(:undefined_conversion, length, 0) unless position

      @consumed = length
      bytes = Strings.append_code(Primitive.string_buffer(0, Encodings::UTF_8), @unicode).b
      @failure = [:undefined_conversion, Encodings::UTF_8, stops[position + 1], bytes, "".b]
    end

    def fail_with(status, length, again)
      @consumed = length
      bytes = @input.byteslice(@offset, length).b
      @failure = [status, @from, stops[1], bytes, @input.byteslice(@offset + length, again).b]
    end

    def fail_invalid
      begun = Primitive.string_truncated_length(@input, @offset)
      return fail_with(:incomplete_input, begun, 0) if @offset + begun == Primitive.string_bytesize(@input)

      unit = Primitive.encoding_unit(Primitive.string_encoding(@input))
      length = Scrubbing.invalid_length(@input, @offset)
      fail_with(:invalid_byte_sequence, length, begun < unit ? 0 : begun + 1 - length)
    end

    def read_byte_order
      orders = BYTE_ORDERS[@from]
      unit = Primitive.encoding_unit(orders[0])
      mark = @input.byteslice(@offset, unit)
      return fail_with(:incomplete_input, mark.bytesize, 0) if mark.bytesize < unit

      order = orders.find { Primitive.string_codepoint(Primitive.string_copy_as(mark, it), 0) == BYTE_ORDER_MARK }
      return fail_with(:invalid_byte_sequence, unit, 0) unless order

      Primitive.string_set_encoding(@input, order)
      @offset += unit
      nil
    end

    def read_jis
      byte = Primitive.string_byte(@input, @offset)
      return read_jis_shift if byte == ESCAPE
      return fail_with(:invalid_byte_sequence, 1, 0) if byte >= 0x80 || (@reads_pairs && (byte <= 32 || byte == 0x7f))
      return convert_character(Route::EUC_JP, byte, 1) unless @reads_pairs

      second = Primitive.string_byte_at(@input, @offset + 1) or return fail_with(:incomplete_input, 1, 0)
      return fail_with(:invalid_byte_sequence, 1, 1) if second <= 32 || second >= 0x7f

      convert_character(Route::EUC_JP, (byte << 8) | second | 0x8080, 2)
    end

    def read_jis_shift
      shift = @input.byteslice(@offset, 3).b
      unless JIS_SHIFTS.key?(shift)
        begun = shift.start_with?("\e(", "\e$") ? 2 : 1
        return fail_with(:incomplete_input, begun, 0) if begun == shift.bytesize

        return fail_with(:invalid_byte_sequence, begun, 1)
      end

      @reads_pairs = JIS_SHIFTS[shift]
      @offset += 3
      nil
    end

    def insert_jis(text)
      Primitive.string_bytes(text).each do |byte|
        shift_jis_output(byte >= 0x80)
        Primitive.string_append_byte(@output, byte & 0x7f)
      end
    end

    def shift_jis_output(writes_pairs)
      return if writes_pairs == (@writes_pairs || false)

      Primitive.string_append_slice(@output, writes_pairs ? "\e$B" : "\e(B", 0, 3)
      @writes_pairs = writes_pairs
    end

    def emit(text) = insert(@decoration ? @decoration.apply(text) : text)

    def recover(status)
      policy = @flags & (status == :undefined_conversion ? Transcode::UNDEF_MASK : Transcode::INVALID_MASK)
      if policy == Transcode::UNDEF_HEX_CHARREF && @unicode >= 0
        emit("")
        insert("&#x#{Strings.hex(@unicode, 1)};")
      elsif policy == Transcode::UNDEF_REPLACE || policy == Transcode::INVALID_REPLACE
        emit(representable(@replacement))
      else
        return false
      end
      true
    end

    def finish
      insert(@decoration.finish) if @decoration
      shift_jis_output(false) if @to == Route::JIS
      :finished
    end
  end
end
