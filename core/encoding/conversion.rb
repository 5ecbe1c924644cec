# autoload: Internal::Conversion
module Internal
  # A stream of text on its way from one encoding to another, through a Recoder for each step of the route.
  class Conversion
    # `from` and `to` are encodings' numbers, or else names. `status` and `failure` are those of the last run.
    attr_reader :from, :to, :flags, :steps, :status, :failure

    # For a caller to whom it does not matter how much of the input is left after a failure.
    attr_writer :reads_ahead

    def self.open(from, to, flags, replacement)
      conversion = new(from, to, flags, Route.decorated(from, to, flags))
      raise Route.not_found(from, to, flags) if replacement && !conversion.replace_with(replacement)

      conversion
    end

    def initialize(from, to, flags, steps)
      @from = from
      @to = to
      @flags = flags
      @steps = steps
      @recoders = steps.map { |step| Recoder.for(step) }
      @inserted = Recoder.bytes
      @status = :source_buffer_empty
      @failure = @replacement = @fitted_replacement = nil
      @is_backed_up = @reads_ahead = false
    end

    # The encoding of text that is to be inserted, or nil if there are only decorators.
    def insertion_encoding
      step = @steps.reverse.find { |each| !Primitive.conversion_is_decorator(each) } or return
      Route.encodes?(step) ? Primitive.conversion_source(step) : Primitive.conversion_target(step)
    end

    # The text in that encoding, or nil if it cannot be.
    def fit(text)
      encoding = insertion_encoding
      return Primitive.string_copy(text) if encoding.nil? || encoding == Primitive.string_encoding(text)

      Transcode.exactly(text, Primitive.string_encoding(text), encoding)
    end

    def replacement
      @replacement ||= case insertion_encoding
                       when nil then "?".b
                       when Encodings::UTF_8 then Scrubbing.default_replacement(Encodings::UTF_8)
                       else Scrubbing.default_replacement(Encodings::US_ASCII)
                       end
    end

    # nil if it does not fit.
    def replace_with(text)
      fitted = fit(text) or return
      @replacement = @fitted_replacement = fitted
    end

    # Adds fitted text to the output, undecorated.
    def insert(text)
      last = @recoders.last
      bytes = last&.encodes? ? last.waiting : @inserted
      Primitive.string_append_slice(bytes, text, 0, Primitive.string_bytesize(text))
      Recoder.move(last.again, bytes, Strings::LONGEST) if last&.encodes?
    end

    # Removes and returns the last of the bytes that would be read again.
    def put_back(limit)
      again = @recoders.empty? ? Recoder.bytes : @recoders[0].again
      kept = limit ? Bounds.max(Primitive.string_bytesize(again) - limit, 0) : 0
      bytes = Strings.from(again, kept)
      Primitive.string_resize(again, kept)
      bytes
    end

    # Moves text from the front of one binary String to the end of another, which may grow to `capacity`. Returns a
    # status as `primitive_convert` does.
    def run(input, output, capacity, is_partial, pauses)
      @output = output
      @capacity = capacity
      while true
        @failure = nil
        @status = @recoders.empty? ? copy(input, is_partial, pauses) : advance(input, is_partial, pauses)
        break unless @failure && recover
      end
      @output = nil
      @status
    end

    private

    def copy(input, is_partial, pauses)
      start = Primitive.string_bytesize(@output)
      return :destination_buffer_full unless Recoder.move(@inserted, @output, @capacity)

      is_all = Recoder.move(input, @output, pauses ? [start + 1, @capacity].min.clamp(@output.bytesize..) : @capacity)
      return :after_output if pauses && Primitive.string_bytesize(@output) > start
      return :destination_buffer_full unless is_all

      is_partial ? :source_buffer_empty : :finished
    end

    def advance(input, is_partial, pauses)
      has_inserted = !Primitive.string_is_empty(@inserted)
      return :destination_buffer_full if has_inserted && !Recoder.move(@inserted, @output, @capacity)

      if @is_backed_up || !Primitive.string_is_empty(@recoders[0].waiting)
        was_backed_up = @is_backed_up
        status = pump(0, @recoders[0].waiting, true, false)
        return status unless status == :source_buffer_empty
        return :after_output if pauses && was_backed_up
      end
      return pause_after_insertion if pauses && has_inserted && !Primitive.string_is_empty(input)
      return pump(0, input, is_partial, pauses) if pauses || !paced?

      status = :after_output
      status = pump(0, input, is_partial, true) while status == :after_output
      status
    end

    # No more of the input is taken, but what was to be read again is.
    def pause_after_insertion
      status = pump(0, Recoder.bytes, true, true)
      status == :source_buffer_empty ? :after_output : status
    end

    # Whether the first recoder must take one character at a time, so that none is taken after one that stops a later
    # recoder.
    def paced?
      return false if @recoders.size == 1

      is_unchecked = Primitive.conversion_is_decorator(@steps[0])
      return @recoders.last.encodes? && (is_unchecked || !@recoders.last.infallible?) if @reads_ahead

      is_unchecked || @capacity != Strings::LONGEST || !@recoders.drop(1).all? { |recoder| recoder.infallible? }
    end

    # Runs this recoder and the later ones. What they have to report comes first, since it is about earlier text.
    def pump(index, input, is_partial, pauses)
      recoder = @recoders[index]
      following = @recoders[index + 1]
      unless following
        status = recoder.run(input, @output, @capacity, is_partial, pauses)
        @is_backed_up = status == :destination_buffer_full
        return report(recoder, status)
      end

      status = recoder.deferred || recoder.run(input, following.waiting, Strings::LONGEST, is_partial, pauses)
      recoder.deferred = nil
      later = pump(index + 1, following.waiting, status != :finished, false)
      return report(recoder, status) if later == :source_buffer_empty

      if failure?(status)
        recoder.deferred = status
        @is_backed_up = true
      end
      later
    end

    def failure?(status)
      status == :invalid_byte_sequence || status == :undefined_conversion || status == :incomplete_input
    end

    def report(recoder, status)
      @failure = ConversionFailure.new(self, status, recoder.step, recoder.faulty, recoder.again.b) if failure?(status)
      status
    end

    def recover
      policy = @flags & (@status == :undefined_conversion ? Transcode::UNDEF_MASK : Transcode::INVALID_MASK)
      text = if policy == Transcode::UNDEF_HEX_CHARREF then character_references
             elsif policy == Transcode::UNDEF_REPLACE || policy == Transcode::INVALID_REPLACE
               @fitted_replacement ||= fit(replacement)
             end
      insert(text) if text
      text
    end

    def character_references
      character = @failure.character
      character = Transcode.exactly(character, Primitive.string_encoding(character), Encodings::UTF_32BE) or return
      fit(Texts.ascii(character.codepoints.map { |code| "&#x#{Strings.hex(code, 1)};" }.join))
    end
  end
end
