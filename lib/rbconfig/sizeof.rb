# autoload: Internal::Library_rbconfig__sizeof

module RbConfig
  exact = [8, 16, 32, 64].flat_map { |bits| [["int#{bits}_t", bits / 8], ["uint#{bits}_t", bits / 8]] }.to_h
  words = ["long", "long long", "void*", "size_t", "ssize_t", "ptrdiff_t", "intptr_t", "uintptr_t", "intmax_t", "off_t", "time_t"]
  SIZEOF = { "short" => 2, "int" => 4, "float" => 4, "double" => 8, **words.to_h { [it, 8] }, **exact }.freeze

  widths = { "CHAR" => 8, "SHRT" => 16, "INT" => 32, "LONG" => 64, "LLONG" => 64, "INTPTR" => 64, "INTMAX" => 64 }
  widths.merge!([8, 16, 32, 64].to_h { |bits| ["INT#{bits}", bits] })
  limits = widths.flat_map do |name, bits|
    [["#{name}_MAX", (1 << bits - 1) - 1], ["#{name}_MIN", -(1 << bits - 1)], ["U#{name}_MAX", (1 << bits) - 1]]
  end
  LIMITS = {
    "FIXNUM_MAX" => (1 << 62) - 1, "FIXNUM_MIN" => -(1 << 62), "SIZE_MAX" => (1 << 64) - 1,
    "SSIZE_MAX" => (1 << 63) - 1, **limits.to_h
  }.freeze
end
