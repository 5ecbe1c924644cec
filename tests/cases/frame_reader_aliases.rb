# OpenStruct makes an alias of `block_given?`. Such an alias only concerns the code that names it.
require "ostruct"

class Asker
  alias_method :given?, :block_given?
  alias_method :own_name, :__method__

  def ask = [given?, own_name]
  def ask_by(name) = send(name)
end

asker = Asker.new
point = OpenStruct.new(x: 1)
p Array.new(300) { it.even? ? asker.ask { 1 } : asker.ask }.tally
p Array.new(300) { it.even? ? asker.ask_by("given" + "?") { 1 } : asker.ask_by(:own_name) }.tally
p Array.new(300) { point.each_pair.to_a }.uniq
