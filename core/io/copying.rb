# autoload: Internal::StreamCopying
module Internal
  # IO.copy_stream.
  module StreamCopying
    CHUNK = 64 * 1024

    def self.copy(source, target, length, offset)
      length = Convert.to_long(length) unless length.nil?
      offset = Convert.to_long(offset) unless offset.nil?
      with_end(source, Posix::O_RDONLY, %i[readpartial read]) do |reader|
        real = Primitive.kind_of?(reader, IO)
        raise ArgumentError, "cannot specify src_offset for non-IO" if offset && !real

        reader.__read_stream if real
        with_end(target, Posix::O_WRONLY | Posix::O_CREAT | Posix::O_TRUNC, %i[write]) do |writer|
          transfer(reader, writer, length, offset)
        end
      end
    end

    def self.with_end(object, flags, abilities, &)
      return yield object if Primitive.kind_of?(object, IO) || Primitive.same?(object, ARGF)

      is_stream = abilities.any? { Convert.responds?(object, _1) } && !Convert.responds?(object, :to_path)
      io = is_stream ? object : Convert.try_convert(object, IO, :to_io)
      return yield io if io

      Opening.temporarily(object, { binmode: true }, flags, &)
    end

    def self.transfer(reader, writer, length, offset)
      stream = writer.__write_stream if Primitive.kind_of?(writer, IO)
      stream&.check_writable
      total = 0
      while length.nil? || total < length
        chunk = read_chunk(reader, length && length - total < CHUNK ? length - total : CHUNK, offset && offset + total)
        break unless chunk

        total += chunk.bytesize
        stream ? stream.send_out(chunk) : writer.write(chunk)
      end
      stream&.drain
      total
    end

    def self.read_chunk(reader, size, position)
      return reader.pread(size, position) if position

      buffer = "".b
      buffer if Convert.responds?(reader, :readpartial) ? reader.readpartial(size, buffer) : reader.read(size, buffer)
    rescue EOFError
      nil
    end
  end
end
