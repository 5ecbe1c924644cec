module Tarai
  def self.call(x, y, z) = x <= y ? y : call(call(x - 1, y, z), call(y - 1, z, x), call(z - 1, x, y))
end
