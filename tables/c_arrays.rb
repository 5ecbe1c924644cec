# Printing C's constant arrays.
module CArrays
  def self.define(declaration, rows, per_line: 1)
    puts "#{declaration} = {", rows.each_slice(per_line).map { |line| "  #{line.join(", ")}," }, "};"
  end
end
