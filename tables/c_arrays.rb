# Printing C's constant arrays.
module CArrays
  def self.define(declaration, rows, per_line: 1)
    puts "#{declaration} = {", rows.each_slice(per_line).map { |line| "  #{line.join(", ")}," }, "};"
  end

  # The build step turns this into a string of compressed bytes, as runtime/loading/blocks.h reads them.
  def self.block(bytes) = "BLOCK(#{bytes.unpack1("H*")})"
end
