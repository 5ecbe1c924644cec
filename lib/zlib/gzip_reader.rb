# autoload: Internal::Library_zlib

module Zlib
  def gunzip(text)
    gzip = GzipStringInput.new(Convert.to_str(text))
    gzip.all
  ensure
    gzip&.stream&.release
  end
  module_function :gunzip

  class GzipReader < GzipFile
    include Enumerable

    def self.open(path, *arguments, **options, &) = __open(path, "rb", arguments, options, &)

    def self.zcat(io, **options, &block)
      all = "".b unless block
      begin
        reader = new(io, **options)
        block ? reader.each(&block) : all << reader.read.b
        unused = reader.unused
        reader.finish
        io.pos -= unused.bytesize if unused
      end while io.pos < io.size
      all
    end

    def initialize(io, **options)
      __start(GzipInput.new(io, options))
    end

    def lineno = __gzip.line_number
    def pos = __gzip.position
    def total_in = __gzip.stream.field(ZlibStream::TOTAL_IN)
    def eof? = !__gzip.fill(1)
    def unused = NativeState.of(self)&.unused
    def getbyte = __gzip.byte
    def getc = __gzip.character
    def readbyte = __gzip.byte || raise(EOFError, "end of file reached")
    def readchar = __gzip.character || raise(EOFError, "end of file reached")
    def ungetc(text) = Primitive.fixnum?(text) ? ungetbyte(text) : __gzip.unread(__gzip.exported(Convert.to_str(text)))
    alias eof eof?
    alias tell pos
    alias total_out pos

    def lineno=(number)
      __gzip.line_number = Convert.to_c_int(number)
    end

    def rewind
      __gzip.rewind
      0
    end

    def ungetbyte(value)
      byte = value.getbyte(0) if Primitive.string?(value)
      byte ||= Convert.to_c_int(value) & 255
      __gzip.unread(Primitive.string_from_byte(byte, Encodings::BINARY))
    end

    def read(length = nil, buffer = nil)
      gzip = __gzip
      return buffer.nil? ? gzip.rest : Convert.to_str(buffer).replace(gzip.rest) if length.nil?

      length = __length(length)
      has_bytes = length == 0 || gzip.any?(length)
      bytes = __into(buffer, gzip.take(length))
      bytes if has_bytes
    end

    def readpartial(length, buffer = nil)
      gzip = __gzip
      length = __length(length)
      has_bytes = length == 0 || gzip.any?(1)
      bytes = __into(buffer, gzip.take(length))
      has_bytes ? bytes : raise(EOFError, "end of file reached")
    end

    def gets(separator = undefined, limit = undefined, chomp: false)
      gzip = __gzip
      separator, limit = Input.line_arguments(separator, limit)
      line = limit == 0 ? "".b : gzip.line(separator, limit, chomp)
      Primitive.set_caller_frame_local(LAST_LINE, line) if line
      line
    end

    def readline(*arguments, **options) = gets(*arguments, **options) || raise(EOFError, "end of file reached")

    def readlines(*arguments, chomp: false)
      lines = []
      __each_line(arguments, chomp, "readlines") { |line| lines << line }
      lines
    end

    def each(*arguments, chomp: false, &block)
      return to_enum(:each, *arguments, chomp:) unless block

      __each_line(arguments, chomp, "each_line", &block)
      self
    end
    alias each_line each

    def each_byte
      return to_enum(:each_byte) unless block_given?

      while (byte = __gzip.byte)
        yield byte
      end
    end

    def each_char
      return to_enum(:each_char) unless block_given?

      while (character = __gzip.character)
        yield character
      end
    end

    def __each_line(arguments, chomp, name)
      separator, limit = Input.loop_arguments(arguments, name)
      while (line = __gzip.line(separator, limit, chomp))
        yield line
      end
    end

    def __length(length)
      length = Convert.to_c_int(length)
      length < 0 ? raise(ArgumentError, "negative length #{length} given") : length
    end

    def __into(buffer, bytes)
      return bytes if buffer.nil?
      raise Errors.wrong_type(buffer, "String") unless Primitive.string?(buffer)

      buffer.replace(bytes.force_encoding(buffer.encoding))
    end
  end
end
