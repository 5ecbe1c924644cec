# autoload: Internal::Library_zlib

module Internal
  # A gzip file that is being written.
  class GzipOutput < GzipStream
    def initialize(io, level, strategy, options)
      @level = ZlibStream.number(level, Zlib::DEFAULT_COMPRESSION)
      @has_header = false
      super(io, ZlibStream.deflating(@level, -Zlib::MAX_WBITS, nil, strategy), options)
    end

    def before_header = @has_header ? raise(Zlib::GzipFile::Error, "header is already written") : self

    def write(text)
      compress(text, @is_sync ? Zlib::SYNC_FLUSH : Zlib::NO_FLUSH)
      deliver
      text.bytesize
    end

    def flush(flush)
      compress("", flush)
      deliver
      flush_io
    end

    def compress(text, flush)
      add_header unless @has_header
      @crc = Zlib.crc32(text, @crc)
      @stream.run(text, flush) unless text.empty? && flush == Zlib::NO_FLUSH
    end

    def add_footer
      compress("", Zlib::FINISH)
      @stream.emit([@crc, @stream.field(ZlibStream::TOTAL_IN)].pack(FOOTER))
    end

    def conclude
      add_footer
      deliver
    end

    private

    def flush_io = Convert.responds?(@io, :flush) && @io.flush

    def deliver
      return if @stream.output.empty?

      @io.write(@stream.take_output)
      flush_io if @is_sync
    end

    def add_header
      @has_header = true
      flags = (@name ? HAS_NAME : 0) | (@comment ? HAS_COMMENT : 0)
      @mtime ||= Time.now.to_i
      @stream.emit([MAGIC, ZlibStream::DEFLATED, flags, @mtime, LEVEL_HINTS.fetch(@level, 0), @os_code].pack(HEADER))
      [@name, @comment].each { |text| @stream.emit([text].pack("Z*")) if text }
    end
  end
end

module Zlib
  def gzip(text, level: nil, strategy: nil)
    text = Convert.to_str(text)
    gzip = GzipOutput.new(nil, level, strategy, {})
    gzip.mtime = 0
    gzip.compress(text, NO_FLUSH)
    gzip.add_footer
    gzip.stream.take_output
  ensure
    gzip&.stream&.release
  end
  module_function :gzip

  class GzipWriter < GzipFile
    def self.open(path, *arguments, **options, &) = __open(path, "wb", arguments, options, &)

    def initialize(io, *settings)
      options = Convert.try_hash(settings.last)
      settings.pop if options
      raise Errors.arity(settings.size + 1, 1, 3) if settings.size > 2

      __start(GzipOutput.new(io, settings[0], settings[1], options || {}))
    end

    def mtime=(time)
      __gzip.before_header.mtime = Convert.to_long(Kernel.Integer(time)) & 0xffff_ffff
    end

    def orig_name=(name)
      __gzip.before_header.name = __up_to_nul(name)
    end

    def comment=(text)
      __gzip.before_header.comment = __up_to_nul(text)
    end

    def pos = __gzip.stream.field(ZlibStream::TOTAL_IN)
    def total_out = __gzip.stream.field(ZlibStream::TOTAL_OUT)
    def puts(*values) = Output.puts(self, values)
    def print(*values) = Output.print(self, values)
    def printf(template, *values) = write(Kernel.format(template, *values)) && nil
    def <<(value) = write(value) && self
    alias tell pos
    alias total_in pos

    def write(*values)
      __gzip
      values.sum do |value|
        text = Convert.to_s(value)
        __gzip.write(__gzip.exported(text))
      end
    end

    def putc(character)
      byte = character.getbyte(0) if Primitive.string?(character)
      byte ||= Convert.to_c_int(character) & 255
      __gzip.write(Primitive.string_from_byte(byte, Encodings::BINARY))
      character
    end

    def flush(flush = nil)
      flush = ZlibStream.number(flush, SYNC_FLUSH)
      __gzip.flush(flush)
      self
    end

    def __up_to_nul(value)
      text = Convert.to_str(value)
      text.byteslice(0, text.b.index("\0") || text.bytesize)
    end
  end
end
