# autoload: Internal::ByteTable

module Internal
  module ByteTable
    # A table for `Primitive.string_scan_until`, which stops at the bytes that the block accepts.
    def self.of
      table = Primitive.string_buffer(256, Encodings::BINARY)
      Primitive.string_append_byte(table, yield(table.bytesize) ? 1 : 0) while table.bytesize < 256
      table
    end
  end
end
