# autoload: Internal::Library_zlib

module Zlib
  def gzip(text, level: nil, strategy: nil)
    writer = GzipWriter.new(output = "".b, level, strategy)
    writer.mtime = 0
    writer.write(Convert.to_str(text))
    writer.finish
    output
  end

  def gunzip(text) = GzipReader.new(StringIO.new(Convert.to_str(text))).read.b
  module_function :gzip, :gunzip

  class GzipFile
    class Error < Zlib::Error
      attr_reader :input
    end

    class NoFooter < Error; end
    class CRCError < Error; end
    class LengthError < Error; end

    MAGIC = "\x1f\x8b".b
    HAS_CHECKSUM = 2
    HAS_EXTRA = 4
    HAS_NAME = 8
    HAS_COMMENT = 16
    private_constant :MAGIC, :HAS_CHECKSUM, :HAS_EXTRA, :HAS_NAME, :HAS_COMMENT

    def self.wrap(*arguments, **options)
      file = new(*arguments, **options)
      return file unless block_given?

      begin
        yield file
      ensure
        file.close unless file.closed?
      end
    end

    def __start(io, stream, options)
      @__io = io
      @__stream = stream
      @__crc = 0
      name = options[:external_encoding] || options[:encoding]
      @__encoding = name ? Encoding.find(name) : Encoding.default_external
      define_singleton_method(:path) { io.path } if io.respond_to?(:path)
    end

    def __stream = @__stream || raise(Error, "closed gzip stream")
    def to_io = __stream && @__io
    def crc = __stream && @__crc
    def mtime = __stream && Time.at(@__mtime || 0)
    def level = __stream && @__level
    def os_code = __stream && (@__os_code || OS_CODE)
    def orig_name = __stream && @__name&.dup
    def comment = __stream && @__comment&.dup
    def external_encoding = @__encoding
    def closed? = @__stream.nil?
    def sync = __stream && @__sync == true

    def sync=(flag)
      @__sync = flag ? true : false
    end

    def finish
      __conclude
      @__io
    ensure
      @__stream&.close
      @__stream = nil
    end

    def close = finish.tap { |io| io.close if io.respond_to?(:close) }
  end

  class GzipWriter < GzipFile
    def self.open(path, level = nil, strategy = nil, &block) = wrap(File.open(path, "wb"), level, strategy, &block)

    def initialize(io, level = nil, strategy = nil, **options)
      @__level = level || DEFAULT_COMPRESSION
      __start(io, Deflate.new(level, -MAX_WBITS, nil, strategy), options)
    end

    def mtime=(time)
      @__mtime = Kernel.Integer(__before_header(time))
    end

    def orig_name=(name)
      @__name = __before_header(Convert.to_str(name).partition("\0").first)
    end

    def comment=(text)
      @__comment = __before_header(Convert.to_str(text).partition("\0").first)
    end

    def pos = __stream.total_in
    def total_out = __stream.total_out
    def puts(*values) = Output.puts(self, values)
    def print(*values) = Output.print(self, values)
    def putc(character) = Output.putc(self, character)
    def printf(template, *values) = write(Kernel.format(template, *values)) && nil
    def <<(value) = write(value) && self
    alias tell pos
    alias total_in pos

    def write(*values)
      values.sum do |value|
        text = Convert.to_s(value)
        @__crc = Zlib.crc32(text, @__crc)
        __deliver(__stream.deflate(text, @__sync ? SYNC_FLUSH : NO_FLUSH))
        text.bytesize
      end
    end

    def flush(flush = SYNC_FLUSH)
      __deliver(__stream.flush(flush))
      @__io.flush if @__io.respond_to?(:flush)
      self
    end

    def __before_header(value) = __stream && @__has_header ? raise(GzipFile::Error, "header is already written") : value
    def __conclude = __deliver(__stream.finish + [@__crc, @__stream.total_in].pack("VV"))

    def __deliver(bytes)
      bytes = __header + bytes unless @__has_header
      @__has_header = true
      Primitive.string?(@__io) ? @__io << bytes : @__io.write(bytes) unless bytes.empty?
    end

    def __header
      flags = (@__name ? HAS_NAME : 0) | (@__comment ? HAS_COMMENT : 0)
      speed = { BEST_SPEED => 4, BEST_COMPRESSION => 2 }.fetch(@__level, 0)
      texts = [@__name, @__comment].compact
      [MAGIC, 8, flags, @__mtime ||= Time.now.to_i, speed, OS_CODE, *texts].pack("a2CCVCC#{"Z*" * texts.size}")
    end
  end

  # What has been inflated but not yet read waits in a StringIO, which does the work of each way of reading.
  class GzipReader < GzipFile
    include Enumerable

    READ_SIZE = 2048
    private_constant :READ_SIZE

    def self.open(path, &block) = wrap(File.open(path, "rb"), &block)

    def self.zcat(io, **options, &block)
      result = nil
      begin
        reader = new(io, **options)
        block ? reader.each(&block) : (result ||= +"") << reader.read
        io.pos -= reader.unused&.bytesize || 0
        reader.finish
      end until io.eof?
      result
    end

    def initialize(io, **options)
      __start(io, Inflate.new(-MAX_WBITS), options)
      @__lineno = 0
      @__taken = 0
      __read_header
    end

    def lineno = __stream && @__lineno
    def pos = __stream.total_out - __waiting
    def total_in = __stream.total_in
    def eof? = !__fill(1)
    def unused = (@__raw.dup if __stream.finished? && __waiting == 0 && !@__raw.empty?)
    def getbyte = __fill(1) ? @__text.getbyte : nil
    def getc = __fill(8).then { @__text.getc }
    def readbyte = getbyte || raise(EOFError, "end of file reached")
    def readchar = getc || raise(EOFError, "end of file reached")
    def readline(...) = gets(...) || raise(EOFError, "end of file reached")
    def readlines(*arguments, **options) = each(*arguments, **options).to_a
    def ungetbyte(byte) = __stream && @__text.ungetbyte(Primitive.string?(byte) ? byte : Convert.to_c_int(byte))
    def ungetc(text) = Primitive.integer?(text) ? ungetbyte(text) : ungetbyte(Convert.to_str(text))
    alias eof eof?
    alias tell pos
    alias total_out pos

    def lineno=(number)
      @__lineno = Convert.to_c_int(number)
    end

    def read(length = nil, buffer = nil)
      raise ArgumentError, "negative length #{length} given" if length && (length = Convert.to_long(length)) < 0

      __fill(length || Float::INFINITY)
      text = @__text.read(length, buffer)
      text&.empty? && !buffer ? text.b : text
    end

    def readpartial(length, buffer = nil)
      raise ArgumentError, "negative length #{length} given" if (length = Convert.to_long(length)) < 0

      __fill(1) if length > 0
      @__text.readpartial(length, buffer)
    end

    def gets(*arguments, chomp: false)
      separator, limit = Input.line_arguments(*arguments)
      is_paragraph = separator == ""
      __skip_newlines if is_paragraph
      separator = "\n\n" if is_paragraph
      wanted = 1
      wanted = __waiting * 2 while __fill(wanted) && !(separator && @__text.__stream.find(separator, @__text.size) >= 0)
      line = @__text.gets(separator, limit, chomp:)
      __skip_newlines if is_paragraph
      @__lineno += 1 if line && limit != 0
      line
    end

    def each(*arguments, **options, &block) = __each(:each, arguments, options, block) { gets(*arguments, **options) } || self
    def each_byte(&block) = __each(:each_byte, [], {}, block) { getbyte }
    def each_char(&block) = __each(:each_char, [], {}, block) { getc }
    alias each_line each

    def rewind
      @__io.seek(-@__taken, IO::SEEK_CUR)
      __stream.reset
      @__taken = @__lineno = @__crc = 0
      __read_header
      0
    end

    def __each(name, arguments, options, block)
      return to_enum(name, *arguments, **options) unless block

      while (item = yield)
        block.call(item)
      end
    end

    def __skip_newlines
      byte = getbyte
      byte = getbyte while byte == 10
      ungetbyte(byte) if byte
    end

    def __waiting = @__text.size - @__text.pos
    def __conclude = __stream

    # Whether at least this many bytes could be made ready.
    def __fill(count)
      while __waiting < count && !__stream.finished?
        __read_raw(1) || raise(GzipFile::Error, "footer is not found") if @__raw.empty?
        @__stream.__run(@__raw, SYNC_FLUSH)
        @__raw = @__stream.flush_next_in
        bytes = @__stream.__take
        @__crc = Zlib.crc32(bytes, @__crc)
        @__text.string = @__text.read if @__text.pos > __waiting
        @__text.string << bytes.force_encoding(@__encoding)
        __check_footer if @__stream.finished?
      end
      __stream && __waiting >= count
    end

    def __read_raw(count)
      while @__raw.bytesize < count
        bytes = __read_some or return false
        @__taken += bytes.bytesize
        @__raw << bytes.b
      end
      true
    end

    def __read_some
      @__io.respond_to?(:readpartial) ? @__io.readpartial(READ_SIZE) : @__io.read(READ_SIZE)
    rescue EOFError
      nil
    end

    def __take_raw(count) = __read_raw(count) ? @__raw.slice!(0, count) : raise(GzipFile::Error, "not in gzip format")

    def __take_text
      text = "".b
      text << __take_raw(1) until text.end_with?("\0")
      text.chop.force_encoding(Encoding.default_external)
    end

    def __read_header
      @__raw = "".b
      @__text = StringIO.new(String.new(encoding: @__encoding))
      magic, method, flags, @__mtime, speed, @__os_code = __take_raw(10).unpack("a2CCVCC")
      raise GzipFile::Error, "not in gzip format" unless magic == MAGIC
      raise GzipFile::Error, "unsupported compression method" unless method == 8

      @__level = speed & 4 != 0 ? BEST_SPEED : speed & 2 != 0 ? BEST_COMPRESSION : 6
      __take_raw(__take_raw(2).unpack1("v")) if flags & HAS_EXTRA != 0
      @__name = __take_text if flags & HAS_NAME != 0
      @__comment = __take_text if flags & HAS_COMMENT != 0
      __take_raw(2) if flags & HAS_CHECKSUM != 0
    end

    def __check_footer
      raise NoFooter, "footer is not found" unless __read_raw(8)

      crc, size = __take_raw(8).unpack("VV")
      raise CRCError, "invalid compressed data -- crc error" unless crc == @__crc
      raise LengthError, "invalid compressed data -- length error" unless size == @__stream.total_out & 0xffff_ffff
    end
  end
end
