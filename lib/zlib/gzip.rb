# autoload: Internal::Library_zlib

module Internal
  # What reading and writing a gzip file have in common. RFC 1952 describes the format.
  class GzipStream
    MAGIC = "\x1f\x8b".b
    # The magic, the method, the flags, the time, a hint of the level, and the system.
    HEADER = "a2CCVCC"
    HEADER_SIZE = 10
    FOOTER = "VV"
    FOOTER_SIZE = 8
    # The header's flags.
    IS_MULTIPART = 2
    HAS_EXTRA = 4
    HAS_NAME = 8
    HAS_COMMENT = 16
    IS_ENCRYPTED = 32
    RESERVED = 0xc0
    LEVEL_HINTS = { Zlib::BEST_SPEED => 4, Zlib::BEST_COMPRESSION => 2 }

    attr_reader :io, :stream, :level, :os_code, :crc
    attr_accessor :mtime, :name, :comment, :is_sync

    def initialize(io, stream, options)
      @io = io
      @stream = stream
      @crc = 0
      @os_code = Zlib::OS_CODE
      @is_sync = false
      @external = Encoding.default_external
      return unless options[:encoding] || options[:external_encoding] || options.key?(:internal_encoding)

      mode = OpenMode.parse(nil, options, nil, Posix::O_WRONLY)
      @external = mode.external || @external
      @internal = mode.internal
      @conversion = mode.conversion || {}
    end

    def encoding = @internal || @external

    # The program's text as the file is to hold it.
    def exported(text) = @internal ? converted(text, text.encoding, @external, {}) : text

    # As in CRuby, text that cannot be converted stays as it is.
    def converted(text, from, to, options)
      text.encode(to, from, **options)
    rescue EncodingError
      text
    end
  end
end

module Zlib
  class GzipFile
    class Error < Zlib::Error
      attr_reader :input

      def inspect = @input.nil? ? super : "#{super.chop}, input=#{@input.inspect}>"

      def __with_input(input)
        @input = input.dup unless input.empty?
        self
      end
    end

    class NoFooter < Error; end
    class CRCError < Error; end
    class LengthError < Error; end

    def self.wrap(*arguments, **options, &) = __lend(new(*arguments, **options), &)

    def self.__open(path, mode, arguments, options, &)
      io = File.open(path, mode)
      begin
        file = new(io, *arguments, **options)
      ensure
        io.close unless file
      end
      __lend(file, &)
    end

    def self.__lend(file)
      return file unless block_given?

      begin
        yield file
      ensure
        file.__close
      end
    end

    def to_io = __gzip.io
    def crc = __gzip.crc
    def mtime = Time.at(__gzip.mtime || 0)
    def level = __gzip.level
    def os_code = __gzip.os_code
    def orig_name = __gzip.name&.dup
    def comment = __gzip.comment&.dup
    def external_encoding = __gzip.encoding
    def closed? = NativeState.of(self).nil?
    def sync = __gzip.is_sync
    def finish = __finish
    def close = __close

    def sync=(flag)
      __gzip.is_sync = flag ? true : false
    end

    def __gzip = NativeState.of(self) || raise(Error, "closed gzip stream")

    def __start(gzip)
      NativeState.attach(self, gzip)
      return unless Convert.responds?(gzip.io, :path)

      path = gzip.io.path
      define_singleton_method(:path) { path }
    rescue IOError
      nil
    end

    def __finish
      gzip = __gzip
      NativeState.detach(self)
      begin
        gzip.conclude
      ensure
        gzip.stream.release
      end
      gzip.io
    end

    def __close
      return unless NativeState.of(self)

      io = __finish
      io.close if Convert.responds?(io, :close)
      io
    end
  end
end
