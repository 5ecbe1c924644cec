# Methods that yield to their caller: one seldom, one all the time.
module Primes
  def self.each_upto(limit)
    return enum_for(:each_upto, limit) unless block_given?

    composite = Array.new(limit + 1, false)
    (2..limit).each do |number|
      next if composite[number]

      yield number
      (number * number).step(limit, number) { |multiple| composite[multiple] = true }
    end
  end

  def self.each_collatz(number)
    until number == 1
      yield number
      number = number.even? ? number / 2 : 3 * number + 1
    end
  end
end
__END__
total = 0
Primes.each_upto(3_000_000) { |prime| total += prime }
1.upto(30_000) { |start| Primes.each_collatz(start) { total += 1 } }
total
