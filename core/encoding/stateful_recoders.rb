# autoload: Internal::StatefulRecoders
module Internal
  # The recoders for decorators and for Unicode's encodings whose output depends on what came before.
  module StatefulRecoders
    def self.for(step)
      source = Primitive.conversion_source_name(step)
      case source.empty? ? Primitive.conversion_target_name(step) : source
      when "universal_newline", "lf_newline" then LineFeeds.new(step)
      when "xml_attr_quote" then Quotes.new(step)
      when "UTF-16", "UTF-32" then MarkReader.new(step)
      when "UTF-8" then MarkWriter.new(step)
      when "UTF8-MAC" then Composer.new(step)
      else ShiftRecoders.for(step)
      end
    end

    # Reads a byte at a time, unless a subclass knows better.
    class Careful < Recoder
      private

      def skim(_input, _output, _capacity) = 0

      def copy(input, count, output, capacity)
        count = Bounds.min(count, capacity - Primitive.string_bytesize(output))
        Primitive.string_append_slice(output, input, 0, count)
        count
      end
    end

    # CR and CRLF become LF.
    class LineFeeds < Careful
      private

      def skim(input, output, capacity)
        return 0 if @is_after_return

        found = Primitive.string_find_byte(input, 13, 0)
        copy(input, found < 0 ? Primitive.string_bytesize(input) : found, output, capacity)
      end

      def translate(character)
        output = character == "\n" ? Recoder.bytes : closing
        @is_after_return = character == "\r"
        @is_after_return ? output : output << character
      end

      def closing = @is_after_return ? Recoder.bytes << 10 : Recoder.bytes
    end

    class Quotes < Careful
      def encodes? = true

      private

      def skim(input, output, capacity) = @is_open ? copy(input, Primitive.string_bytesize(input), output, capacity) : 0
      def translate(character) = opening << character
      def closing = opening << 34

      def opening
        return Recoder.bytes if @is_open

        @is_open = true
        Recoder.bytes << 34
      end
    end

    BYTE_ORDERS = {
      Encodings::UTF_16 => [Encodings::UTF_16BE, Encodings::UTF_16LE],
      Encodings::UTF_32 => [Encodings::UTF_32BE, Encodings::UTF_32LE]
    }.freeze

    def self.byte_order_mark(encoding) = Strings.append_code(Primitive.string_buffer(0, encoding), 0xfeff).b

    # From UTF-16 or UTF-32, whose first character must be a byte order mark.
    class MarkReader < Recoder
      private

      def orders = BYTE_ORDERS[Primitive.conversion_source(@step)]
      def order_marked_by(bytes) = orders.find { |order| StatefulRecoders.byte_order_mark(order) == bytes }
      def unit = Primitive.encoding_unit(orders[0])
      def skim(input, output, capacity) = @ordered ? Primitive.conversion_append(@ordered, output, input, capacity) : 0

      def measure(bytes)
        return TRUNCATED if Primitive.string_bytesize(bytes) < unit
        return Primitive.conversion_measure(@ordered, bytes) if @ordered

        order_marked_by(bytes) ? unit : INVALID
      end

      def translate(character)
        output = Recoder.bytes
        skim(character, output, Strings::LONGEST)
        @ordered ||= Route.between(order_marked_by(character), Encodings::UTF_8)[0]
        output
      end
    end

    class MarkWriter < Recoder
      private

      def skim(input, output, capacity) = @ordered ? Primitive.conversion_append(@ordered, output, input, capacity) : 0

      def translate(character)
        order = BYTE_ORDERS[Primitive.conversion_target(@step)][0]
        output = @ordered ? Recoder.bytes : StatefulRecoders.byte_order_mark(order)
        @ordered ||= Route.between(Encodings::UTF_8, order)[0]
        skim(character, output, Strings::LONGEST)
        output
      end
    end

    # From UTF8-MAC. It holds each character back, in case the next one combines with it.
    class Composer < Careful
      private

      def translate(character)
        code = Primitive.string_codepoint(Primitive.string_copy_as(character, Encodings::UTF_8), 0)
        return closing << character if code > 0xffff

        composed = @held ? Primitive.conversion_lookup(@step, (@held << 16) | code) : -1
        output = composed < 0 ? closing : Recoder.bytes
        @held = composed < 0 ? code : composed
        output
      end

      def closing
        output = Primitive.string_buffer(0, Encodings::UTF_8)
        Primitive.string_append_codepoint(output, @held) if @held
        @held = nil
        Primitive.string_copy_as(output, Encodings::BINARY)
      end
    end
  end
end
