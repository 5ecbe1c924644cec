module Internal
  class Stream
    BUFFER_SIZE = 8192
    LARGEST_READ = 1 << 24

    # How far a line may outgrow its limit in order to end on a whole character.
    LIMIT_SLACK = 16

    # Conversion makes at most this many bytes of one.
    WIDEST_GROWTH = 4

    def check_readable
      descriptor
      raise IOError, "not opened for reading" unless @readable

      drain
      @writer&.__stream&.drain
    end

    # What `ungetc` has put back after conversion, or nil. It comes before the unread bytes.
    attr_reader :pushed

    def check_bytes_readable
      check_readable
      raise IOError, "byte oriented read for character buffered IO" if @pushed
    end

    def unread = Primitive.channel_unread(@channel)

    # The encoding of the bytes in the file, and that of the strings that reading returns.
    def source_encoding = @external || Encoding.default_external
    def source_index = @external_index || Encodings.external
    def read_encoding = @internal || source_encoding

    # Reads `count` bytes at most. False at the end of the file.
    def fill(count = BUFFER_SIZE, function = nil)
      result = blocking(false) do
        descriptor
        hook(:io_read) ? fill_by_hook(count) : Primitive.channel_fill(@channel, count)
      end
      return result > 0 if result >= 0
      raise Errors.no_memory if result == -Posix::ENOMEM

      raise Posix.error(result, function ? @path : "fd:#{descriptor} #{@path}", function || "io_fillbuf")
    end

    def available?(count)
      while Primitive.channel_unread(@channel) < count
        return false unless fill
      end
      true
    end

    # Nothing is read ahead, so the rest stays for whoever shares the descriptor.
    def read_bytes(count)
      while (missing = count - Primitive.channel_unread(@channel)) > 0
        break unless fill(missing < LARGEST_READ ? missing : LARGEST_READ, "io_fread")
      end
      take_bytes(count)
    end

    def take_bytes(count) = Primitive.channel_take(@channel, count, Encodings::BINARY)

    def read_byte
      check_bytes_readable
      Primitive.channel_try_byte(@channel) if available?(1)
    end

    def fill_completely
      nil while fill(Bounds.clamp(unread, BUFFER_SIZE, LARGEST_READ), "io_fread")
    end

    def read_all
      fill_completely
      @pushed ? take_pushed(@pushed.size) << take_text(unread) : take_text(unread)
    end

    def read_character
      character = Primitive.channel_try_character(@channel, @external_index || Encodings.external) unless @decodes
      return character if character

      check_readable
      return take_pushed(1) if @pushed
      return unless available?(1)

      byte = Primitive.channel_byte(@channel, 0)
      return take_text(character_size) if byte >= 0x80 || !Primitive.encoding_extends_ascii(source_index)

      take_text(byte == 13 && universal_newline? ? carriage_return_size(0) : 1)
    end

    # An invalid character raises, and stays unread.
    def read_codepoint
      character = read_character or return
      push_back_text(character) unless character.valid_encoding?
      character.ord
    end

    # As `read_line`, and sets `$.`.
    def next_line(separator, limit, chomp)
      if limit < 0 && !@decodes
        line = Primitive.channel_try_line(@channel, separator, chomp, @external_index || Encodings.external)
        @lineno += 1 if line
      end
      line ||= read_line(separator, limit, chomp)
      Primitive.global_store(:$., @lineno) if line
      line
    end

    # A nil `separator` reads to the end, and an empty one a paragraph. A negative `limit` is none.
    def read_line(separator, limit, chomp)
      descriptor
      check_separator(separator) if separator
      check_readable
      return String.new(encoding: read_encoding) if limit == 0

      paragraphs = separator && Primitive.string_bytesize(separator) == 0
      skip_newlines if paragraphs
      separator = "\n\n" if paragraphs
      is_stepwise = @decodes && (limit > 0 || @pushed || (paragraphs && universal_newline?) || unwritable?(separator))
      line, complete = is_stepwise ? decode_line(separator, limit) : take_line(separator, limit)
      return if Primitive.string_is_empty(line)

      @lineno += 1 if complete || limit < 0 || Primitive.string_bytesize(line) < limit
      skip_newlines if paragraphs
      chomp && complete ? without_separator(line, separator) : line
    end

    def push_back(bytes) = check(Primitive.channel_insert(@channel, bytes, false))

    def push_back_text(text)
      return push_back(text) unless @internal || universal_newline?

      text = Primitive.string_copy_as(text.b << (@pushed || "").b, read_encoding.__index)
      @pushed = text unless text.empty?
    end

    def discard_input = Primitive.channel_skip(@channel, unread)

    # Moves the file's position back to where the program believes it is. A pipe keeps what it has read ahead.
    def give_back_input
      discard_input unless Primitive.sys_lseek(descriptor, -unread, IO::SEEK_CUR) == -Posix::ESPIPE
    end

    def seek(offset, whence, function)
      flush
      check(Primitive.sys_lseek(descriptor, offset, whence), function)
      @pushed = nil
      discard_input
    end

    private

    def fill_by_hook(count)
      bytes = read_once(count)
      Posix.failed?(bytes) ? bytes : Primitive.channel_insert(@channel, bytes, true).nonzero? || bytes.bytesize
    end

    def take_pushed(count)
      text = @pushed.slice!(0, count)
      @pushed = nil if @pushed.empty?
      text
    end

    # These two give a line, and whether it ends with the separator.
    def take_line(separator, limit)
      size = separator ? find_line_end(separator_bytes(separator), limit) : -1
      # The search has met the end, and a terminal reports that only once.
      return [take_text(unread), false] if separator && size < 0 && (limit < 0 || unread < limit)

      [take_text(size < 0 ? unterminated_size(limit) : size), size >= 0]
    end

    # For where the limit or the separator can only be told after conversion. Near them it goes by characters.
    def decode_line(separator, limit)
      line = piece = Primitive.string_buffer(0, read_encoding.__index)
      ending = separator && (separator.encoding == line.encoding ? separator : separator.encode(line.encoding))
      while limit < 0 || line.bytesize < limit || (line.bytesize < limit + LIMIT_SLACK && ends_unfinished?(line))
        stretch = (limit - line.bytesize) / WIDEST_GROWTH - LIMIT_SLACK
        is_bulk = stretch > 0 && !@pushed && !unwritable?(separator) && !needs_stepping?(ending, piece)
        piece = is_bulk ? take_line(separator, stretch)[0] : read_character
        break if piece.nil? || piece.empty?

        line << piece
        return [line, true] if ending && line.end_with?(ending)
      end
      [line, false]
    end

    def ends_unfinished?(line)
      return false unless Primitive.string_encoding(line) == Encodings::UTF_8

      count = 1
      count += 1 while count < 4 && count < line.bytesize && line.getbyte(-count) & 0xc0 == 0x80
      count < promised_size(line.getbyte(-count) || 0) &&
        Primitive.string_truncated_length(line, line.bytesize - count) == count
    end

    # Whether a search of the raw bytes could miss a separator of several characters.
    def needs_stepping?(ending, piece)
      ending && ending.size > 1 && (universal_newline? || (!piece.empty? && ending.include?(piece[-1])))
    end

    def take_text(size)
      text = Primitive.channel_take(@channel, size, source_index)
      @decodes ? decode(text) : text
    end

    def decode(text)
      options = @conversion ? @conversion.except(:crlf_newline, :cr_newline, :xml) : {}
      @internal ? text.encode(@internal, **options) : text.encode(text.encoding, **options.slice(:universal_newline))
    end

    def universal_newline? = @conversion && @conversion[:universal_newline]

    def carriage_return_size(offset)
      available?(offset + 2) && Primitive.channel_byte(@channel, offset + 1) == 10 ? 2 : 1
    end

    def character_size
      encoding = source_encoding
      return size_across_reads if !@decodes && Primitive.same?(encoding, Encoding::UTF_8) && unfinished?(unread)

      while true
        character = Primitive.channel_peek(@channel, 8, encoding.__index)[0]
        return character.bytesize if character.valid_encoding? || unread >= longest_character(encoding) || !fill
      end
    end

    # As in CRuby, a character that the buffer ends in takes the bytes that follow, even one that turns out not to fit.
    def size_across_reads
      size = unread
      size += 1 while unfinished?(size) && available?(size + 1)
      size
    end

    def unfinished?(size)
      size < promised_size(Primitive.channel_byte(@channel, 0)) &&
        Array.new(size - 1) { Primitive.channel_byte(@channel, it + 1) }.all? { |byte| byte & 0xc0 == 0x80 }
    end

    def longest_character(encoding)
      Primitive.same?(encoding, Encoding::UTF_8) ? promised_size(Primitive.channel_byte(@channel, 0)) : 4
    end

    # Of the UTF-8 character that starts with this byte.
    def promised_size(byte)
      return 1 if byte < 0xc2 || byte > 0xf4

      byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4
    end

    def check_separator(separator)
      encoding = read_encoding
      return if Primitive.same?(separator, $/) || Primitive.string_encoding(separator) == encoding.__index
      return if Primitive.string_is_ascii(separator) && (separator.empty? || encoding.ascii_compatible?)

      raise ArgumentError, "encoding mismatch: #{encoding} IO with #{separator.encoding} RS"
    end

    # Whether the file's encoding lacks some of the separator's characters.
    def unwritable?(separator)
      separator_bytes(separator) if separator
      false
    rescue EncodingError
      true
    end

    def separator_bytes(separator)
      index = source_index
      return separator if Primitive.string_is_ascii(separator) && Primitive.encoding_extends_ascii(index)

      Primitive.string_encoding(separator) == index ? separator : separator.encode(source_encoding)
    end

    # The size of the next line with its separator, or -1 if the limit or the end of the file comes first.
    def find_line_end(pattern, limit)
      width = Primitive.string_bytesize(pattern)
      searched = 0
      while true
        found = Primitive.channel_find(@channel, pattern, searched)
        if @conversion && pattern == "\n" && universal_newline?
          other = Primitive.channel_find(@channel, "\r", searched)
          found = other + carriage_return_size(other) - 1 if other >= 0 && (found < 0 || other < found)
        end
        if found < 0
          searched = unread >= width ? unread - width + 1 : 0
          return -1 if (limit >= 0 && unread >= limit) || !fill
        elsif starts_character?(found, pattern)
          return limit >= 0 && found + width > limit ? -1 : found + width
        else
          searched = found + 1
        end
      end
    end

    def starts_character?(offset, pattern)
      index = source_index
      return true if index <= Encodings::US_ASCII || pattern == "\n"

      unit = Primitive.encoding_unit(index)
      unit > 1 ? offset % unit == 0 : whole_characters?(offset)
    end

    def whole_characters?(size)
      size == 0 || Primitive.channel_peek(@channel, size, source_index)[-1].valid_encoding?
    end

    def cuts_character?(size)
      return !whole_characters?(size) unless source_index == Encodings::UTF_8

      start = size - 1
      start -= 1 while start > 0 && size - start < 4 && Primitive.channel_byte(@channel, start) & 0xc0 == 0x80
      promised_size(Primitive.channel_byte(@channel, start)) > size - start
    end

    def unterminated_size(limit)
      if limit < 0
        fill_completely
        return unread
      end
      return unread unless available?(limit)

      size = limit
      size += 1 while size < limit + LIMIT_SLACK && cuts_character?(size) && available?(size + 1)
      ends_in_return = universal_newline? && Primitive.channel_byte(@channel, size - 1) == 13
      ends_in_return ? size - 1 + carriage_return_size(size - 1) : size
    end

    def skip_newlines
      take_pushed(1) while @pushed&.start_with?("\n".encode(@pushed.encoding))
      return if @pushed

      while available?(1) && ((byte = Primitive.channel_byte(@channel, 0)) == 10 || (byte == 13 && universal_newline?))
        Primitive.channel_skip(@channel, 1)
      end
    end

    def without_separator(line, separator)
      return line.chomp if separator == "\n"

      line.byteslice(0, line.bytesize - separator.encode(line.encoding).bytesize)
    end
  end
end
