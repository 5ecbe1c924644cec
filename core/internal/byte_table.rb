# autoload: Internal::ByteTable

module Internal
  module ByteTable
    # A table for `Primitive.string_scan_until`, which stops at the bytes that the block accepts.
    def self.of
      table = Primitive.string_buffer(256, Encodings::BINARY)
      Primitive.string_append_byte(table, yield(table.bytesize) ? 1 : 0) while table.bytesize < 256
      table
    end

    # Copies `text` to `output`, and yields the offset of each byte that `table` stops at. The block writes what
    # stands for it, and returns the offset to go on from.
    def self.escape(output, text, table)
      start = 0
      size = text.bytesize
      while start < size
        stop = Primitive.string_scan_until(text, start, table)
        Primitive.string_append_slice(output, text, start, stop - start)
        start = stop < size ? yield(stop) : size
      end
      output
    end
  end
end
