# autoload: IO::Buffer
class IO
  class Buffer
    def get_string(offset = nil, length = nil, encoding = nil)
      __get(offset, length).force_encoding(encoding || Encoding::BINARY)
    end

    def set_string(string, offset = nil, length = nil, source_offset = nil)
      __copy(Convert.to_str(string), offset, length, source_offset)
    end

    def copy(source, offset = nil, length = nil, source_offset = nil)
      __copy(Buffers.checked(source).__get(nil, nil), offset, length, source_offset)
    end

    def __copy(bytes, offset, length, start)
      offset = offset.nil? ? 0 : Buffers.amount(offset, "Offset")
      start = start.nil? ? 0 : Buffers.amount(start, "Offset")
      raise ArgumentError, "The given source offset is bigger than the source itself!" if start > bytes.bytesize

      length = length.nil? ? bytes.bytesize - start : Buffers.amount(length, "Length")
      if start + length > bytes.bytesize
        raise ArgumentError, "Specified source offset+length is bigger than the buffer size!"
      end

      __put(offset, bytes.byteslice(start, length))
    end

    def clear(value, offset = nil, length = nil)
      offset, length = __span(offset, length)
      __put(offset, Primitive.string_from_byte(Convert.to_long(value) & 0xff, Encodings::BINARY) * length)
      self
    end

    def get_value(type, offset) = Buffers.decode(type, __get(offset, __room_for(type, offset)))

    def set_value(type, offset, value)
      __room_for(type, offset)
      offset + __put(offset, Buffers.encode(type, value))
    end

    def __room_for(type, offset)
      length = Buffers.size_of(type)
      return length if Buffers.amount(offset, "Offset") + length <= size

      raise ArgumentError, "Type extends beyond end of buffer! (offset=#{offset} > size=#{size})"
    end

    def get_values(types, offset)
      raise ArgumentError, "Argument buffer_types should be an array!" unless Primitive.array?(types)

      types.map { |type| get_value(type, offset).tap { offset += Buffers.size_of(type) } }
    end

    def set_values(types, offset, values)
      raise ArgumentError, "Argument buffer_types should be an array!" unless Primitive.array?(types)
      raise ArgumentError, "Argument values should be an array!" unless Primitive.array?(values)
      raise ArgumentError, "Argument buffer_types and values should have the same length!" if types.size != values.size

      types.zip(values) { |type, value| offset = set_value(type, offset, value) }
      offset
    end

    def each(type, offset = 0, count = nil)
      return Enumerators.unsized(self, :each, type, offset, count) unless block_given?

      step = Buffers.size_of(type)
      count = count.nil? ? __span(offset, nil)[1] / step : Buffers.amount(count, "Count")
      count.times { |index| yield offset + (index * step), get_value(type, offset + (index * step)) }
      self
    end

    def each_byte(offset = 0, count = nil)
      return Enumerators.unsized(self, :each_byte, offset, count) unless block_given?

      each(:U8, offset, count) { |_, byte| yield byte }
    end

    def values(type, offset = 0, count = nil) = each(type, offset, count).map { |_, value| value }

    def &(other) = dup.and!(other)
    def |(other) = dup.or!(other)
    def ^(other) = dup.xor!(other)
    def ~ = dup.not!

    def and!(mask) = __mask(mask) { |byte, other| byte & other }
    def or!(mask) = __mask(mask) { |byte, other| byte | other }
    def xor!(mask) = __mask(mask) { |byte, other| byte ^ other }
    def not! = xor!(Buffer.for("\xFF"))

    def __mask(mask)
      pattern = Buffers.checked(mask).__get(nil, nil)
      raise MaskError, "Zero-length mask given!" if pattern.empty?

      distance = mask.__start - __start
      if Primitive.same?(mask.__region, @__region) && distance < size && -distance < mask.size
        raise MaskError, "Mask overlaps source buffer!"
      end

      bytes = __get(nil, nil)
      bytes.bytesize.times do |index|
        bytes.setbyte(index, yield(bytes.getbyte(index), pattern.getbyte(index % pattern.bytesize)))
      end
      __put(0, bytes)
      self
    end

    # These move at least `length` bytes, and as many more as one call gives. A failure is a negated errno.

    def read(io, length = nil, offset = nil) = __read(io, nil, length, offset)
    def write(io, length = nil, offset = nil) = __write(io, nil, length, offset)
    def pread(io, from, length = nil, offset = nil) = __read(io, Buffers.amount(from, "Offset"), length, offset)
    def pwrite(io, from, length = nil, offset = nil) = __write(io, Buffers.amount(from, "Offset"), length, offset)

    def __read(io, from, length, offset)
      hooks = Scheduler.hook(from ? :io_pread : :io_read)
      return __delegate(hooks, from ? :io_pread : :io_read, io, from, length, offset) if hooks

      __check_writable
      __exchange(Opening.to_io(io).__stream, false, from, length, offset) do |descriptor, place, position|
        bytes = Primitive.sys_read(descriptor, size - place, position)
        Posix.failed?(bytes) ? bytes : __put(place, bytes)
      end
    end

    def __write(io, from, length, offset)
      hooks = Scheduler.hook(from ? :io_pwrite : :io_write)
      return __delegate(hooks, from ? :io_pwrite : :io_write, io, from, length, offset) if hooks

      __exchange(Opening.to_io(io).__write_stream, true, from, length, offset) do |descriptor, place, position|
        Primitive.sys_write(descriptor, __get(place, nil), position)
      end
    end

    def __delegate(hooks, name, io, from, length, offset)
      hooks.__send__(name, Opening.to_io(io), self, *from, *__span(offset, length).reverse)
    end

    def __exchange(stream, writing, from, length, offset)
      offset, length = __span(offset, length)
      total = 0
      while true
        position = from ? from + total : -1
        count = stream.ready(writing) { yield stream.descriptor, offset + total, position }
        return count if count < 0

        total += count
        return total if count == 0 || total >= length
      end
    end
  end
end

module Internal
  # The arguments, value types and printing of IO::Buffer.
  module Buffers
    FILE = 16
    FLAG_NAMES = {
      IO::Buffer::EXTERNAL => "EXTERNAL", IO::Buffer::INTERNAL => "INTERNAL", IO::Buffer::MAPPED => "MAPPED",
      FILE => "FILE", IO::Buffer::SHARED => "SHARED", IO::Buffer::LOCKED => "LOCKED",
      IO::Buffer::READONLY => "READONLY", IO::Buffer::PRIVATE => "PRIVATE"
    }

    # A capital letter means big-endian.
    FLOATS = { f32: "e", F32: "g", f64: "E", F64: "G" }
    INTEGERS = %i[U8 S8 u16 U16 s16 S16 u32 U32 s32 S32 u64 U64 s64 S64 u128 U128 s128 S128]
    SIZES = (INTEGERS + FLOATS.keys).to_h { |type| [type, type[1..].to_i / 8] }

    # Each String that `IO::Buffer.for` has lent to a block, with the bytes that it should hold.
    LENT = {}.compare_by_identity

    # A String cannot be locked, so a change that did not go through the buffer raises once the block is over.
    def self.lending(string)
      raise "temporal locking already locked string" if LENT.key?(string)

      begin
        LENT[string] = string.b unless Primitive.frozen?(string)
        result = yield
        check_unchanged(LENT[string].nil? || LENT[string] == string.b)
        result
      ensure
        LENT.delete(string)
      end
    end

    def self.check_unchanged(is_unchanged) = is_unchanged || raise("can't modify string; temporarily locked")

    def self.warn_once
      return if @warned

      @warned = true
      Warnings.experimental("IO::Buffer is experimental and both the Ruby and C interface may change in the future!")
    end

    def self.checked(buffer)
      Primitive.kind_of?(buffer, IO::Buffer) ? buffer : raise(Errors.wrong_type(buffer, "IO::Buffer"))
    end

    def self.amount(value, name)
      raise TypeError, "not an Integer" unless Primitive.integer?(value)
      raise ArgumentError, "#{name} can't be negative!" if value < 0

      Convert.to_long(value)
    end

    def self.file_span(available, size, offset)
      size = amount(size, "Size") unless size.nil?
      raise ArgumentError, "Invalid negative or zero file size!" if available <= 0
      raise ArgumentError, "Size can't be zero!" if size == 0
      raise ArgumentError, "Size can't be larger than file size!" if size && size > available

      offset = amount(Convert.to_long(offset), "Offset")
      raise ArgumentError, "Offset too large!" if offset + (size || 0) > available

      [size || (available - offset), offset]
    end

    def self.size_of(type) = SIZES[type] || raise(ArgumentError, "Invalid type name!")
    def self.big_endian?(type) = type.start_with?("U", "S")

    def self.decode(type, bytes)
      return bytes.unpack1(FLOATS[type]) if FLOATS.key?(type)

      value = (big_endian?(type) ? bytes : bytes.reverse).bytes.inject { |total, byte| (total << 8) | byte }
      bits = 8 * bytes.bytesize
      type.start_with?("s", "S") && value[bits - 1] == 1 ? value - (1 << bits) : value
    end

    def self.encode(type, value)
      return [Convert.to_double(value)].pack(FLOATS[type]) if FLOATS.key?(type)

      value = Convert.to_int(value)
      bytes = Array.new(SIZES[type]) { |index| value[8 * index, 8] }.pack("C*")
      big_endian?(type) ? bytes.reverse : bytes
    end

    def self.hexdump(bytes, offset, width)
      bytes.bytes.each_slice(width).with_index.map do |row, index|
        digits = row.map { |byte| " #{byte.to_s(16).rjust(2, "0")}" }.join.ljust(3 * width)
        text = row.map { |byte| Bounds.within?(byte, 32, 126) ? byte.chr : "." }.join
        "0x#{(offset + (index * width)).to_s(16).rjust(8, "0")} #{digits} #{text}"
      end.join("\n")
    end
  end
end
