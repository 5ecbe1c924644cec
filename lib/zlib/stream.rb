# autoload: Internal::Library_zlib

module Internal
  # One of zlib's `z_stream`s, with the input that it has yet to use and the output that has yet to be taken.
  class ZlibStream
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

    # zlib's statuses.
    OK = 0
    STREAM_END = 1
    NEEDS_DICTIONARY = 2
    STREAM_ERROR = -2
    DATA_ERROR = -3
    NO_PROGRESS = -5
    ERRORS = {
      NEEDS_DICTIONARY => Zlib::NeedDict, STREAM_ERROR => Zlib::StreamError, DATA_ERROR => Zlib::DataError,
      -4 => Zlib::MemError, NO_PROGRESS => Zlib::BufError, -6 => Zlib::VersionError
    }

    DEFLATED = 8
    CHUNK = 16_384
    LARGEST_INPUT = 1 << 30
    WEIGHT = 256 * 1024

    def self.number(value, default) = value.nil? ? default : Convert.to_c_int(value)

    def self.deflating(level, window_bits = nil, memory_level = nil, strategy = nil)
      level = number(level, Zlib::DEFAULT_COMPRESSION)
      sizes = [number(window_bits, Zlib::MAX_WBITS), number(memory_level, Zlib::DEF_MEM_LEVEL)]
      new(:deflate).start(:deflateInit2_, level, DEFLATED, *sizes, number(strategy, Zlib::DEFAULT_STRATEGY))
    end

    def self.inflating(window_bits = nil) = new(:inflate).start(:inflateInit2_, number(window_bits, Zlib::MAX_WBITS))

    # `room` is how much output the next step may make. `dictionaries` are by their checksums.
    attr_accessor :input, :output, :room, :is_finished
    attr_reader :handle, :dictionaries

    def initialize(function)
      @function = function
      @handle = Primitive.resource_allocate(SIZE, SharedLibrary.zlib.function(:"#{function}End"), WEIGHT)
      @chunk = Primitive.resource_allocate(CHUNK, 0, 0)
      @dictionaries = {}
      @is_running = @is_released = false
      clear
    end

    def start(function, *settings)
      call(function, *settings, SharedLibrary.c_string(Zlib::ZLIB_VERSION), SIZE)
      self
    end

    def copy
      twin = ZlibStream.new(@function)
      twin.call(:"#{@function}Copy", @handle)
      twin.input = @input.dup
      twin.output = @output.dup
      twin.is_finished = @is_finished
      twin
    end

    def reset
      call(:"#{@function}Reset")
      clear
    end

    def release
      @is_released = true
      [@handle, @chunk].each { |resource| Primitive.resource_release(resource) }
      nil
    end

    def lock = @lock ||= Thread::Mutex.new
    def field(offset, size = 8) = Primitive.memory_load(@handle, offset, size)
    def call(function, *arguments) = check(SharedLibrary.zlib.int(function, @handle, *arguments))

    def check(status)
      return status unless ERRORS.key?(status)

      raise ERRORS[status], SharedLibrary.text(field(MESSAGE).nonzero? || SharedLibrary.zlib.word(:zError, status))
    end

    def feed(text) = Primitive.string_append_slice(@input, text, 0, text.bytesize)
    def emit(text) = Primitive.string_append_slice(@output, text, 0, text.bytesize)

    def take_input(count = @input.bytesize)
      taken = @input.byteslice(0, count)
      @input = @input.byteslice(count..)
      taken
    end

    def take_output
      taken = @output
      @output = "".b
      @room = 0
      taken
    end

    # Gives zlib the waiting input and then `text`. With a block, the output goes to that in whole chunks.
    def run(text, flush, &)
      exclusively do
        feed(text)
        is_first = true
        is_first = false while advance(flush, is_first, &)
      end
    end

    # Calls one of zlib's other functions that use input or make output, and returns its status.
    def run_once(function, *arguments) = exclusively { step(function, *arguments) }

    private

    def clear
      @input = "".b
      @output = "".b
      @room = 0
      @is_finished = false
      nil
    end

    def exclusively
      raise Zlib::InProgressError, "zlib stream is in progress" if @is_running

      begin
        @is_running = true
        yield
      ensure
        @is_running = false
      end
    end

    # Whether there is more to do.
    def advance(flush, is_first)
      is_cut_short = @input.bytesize > LARGEST_INPUT
      @room = CHUNK - (@output.bytesize % CHUNK) if block_given? && @room == 0
      status = step(@function, is_cut_short ? Zlib::NO_FLUSH : flush)
      is_full = @room == 0
      @is_finished = true if status == STREAM_END
      return true if status == NEEDS_DICTIONARY && supply_dictionary

      # After a step that filled its room exactly, having nothing more to do is no error.
      check(status) unless status == NO_PROGRESS && (is_full || (!is_first && flush != Zlib::FINISH))
      while block_given? && @output.bytesize >= CHUNK + (status == STREAM_END ? 1 : 0)
        yield @output.slice!(0, CHUNK)
        raise Zlib::StreamError, "stream error" if @is_released
      end
      status != STREAM_END && (is_full || is_cut_short)
    end

    def supply_dictionary = (text = @dictionaries[field(ADLER)]) && call(:inflateSetDictionary, text, text.bytesize)

    # zlib ends an uncompressed block where its room does, so the room grows as in CRuby to give the same bytes.
    def next_room = @output.empty? ? 1024 : Bounds.clamp(@output.bytesize / 2, 2048, CHUNK)

    def step(function, *arguments)
      @room = next_room if @room <= 0
      input = @input
      given = Bounds.min(input.bytesize, LARGEST_INPUT)
      room = Bounds.min(@room, CHUNK)
      Primitive.memory_store(@handle, NEXT_IN, 8, input)
      Primitive.memory_store(@handle, AVAILABLE_IN, 4, given)
      Primitive.memory_store(@handle, NEXT_OUT, 8, @chunk)
      Primitive.memory_store(@handle, AVAILABLE_OUT, 4, room)
      status = SharedLibrary.zlib.int(function, @handle, *arguments)
      @input = input.byteslice((given - field(AVAILABLE_IN, 4))..)
      @room = field(AVAILABLE_OUT, 4)
      emit(Primitive.memory_string(@chunk, room - @room, Encodings::BINARY))
      status
    end
  end
end
