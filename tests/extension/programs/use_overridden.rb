require "overridden"

$VERBOSE = nil

module Library
  Moment = Class.new

  # None of these makes a difference to a Range of numbers.
  module Harmless
    def each(&block) = (refuse_moments; super)
    def step(by = 1, &block) = (refuse_moments; super)
    def sum(initial = 0) = block_given? || !first.is_a?(Integer) ? super : :closed_form
    def ===(value) = value.is_a?(::Range) ? super(value.first) && super(value.last) : super
    private def refuse_moments = (raise TypeError, "a moment" if first.is_a?(Moment))
  end
end

def show = p(%i[walked stepped summed].map { |name| Overridden.public_send(name, 5) rescue $!.class }, Overridden.matched([1, 3, 2.5, 2..3]))

Range.prepend(Library::Harmless)
show

# Each of these does.
[
  "def each = super { |i| yield i * 2 }",
  "def each = (super; super)",
  "def each = ($count = $count.to_i + 1; p $count; super)",
  "def each = first.is_a?(Integer) ? nil : super",
  "def step(by) = super(3)",
  "def step(by) = (by = 1; super)",
  "def sum(initial = 1) = super",
  "def sum = (super; 0)",
  "def ===(value) = value.is_a?(Float) ? false : super",
  "def ===(value) = super ? false : true",
  "def first = Library::Moment.new",
  "def refuse_moments = raise(IOError)",
  "Library::Moment = Integer",
  "Library::Harmless::Moment = Numeric",
  "Integer.include(Library::Moment = Module.new)"
].each { |change| Process.wait(fork { Range.prepend(Module.new.tap { _1.module_eval(change) }) && show }) }
