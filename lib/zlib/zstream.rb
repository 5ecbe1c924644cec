# autoload: Internal::Library_zlib

module Zlib
  class ZStream
    def avail_in = NativeState.of(self)&.input&.bytesize || 0
    def avail_out = NativeState.of(self)&.room || 0
    def total_in = __stream.field(ZlibStream::TOTAL_IN)
    def total_out = __stream.field(ZlibStream::TOTAL_OUT)
    def data_type = __stream.field(ZlibStream::DATA_TYPE, 4)
    def adler = __stream.field(ZlibStream::ADLER)
    def finished? = __stream.is_finished
    def closed? = NativeState.of(self).nil?
    def flush_next_in = NativeState.of(self)&.take_input || "".b
    def flush_next_out(&) = (stream = NativeState.of(self)) ? ZStream.__take(stream, &) : "".b
    def reset = __stream.reset
    def close = __stream && NativeState.detach(self).release
    alias stream_end? finished?
    alias ended? closed?
    alias end close

    def avail_out=(size)
      __stream.room = Convert.to_c_int(size).clamp(0..)
    end

    def finish(&)
      stream = __stream
      stream.run("", FINISH, &)
      ZStream.__take(stream, &)
    end

    def __stream = NativeState.of(self) || raise(Error, "stream is not ready")

    # A block gets less than a whole chunk only at the end of the stream.
    def self.__take(stream)
      return stream.take_output unless block_given?

      yield stream.take_output if stream.is_finished
      nil
    end

    def self.__convert_all(stream, text, flush, &)
      stream.run(text, flush, &)
      stream.run("", FINISH, &) unless stream.is_finished
      __take(stream, &)
    ensure
      stream.release
    end

    def __set_dictionary(function, dictionary)
      stream = __stream
      text = Convert.to_str(dictionary)
      stream.call(function, text, text.bytesize)
      dictionary
    end
  end

  class Deflate < ZStream
    def self.deflate(text, level = nil, &)
      text = Convert.to_str(text)
      __convert_all(ZlibStream.deflating(level), text, FINISH, &)
    end

    def initialize(level = nil, window_bits = nil, memory_level = nil, strategy = nil)
      NativeState.attach(self, ZlibStream.deflating(level, window_bits, memory_level, strategy))
    end

    def initialize_copy(other)
      raise Errors.wrong_type(other, "Zlib::Deflate") unless Primitive.kind_of?(other, Deflate)

      NativeState.attach(self, other.__stream.copy) unless Primitive.same?(self, other)
      self
    end

    def deflate(text, flush = nil, &)
      stream = __stream
      flush = ZlibStream.number(flush, NO_FLUSH)
      stream.lock.synchronize do
        __compress(text, flush, &)
        ZStream.__take(stream, &)
      end
    end

    def <<(text, &)
      __compress(text, NO_FLUSH, &)
      self
    end

    def flush(flush = nil, &)
      stream = __stream
      __compress("", ZlibStream.number(flush, SYNC_FLUSH), &)
      ZStream.__take(stream, &)
    end

    def params(level, strategy)
      settings = [ZlibStream.number(level, DEFAULT_COMPRESSION), ZlibStream.number(strategy, DEFAULT_STRATEGY)]
      stream = __stream
      nil while (status = stream.run_once(:deflateParams, *settings)) == ZlibStream::NO_PROGRESS && stream.room == 0
      stream.check(status)
      nil
    end

    def set_dictionary(dictionary) = __set_dictionary(:deflateSetDictionary, dictionary)

    def __compress(text, flush, &)
      return __stream.run("", FINISH, &) if text.nil?

      text = Convert.to_str(text)
      stream = __stream
      stream.run(text, flush, &) unless text.empty? && flush == NO_FLUSH
    end
  end

  class Inflate < ZStream
    def self.inflate(text, &)
      text = Convert.to_str(text)
      __convert_all(ZlibStream.inflating, text, SYNC_FLUSH, &)
    end

    def initialize(window_bits = nil)
      NativeState.attach(self, ZlibStream.inflating(window_bits))
    end

    def inflate(text, buffer: nil, &block)
      stream = __stream
      return stream.lock.synchronize { __inflate(stream, text, &block) } if buffer.nil?

      Primitive.check_frozen(buffer = Convert.to_str(buffer))
      fill = ->(bytes) { bytes && buffer.replace(bytes.force_encoding(buffer.encoding)) }
      receiver = block && ->(chunk) { yield fill.call(chunk) }
      fill.call(stream.lock.synchronize { __inflate(stream, text, &receiver) })
    end

    def <<(text, &)
      stream = __stream
      __expand(stream, text, &)
      stream.emit(stream.take_input) if stream.is_finished
      self
    end

    def sync_point? = __stream.call(:inflateSyncPoint) == 1
    def set_dictionary(dictionary) = __set_dictionary(:inflateSetDictionary, dictionary)

    # Skips to the next point at which the compressor made a full flush.
    def sync(text)
      text = Convert.to_str(text)
      stream = __stream
      stream.feed(text)
      return false if stream.input.empty?

      status = stream.run_once(:inflateSync)
      status != ZlibStream::DATA_ERROR && stream.check(status) == ZlibStream::OK
    end

    def add_dictionary(dictionary)
      text = Convert.to_str(dictionary).dup
      __stream.dictionaries[Zlib.adler32(text)] = text
      self
    end

    # What follows the end of the compressed data becomes output, for the next call to take.
    def __inflate(stream, text, &)
      is_trailing = stream.is_finished && !text.nil?
      __expand(stream, text, &)
      output = is_trailing ? "".b : ZStream.__take(stream, &)
      stream.emit(stream.take_input) if stream.is_finished
      output
    end

    def __expand(stream, text, &)
      text = Convert.to_str(text) unless text.nil?
      if stream.is_finished then stream.feed(text) if text
      elsif text.nil? then stream.run("", FINISH, &)
      elsif !text.empty? || !stream.input.empty? then stream.run(text, SYNC_FLUSH, &)
      end
    end
  end
end
