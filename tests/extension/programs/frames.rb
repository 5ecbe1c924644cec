# What a method's frame holds: objects in locals that are never read again, and what reflection can reach.
class Guard
  def initialize = ObjectSpace.define_finalizer(self, Guard.reporter)
  def self.reporter = proc { $released += 1 }
  def +(_) = 0
  def work(rounds) = Frames.collect(rounds)

  def self.holding
    guard = Guard.new
    yield
  end
end

module Frames
  def self.collect(rounds)
    rounds.times { GC.start }
    $released
  end

  def self.in_local(rounds)
    guard = Guard.new
    collect(rounds)
  end

  def self.in_numeric_local(rounds)
    whole, real = rounds + 1, rounds * 0.5
    whole, real = Guard.new, Guard.new
    collect(rounds)
  end

  def self.in_failed_arithmetic(rounds)
    (1..1).sum { guard = [Guard.new].pop; sum = rounds * 2 + 1; sum + (guard + rounds) + collect(rounds) - 7 }
  end

  def self.in_parameter(guard, rounds) = collect(rounds)
  def self.in_inlined_method(rounds) = (1..1).sum { in_parameter(Guard.new, rounds) }
  def self.in_receiver(rounds) = (1..1).sum { Guard.new.work(rounds) }
  def self.in_iterator(rounds) = Guard.holding { collect(rounds) }
  def self.in_block(rounds) = 1.times { guard = Guard.new; return collect(rounds) }
  def self.in_then(rounds) = Guard.new.then { collect(rounds) }

  def self.in_rescued_part(rounds)
    begin
      guard = Guard.new
    rescue IOError
      nil
    end
    collect(rounds)
  end

  def self.in_endless_loop(rounds)
    guard = Guard.new
    throw :done, collect(rounds) while true
  end

  def self.in_closure(rounds)
    guard = Guard.new
    -> { collect(rounds) }
  end

  def self.assigned_through(host)
    count = 1
    3.times { |i| count += i }
    host.configure { :unused }
    count
  end

  def self.iterated(host)
    count = 1
    host.each { |i| count += i }
    count
  end

  def self.by_name(name, text)
    total = (1..3).sum { |i| i }
    text =~ /\d/
    [total, name == :last_match ? Regexp.send(name) : send(name)]
  end

  def self.twice_of(number) = number * 2
  def self.by_prefix(kind) = (1..3).sum { |i| send(:"twice_#{kind}", i) }

  def self.literal_after_plus
    text = "a"
    2.times { +text << "b" }
    text
  end
end
