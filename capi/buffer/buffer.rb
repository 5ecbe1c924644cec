module Internal
  module CAPI
    def self.rb_io_buffer_free(buffer) = buffer.free
    def self.rb_io_buffer_transfer(buffer) = buffer.transfer

    #: (VALUE, size_t) -> void
    def self.rb_io_buffer_resize(buffer, size) = buffer.resize(size)

    #: (VALUE, unsigned, size_t, size_t) -> void
    def self.rb_io_buffer_clear(buffer, byte, offset, length) = buffer.clear(byte, offset, length)

    # Its address and size.
    def self.buffer_place(buffer, is_for_writing)
      raise Errors.wrong_type(buffer, "IO::Buffer") unless Primitive.kind_of?(buffer, IO::Buffer)

      is_for_writing ? buffer.__check_writable : buffer.__get(0, 0)
      return [0, 0] if buffer.null?

      region = buffer.__region
      if is_for_writing
        Primitive.region_write(region, 0, "") # gives a String bytes of its own
        Buffers::LENT[region] &&= nil # what C writes cannot be told from a change to the String
      end
      [Primitive.region_address(region) + buffer.__start, buffer.size]
    end
  end
end
