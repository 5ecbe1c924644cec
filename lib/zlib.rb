# autoload: Internal::Library_zlib

module Zlib
  library = SharedLibrary.zlib

  VERSION = "3.2.2"
  ZLIB_VERSION = SharedLibrary.text(library.word(:zlibVersion)).freeze
  {
    BINARY: 0, ASCII: 1, TEXT: 1, UNKNOWN: 2, NO_COMPRESSION: 0, BEST_SPEED: 1, BEST_COMPRESSION: 9,
    DEFAULT_COMPRESSION: -1, FILTERED: 1, HUFFMAN_ONLY: 2, RLE: 3, FIXED: 4, DEFAULT_STRATEGY: 0, MAX_WBITS: 15,
    DEF_MEM_LEVEL: 8, MAX_MEM_LEVEL: 9, NO_FLUSH: 0, SYNC_FLUSH: 2, FULL_FLUSH: 3, FINISH: 4, OS_CODE: 3, OS_MSDOS: 0,
    OS_AMIGA: 1, OS_VMS: 2, OS_UNIX: 3, OS_VMCMS: 4, OS_ATARI: 5, OS_OS2: 6, OS_MACOS: 7, OS_ZSYSTEM: 8, OS_CPM: 9,
    OS_TOPS20: 10, OS_WIN32: 11, OS_QDOS: 12, OS_RISCOS: 13, OS_UNKNOWN: 255
  }.each { |name, value| const_set(name, value) }

  class Error < StandardError; end
  %i[StreamEnd NeedDict DataError StreamError MemError BufError VersionError InProgressError].each do |name|
    const_set(name, Class.new(Error))
  end

  module_function

  def zlib_version = ZLIB_VERSION.dup
  def crc32(text = nil, initial = nil) = Zlib.__checksum(:crc32_z, text, initial, 0)
  def adler32(text = nil, initial = nil) = Zlib.__checksum(:adler32_z, text, initial, 1)
  def crc32_combine(*numbers) = SharedLibrary.zlib.word(:crc32_combine, *numbers.map { Convert.to_long(it) })
  def adler32_combine(*numbers) = SharedLibrary.zlib.word(:adler32_combine, *numbers.map { Convert.to_long(it) })
  def crc_table = Primitive.memory_string(SharedLibrary.zlib.word(:get_crc_table), 1024, Encodings::BINARY).unpack("L*")
  def deflate(text, level = DEFAULT_COMPRESSION, &block) = Deflate.deflate(text, level, &block)
  def inflate(text, &block) = Inflate.inflate(text, &block)

  def self.__checksum(function, text, initial, start)
    initial = initial.nil? ? start : Convert.to_int(initial)
    raise RangeError, "bignum too big to convert into 'unsigned long'" if initial >= 1 << 64
    raise RangeError, "bignum out of range of unsigned long" if initial < -1 << 63

    initial &= 0xffff_ffff
    return start if text.nil?

    text = Primitive.kind_of?(text, IO) ? text.read : Convert.to_str(text)
    SharedLibrary.zlib.word(function, initial, text, text.bytesize)
  end

  class ZStream
    # The offsets of a `z_stream`'s fields.
    SIZE = 112
    NEXT_IN = 0
    AVAILABLE_IN = 8
    TOTAL_IN = 16
    NEXT_OUT = 24
    AVAILABLE_OUT = 32
    TOTAL_OUT = 40
    MESSAGE = 48
    DATA_TYPE = 88
    ADLER = 96
    CHUNK = 16_384
    LARGEST_INPUT = 1 << 30
    ERRORS = { 2 => NeedDict, -2 => StreamError, -3 => DataError, -4 => MemError, -5 => BufError, -6 => VersionError }
    private_constant(*constants)

    def __open(function, ending, *settings)
      library = SharedLibrary.zlib
      @__stream = Primitive.resource_allocate(SIZE, library.function(ending), 256 * 1024)
      @__chunk = Primitive.resource_allocate(CHUNK, 0, 0)
      @__input = "".b
      @__output = "".b
      __call(function, *settings, SharedLibrary.c_string(ZLIB_VERSION), SIZE)
    end

    def __stream = @__stream || raise(Error, "stream is not ready")
    def __call(function, *arguments) = __check(SharedLibrary.zlib.int(function, __stream, *arguments))
    def __number(value, default) = value.nil? ? default : Convert.to_c_int(value)
    def __unused = @__input

    def __check(status)
      return status unless ERRORS.key?(status)

      message = SharedLibrary.text(Primitive.memory_load(@__stream, MESSAGE, 8))
      raise ERRORS[status], message || SharedLibrary.text(SharedLibrary.zlib.word(:zError, status))
    end

    # Feeds the waiting input and `text` to zlib. With a block, the output goes to it in whole chunks.
    def __run(text, flush)
      @__input << text.b
      begin
        status = __step(flush)
        yield @__output.slice!(0, CHUNK) while block_given? && @__output.bytesize >= CHUNK
        is_full = Primitive.memory_load(@__stream, AVAILABLE_OUT, 4) == 0
        status = 0 if status == 2 && __supply_dictionary
        __check(status) unless status == -5 && (flush != FINISH || is_full)
      end while !@__finished && (is_full || (!@__input.empty? && status != -5))
    end

    def __step(flush)
      stream = __stream
      given = [@__input.bytesize, LARGEST_INPUT].min
      Primitive.memory_store(stream, NEXT_IN, 8, @__input)
      Primitive.memory_store(stream, AVAILABLE_IN, 4, given)
      Primitive.memory_store(stream, NEXT_OUT, 8, @__chunk)
      Primitive.memory_store(stream, AVAILABLE_OUT, 4, CHUNK)
      status = yield(stream) if block_given?
      status ||= SharedLibrary.zlib.int(__function, stream, given < @__input.bytesize ? NO_FLUSH : flush)
      @__finished = true if status == 1
      @__input = @__input.byteslice((given - Primitive.memory_load(stream, AVAILABLE_IN, 4))..)
      @__output << Primitive.memory_string(@__chunk, CHUNK - Primitive.memory_load(stream, AVAILABLE_OUT, 4), Encodings::BINARY)
      status
    end

    def __take(&block)
      return if block && !@__finished

      output = @__output
      @__output = "".b
      block ? yield(output).then { nil } : output
    end

    def avail_in = __stream && @__input.bytesize
    def avail_out = Primitive.memory_load(__stream, AVAILABLE_OUT, 4)
    def total_in = Primitive.memory_load(__stream, TOTAL_IN, 8)
    def total_out = Primitive.memory_load(__stream, TOTAL_OUT, 8)
    def data_type = Primitive.memory_load(__stream, DATA_TYPE, 4)
    def adler = Primitive.memory_load(__stream, ADLER, 8)
    def finished? = __stream && @__finished == true
    def closed? = @__stream.nil?
    def flush_next_in = @__input.tap { @__input = "".b }
    def flush_next_out(&block) = __take(&block)
    alias stream_end? finished?
    alias ended? closed?

    def finish(&block)
      __run("", FINISH, &block) unless finished?
      __take(&block)
    end

    def reset
      __call(:"#{__function}Reset")
      @__finished = false
      @__input = "".b
      @__output = "".b
      nil
    end

    def close
      Primitive.resource_release(__stream)
      @__stream = nil
    end
    alias end close
  end

  class Deflate < ZStream
    def self.deflate(text, level = DEFAULT_COMPRESSION, &block)
      stream = new(level)
      stream.deflate(Convert.to_str(text), FINISH, &block)
    ensure
      stream&.close
    end

    def initialize(level = nil, window_bits = nil, memory_level = nil, strategy = nil)
      sizes = [__number(window_bits, MAX_WBITS), __number(memory_level, DEF_MEM_LEVEL)]
      __open(:deflateInit2_, :deflateEnd, __number(level, DEFAULT_COMPRESSION), 8, *sizes, __number(strategy, 0))
    end

    def __function = :deflate

    def deflate(text, flush = NO_FLUSH, &block)
      text.nil? ? __run("", FINISH, &block) : __run(Convert.to_str(text), __number(flush, NO_FLUSH), &block)
      __take(&block)
    end

    def <<(text)
      text.nil? ? __run("", FINISH) : __run(Convert.to_str(text), NO_FLUSH)
      self
    end

    def flush(flush = SYNC_FLUSH, &block) = deflate("", flush, &block)

    def params(level, strategy)
      settings = [__number(level, DEFAULT_COMPRESSION), __number(strategy, DEFAULT_STRATEGY)]
      nil while (status = __step(NO_FLUSH) { |stream| SharedLibrary.zlib.int(:deflateParams, stream, *settings) }) == -5
      __check(status)
      nil
    end

    def set_dictionary(dictionary)
      text = Convert.to_str(dictionary)
      __call(:deflateSetDictionary, text, text.bytesize)
      dictionary
    end
  end

  class Inflate < ZStream
    def self.inflate(text, &block)
      stream = new
      stream.__run(Convert.to_str(text), SYNC_FLUSH, &block)
      stream.finish(&block)
    ensure
      stream&.close
    end

    def initialize(window_bits = nil)
      @__dictionaries = {}
      __open(:inflateInit2_, :inflateEnd, __number(window_bits, MAX_WBITS))
    end

    def __function = :inflate
    def __supply_dictionary = (text = @__dictionaries[adler]) && __call(:inflateSetDictionary, text, text.bytesize)

    def inflate(text, buffer: nil, &block)
      if finished?
        return __take(&block) if text.nil?

        @__output << Convert.to_str(text).b
        return "".b
      end
      text.nil? ? __run("", FINISH, &block) : __run(Convert.to_str(text), SYNC_FLUSH, &block)
      output = __take(&block)
      @__output << flush_next_in if finished?
      buffer && output ? buffer.replace(output) : output
    end

    def <<(text)
      if finished?
        @__output << Convert.to_str(text).b unless text.nil?
      else
        text.nil? ? __run("", FINISH) : __run(Convert.to_str(text), SYNC_FLUSH)
        @__output << flush_next_in if finished?
      end
      self
    end

    def sync_point? = SharedLibrary.zlib.int(:inflateSyncPoint, __stream) == 1

    # Skips to the next point at which the compressor made a full flush.
    def sync(text)
      @__input << Convert.to_str(text).b
      __step(NO_FLUSH) { |stream| SharedLibrary.zlib.int(:inflateSync, stream) } == 0
    end

    def add_dictionary(dictionary)
      @__dictionaries[Zlib.adler32(dictionary)] = Convert.to_str(dictionary).dup
      nil
    end

    def set_dictionary(dictionary)
      text = Convert.to_str(dictionary)
      __call(:inflateSetDictionary, text, text.bytesize)
      __run("", SYNC_FLUSH) unless @__input.empty?
      dictionary
    end
  end
end
