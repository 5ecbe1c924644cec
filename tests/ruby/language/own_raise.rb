# The core library's errors do not go through a class's own `raise`.
class Salary
  include Comparable
  include Enumerable

  def <=>(_other) = nil
  def each = yield(1)
  def raise(percent) = puts("raised by #{percent}")
end

[-> { Salary.new < 1 }, -> { Salary.new.first(-1) }, -> { Salary.new.each_slice(0) {} }].each do |attempt|
  attempt.call
rescue ArgumentError => error
  puts error.message << "!"
end

# Nor does it call top-level methods that happen to be named like Kernel's.
def proc = :mine
def Rational(*) = :mine
p Time.at(3, 500, :millisecond).subsec, (:succ.to_proc >> :to_s.to_proc).call(1), Thread.new { 1 }.value
