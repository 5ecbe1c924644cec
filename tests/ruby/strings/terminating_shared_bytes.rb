# A String that is handed to C gets a NUL after it, and no String that shares its bytes may notice.
def through_c(text)
  ENV["TERMINATED"] = text
  ENV["TERMINATED"] == text
end

(0..200).each do |size|
  whole = "x" * size << "tail"
  head = whole.byteslice(0, size)
  copy = whole.dup
  checks = [through_c(head), through_c(whole), through_c(copy), through_c(head.freeze)]
  whole << "more"
  checks << through_c(copy) << through_c(whole) << through_c(whole.chop!)
  checks << (head == "x" * size) << (copy == "#{head}tail") << (whole == "#{head}tailmor")
  p [size, checks] unless checks.all?
end

def literal = "a literal, whose copies all share its bytes"
p through_c(literal.chop!), literal
frozen = ("é" * 64).freeze
p frozen[63], through_c(frozen), GC.start, frozen[63], frozen.size
