def show(locations) = puts(locations.map { |place| "#{place.lineno} #{place.label}" })

class Walker
  def self.start = new.walk

  def walk
    [1].each do
      1.times { stumble }
    end
  end

  define_method(:stumble) { Integer("x") }
end

begin
  Walker.start
rescue ArgumentError => e
  show e.backtrace_locations
end

module Outer
  class << self
    show caller_locations(0)
  end
end

def located(error, *lines) = error.tap { error.set_backtrace(lines) }

begin
  begin
    raise located(KeyError.new("first\nsecond"), "a.rb:1", "a.rb:2")
  rescue KeyError
    raise located(RuntimeError.new(""), "b.rb:3", "b.rb:4")
  end
rescue RuntimeError => e
  puts e.full_message(highlight: false)
  p e.full_message(highlight: true, order: :bottom)
  p e.cause, e.cause.cause
end
