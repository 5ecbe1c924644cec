# autoload: IO::Buffer
class IO
  # A window on a region: a String, or mapped memory. A slice of another buffer is valid while that keeps the region.
  class Buffer
    include Comparable

    class LockedError < RuntimeError; end
    class AllocationError < RuntimeError; end
    class AccessError < RuntimeError; end
    class InvalidatedError < RuntimeError; end
    class MaskError < ArgumentError; end

    PAGE_SIZE = Primitive.page_size
    DEFAULT_SIZE = 16 * PAGE_SIZE

    EXTERNAL = 1
    INTERNAL = 2
    MAPPED = 4
    SHARED = 8
    LOCKED = 32
    PRIVATE = 64
    READONLY = 128

    LITTLE_ENDIAN = 4
    BIG_ENDIAN = NETWORK_ENDIAN = 8
    HOST_ENDIAN = [1].pack("S") == [1].pack("S<") ? LITTLE_ENDIAN : BIG_ENDIAN

    class << self
      def for(string)
        string = Convert.to_str(string)
        string = Paths.retain(string) unless block_given?
        buffer = __over(string, 0, string.bytesize, Primitive.frozen?(string) ? EXTERNAL | READONLY : EXTERNAL, string)
        return buffer unless block_given?

        begin
          Buffers.lending(string) { yield buffer }
        ensure
          buffer.__set(nil, 0, 0, 0, nil)
        end
      end

      def string(length, &block)
        length = Convert.to_long(length)
        raise ArgumentError, "negative string size (or size too big)" if length < 0
        raise Errors.local_jump("no block given", :noreason, nil) unless block

        ("\0".b * length).tap { |string| self.for(string, &block) }
      end

      def map(file, size = nil, offset = 0, flags = 0)
        available = file.size
        size, offset = Buffers.file_span(available, size, offset)
        flags = Buffers.amount(flags, "Flags") & (READONLY | PRIVATE)
        mapping = Primitive.mapping_new(file.fileno, size, offset, flags & READONLY == 0, flags & PRIVATE == 0)
        flags |= MAPPED | Buffers::FILE | (flags & PRIVATE == 0 ? EXTERNAL | SHARED : 0)
        __over(Posix.check(mapping, "io_buffer_map_file:mmap"), 0, size, flags, nil)
      end

      def size_of(types) = Primitive.array?(types) ? types.sum { |type| Buffers.size_of(type) } : Buffers.size_of(types)

      def __over(...) = Primitive.allocate(self).__set(...)
    end

    def initialize(size = DEFAULT_SIZE, flags = undefined)
      size = Buffers.amount(size, "Size")
      __allocate(size, Primitive.undefined?(flags) ? nil : Buffers.amount(flags, "Flags"))
    end

    def initialize_copy(other)
      bytes = other.__get(0, other.size)
      __allocate(bytes.bytesize, nil).__put(0, bytes)
    end

    def __allocate(size, flags)
      return __set(nil, 0, 0, 0, nil) if size == 0

      flags ||= size >= PAGE_SIZE ? MAPPED : INTERNAL
      raise AllocationError, "Could not allocate buffer!" if flags & (INTERNAL | MAPPED) == 0

      region = flags & INTERNAL == 0 ? Primitive.mapping_new(-1, size, 0, true, flags & SHARED != 0) : "\0".b * size
      __set(Posix.check(region, "io_buffer_map_memory:mmap"), 0, size, flags, nil)
    end

    # `source` is the String or the buffer that this is a slice of, or nil.
    def __set(region, start, size, flags, source)
      Buffers.warn_once
      @__region, @__start, @__size, @__flags, @__source = region, start, size, flags, source
      self
    end

    def __region = @__region
    def __start = @__start || 0
    def __flag?(flag) = (@__flags || 0) & flag != 0

    def size = @__size || 0
    def empty? = size == 0
    def null? = @__region.nil?
    def external? = __flag?(EXTERNAL)
    def internal? = __flag?(INTERNAL)
    def mapped? = __flag?(MAPPED)
    def shared? = __flag?(SHARED)
    def private? = __flag?(PRIVATE)
    def locked? = __flag?(LOCKED)
    def readonly? = __flag?(READONLY)

    def valid?
      return true unless @__source && @__region
      return false unless Primitive.string?(@__source) || Primitive.same?(@__source.__region, @__region)

      @__start + @__size <= Primitive.region_length(@__region)
    end

    def locked
      raise LockedError, "Buffer already locked!" if locked?

      begin
        @__flags = (@__flags || 0) | LOCKED
        yield self
      ensure
        @__flags &= ~LOCKED
      end
    end

    def free
      raise LockedError, "Buffer is locked!" if locked?

      Primitive.mapping_release(@__region) unless null? || @__source || Primitive.string?(@__region)
      __set(nil, 0, 0, 0, nil)
    end

    def transfer
      raise LockedError, "Cannot transfer ownership of locked buffer!" if locked?

      heir = Primitive.class_of(self).__over(@__region, @__start, @__size, @__flags, @__source)
      __set(nil, 0, 0, 0, nil)
      heir
    end

    def resize(new_size)
      new_size = Buffers.amount(new_size, "Size")
      raise LockedError, "Cannot resize locked buffer!" if locked?
      raise AccessError, "Cannot resize external buffer!" if external?

      kept = __get(0, Bounds.min(size, new_size))
      flags = null? || @__source ? nil : @__flags
      free.__allocate(new_size, flags)
      Primitive.region_write(@__region, 0, kept) unless kept.empty?
      self
    end

    def slice(offset = nil, length = nil)
      offset, length = __span(offset, length)
      flags = readonly? ? READONLY : 0
      Primitive.class_of(self).__over(@__region, __start + offset, length, flags, @__source || self)
    end

    # The checked offset and length. The length defaults to all that follows.
    def __span(offset, length)
      offset = offset.nil? ? 0 : Buffers.amount(offset, "Offset")
      raise ArgumentError, "The given offset is bigger than the buffer size!" if length.nil? && offset > size

      length = length.nil? ? size - offset : Buffers.amount(length, "Length")
      raise ArgumentError, "Specified offset+length is bigger than the buffer size!" if offset + length > size

      [offset, length]
    end

    def __get(offset, length)
      offset, length = __span(offset, length)
      raise InvalidatedError, "Buffer has been invalidated!" unless valid?

      null? ? "".b : Primitive.region_read(@__region, @__start + offset, length)
    end

    def __check_writable
      raise AccessError, "Buffer is not writable!" if readonly? || Primitive.frozen?(self)
      raise InvalidatedError, "Buffer is invalid!" unless valid?
    end

    def __put(offset, bytes)
      __check_writable
      __span(offset, bytes.bytesize)
      return 0 if bytes.empty?

      expected = Buffers::LENT[@__region]
      Buffers.check_unchanged(expected.bytesize == @__region.bytesize) if expected
      Primitive.region_write(expected, @__start + offset, bytes) if expected
      Primitive.region_write(@__region, @__start + offset, bytes)
      bytes.bytesize
    end

    def <=>(other)
      (size <=> Buffers.checked(other).size).nonzero? || __get(0, size) <=> other.__get(0, size)
    end

    def to_s
      address = null? ? 0 : Primitive.region_address(@__region) + @__start
      words = Buffers::FLAG_NAMES.filter_map { |flag, name| " #{name}" if __flag?(flag) }.join
      "#<#{Convert.class_name(self)} 0x#{address.to_s(16).rjust(16, "0")}+#{size}#{" NULL" if null?}#{words}" \
        "#{" SLICE" if @__source}#{" INVALID" unless valid?}>"
    end

    def inspect
      return to_s if empty? || !valid?

      shown = size <= 512 ? size : 256
      "#{self}\n#{hexdump(0, shown)}#{"\n(and #{size - shown} more bytes not printed)" if shown < size}"
    end

    def hexdump(offset = 0, length = nil, width = 16)
      offset = Buffers.amount(offset, "Offset")
      raise ArgumentError, "Width must be at least 1!" if Buffers.amount(width, "Width") < 1
      return if null? || !valid?

      length = Bounds.min(length.nil? ? size : Buffers.amount(length, "Length"), size - offset)
      length > 0 ? Buffers.hexdump(__get(offset, length), offset, width) : +""
    end
  end
end
