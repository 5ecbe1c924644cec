# autoload: Internal::Library_zlib

module Internal
  # A gzip file that is being read. It inflates no more than is asked for, into a buffer that is read from `offset` on.
  # As in CRuby, the footer is checked once a read finds nothing left, or on closing after everything was read.
  class GzipInput < GzipStream
    Error = Zlib::GzipFile::Error
    READ_SIZE = 2048
    LONGEST_CHARACTER = 8
    NEWLINE = 10

    attr_accessor :line_number

    def initialize(io, options)
      super(io, ZlibStream.inflating(-Zlib::MAX_WBITS), options)
      @converter = Encoding::Converter.new(@external, @internal, **@conversion) if @internal && @external.dummy?
      @taken = 0
      start
    end

    def waiting = @buffer.bytesize - @offset
    def position = @stream.field(ZlibStream::TOTAL_OUT) - waiting
    def crc = settle && @crc
    def conclude = @stream.is_finished && waiting == 0 && check_footer
    def unused = (@stream.input.dup if conclude && !@stream.input.empty?)

    def rewind
      @io.seek(-@taken, IO::SEEK_CUR)
      @stream.reset
      @taken = 0
      start
    end

    # Whether at least this many bytes could be made ready.
    def fill(count)
      inflate_more while waiting < count && !@stream.is_finished
      waiting >= count
    end

    # Like `fill`, but tells whether there is anything at all.
    def any?(count) = fill(count) || waiting > 0 || !check_footer

    def take(count)
      bytes = @buffer.byteslice(@offset, count)
      @offset += bytes.bytesize
      bytes
    end

    def byte = (@buffer.getbyte((@offset += 1) - 1) if any?(1))
    def rest = any?(Float::INFINITY) ? imported(take(waiting)) : "".b

    def character
      return converted_character if @converter

      imported(take(character_length(0))) if any?(LONGEST_CHARACTER)
    end

    def unread(text)
      settle
      @pushed_back += text.bytesize
      @buffer = text.b << @buffer
      nil
    end

    # `limit` is negative for none.
    def line(separator, limit, chomp)
      is_paragraph = separator == ""
      skip_newlines if is_paragraph
      separator = is_paragraph ? "\n\n" : separator&.b
      return unless any?(separator ? separator.bytesize : 1)

      @line_number += 1
      # CRuby gives a last line that is shorter than the separator no encoding.
      return take(waiting) if separator && waiting < separator.bytesize

      limit = -1 if separator && limit < separator.bytesize - 1 # which CRuby ignores
      bytes = take(line_length(separator, limit))
      skip_newlines if is_paragraph
      imported(chomp && separator ? bytes.chomp(separator) : bytes)
    end

    private

    def imported(bytes)
      return bytes.force_encoding(@external) unless @internal

      @converter ? @converter.convert(bytes) : converted(bytes, @external, @internal, @conversion)
    end

    def converted_character
      text = ""
      text = imported(take(1)) while text.empty? && any?(1)
      text unless text.empty?
    end

    def character_length(start)
      text = @buffer.byteslice(@offset + start, LONGEST_CHARACTER).force_encoding(@external)
      Primitive.string_character_length(text, 0)
    end

    def skip_newlines
      @offset += 1 while fill(1) && @buffer.getbyte(@offset) == NEWLINE
    end

    def line_length(separator, limit)
      searched = 0
      loop do
        found = separator ? @buffer.byteindex(separator, @offset + searched) : nil
        length = found && (found - @offset + separator.bytesize)
        return whole_characters(limit) if limit > 0 && (length || (waiting + 1)) > limit
        return length if length

        searched = Bounds.max(waiting - separator.bytesize + 1, 0) if separator
        return waiting unless fill(waiting + 1)
      end
    end

    def whole_characters(count)
      fill(count + LONGEST_CHARACTER)
      text = @buffer.byteslice(@offset, count + LONGEST_CHARACTER).force_encoding(@external)
      start = Primitive.string_character_start(text, count - 1)
      Bounds.max(start + character_length(start), count)
    end

    # Drops what has been read, after adding it to the checksum. What was pushed back is not the file's.
    def settle
      skipped = Bounds.min(@pushed_back, @offset)
      @pushed_back -= skipped
      @crc = Zlib.crc32(@buffer.byteslice(skipped, @offset - skipped), @crc)
      @buffer = @buffer.byteslice(@offset..)
      @offset = 0
    end

    def inflate_more
      require_input(1)
      settle if @offset > waiting
      @stream.run("", Zlib::SYNC_FLUSH)
      @buffer << @stream.take_output
    end

    def input?(count)
      while @stream.input.bytesize < count
        bytes = read_some or return false
        raise Errors.wrong_type(bytes, "String") unless Primitive.string?(bytes)

        @taken += bytes.bytesize
        @stream.feed(bytes)
      end
      true
    end

    def read_some
      Convert.responds?(@io, :readpartial) ? @io.readpartial(READ_SIZE) : @io.read(READ_SIZE)
    rescue EOFError
      nil
    end

    def require_input(count) = input?(count) || raise(Error, "unexpected end of file")
    def take_input(count) = require_input(count) && @stream.take_input(count)

    def take_text
      searched = 0
      require_input((searched = @stream.input.bytesize) + 1) until (length = @stream.input.byteindex("\0", searched))
      take_input(length + 1).chop
    end

    def start
      @buffer = "".b
      @offset = @pushed_back = @line_number = @crc = 0
      @is_checked = false
      read_header
      inflate_more unless @stream.input.empty?
    end

    def read_header
      is_gzip = input?(HEADER_SIZE) && @stream.input.start_with?(MAGIC)
      raise Error.new("not in gzip format").__with_input(@stream.input) unless is_gzip

      _, method, flags, @mtime, hint, @os_code = take_input(HEADER_SIZE).unpack(HEADER)
      raise Error, "unsupported compression method #{method}" unless method == ZlibStream::DEFLATED
      raise Error, "multi-part gzip file is not supported" if flags.anybits?(IS_MULTIPART)
      raise Error, "encrypted gzip file is not supported" if flags.anybits?(IS_ENCRYPTED)
      raise Error, Kernel.format("unknown flags 0x%02x", flags) if flags.anybits?(RESERVED)

      @level = LEVEL_HINTS.find { |_, bit| hint.anybits?(bit) }&.first || Zlib::DEFAULT_COMPRESSION
      take_input(take_input(2).unpack1("v")) if flags.anybits?(HAS_EXTRA)
      @name = take_text if flags.anybits?(HAS_NAME)
      @comment = take_text if flags.anybits?(HAS_COMMENT)
    end

    # True, unless it raises.
    def check_footer
      return true if @is_checked

      @is_checked = true
      raise Zlib::GzipFile::NoFooter.new("footer is not found").__with_input(@stream.input) unless input?(FOOTER_SIZE)

      expected, size = take_input(FOOTER_SIZE).unpack(FOOTER)
      raise Zlib::GzipFile::CRCError, "invalid compressed data -- crc error" unless expected == crc

      size == position & 0xffff_ffff or raise Zlib::GzipFile::LengthError, "invalid compressed data -- length error"
    end
  end

  # For Zlib.gunzip, whose whole input is at hand.
  class GzipStringInput < GzipInput
    def initialize(text)
      @text = text
      super(nil, {})
    end

    def all
      raise Error, "unexpected end of file" unless @stream.is_finished
      raise Zlib::GzipFile::NoFooter, "footer is not found" if @stream.input.empty?

      take(waiting).tap { conclude }
    end

    private

    def read_some
      text = @text or raise Error, "unexpected end of string"
      @text = nil
      text
    end
  end
end
