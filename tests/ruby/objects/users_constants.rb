# Users' constants and hooks do not disturb the core.
Date = Struct.new(:day).new(1)
begin
  require "date"
rescue TypeError
  puts "TypeError"
end

class String
  Convert = Errors = Array = Integer = nil
end
p "a,b".split(",", 2), ("a".center("x") rescue $!.message)

# As when a test stubs a constant inside one of the core's classes.
def infinity = Float::INFINITY
def endless_sizes = [(1..).size, loop.size, [1].cycle.size, infinity]
p endless_sizes
real_infinity = Float.send(:remove_const, :INFINITY)
p((1..).size, (infinity rescue $!.class))
Float::INFINITY = 5
p endless_sizes
Float.send(:remove_const, :INFINITY)
Float::INFINITY = real_infinity
p endless_sizes
real_error = Errno.send(:remove_const, :ENOENT)
Errno.const_set(:ENOENT, String)
p((File.read("/no/such/file") rescue $!.instance_of?(real_error)))
File.const_set(:RDONLY, "shadowed")
p File.open(__FILE__) { it.read(7) }
Errno.send(:remove_const, :ENOENT)
Errno::ENOENT = real_error
File.send(:remove_const, :RDONLY)
p ObjectSpace.each_object(Module).count { it.name&.include?("Displaced") }

class Module
  def const_added(name) = puts("const_added #{name}")
  def included(base) = puts("included in #{base}")
end
def Object.inherited(klass) = puts("inherited by #{klass}")
p 1.to_r, Complex(1, 2), [1].each.lazy.first, Marshal.load(Marshal.dump([1]))

real = Object.send(:remove_const, :Range)
class Range < BasicObject; end
p [1, 2, 3][1..], "hello"[1..2], 5.clamp(1..3), real.name

# A module prepended to a superclass comes before that superclass, but after the class where the search starts.
module Tuning; LIMIT = 500; end
class Store; LIMIT = 10; prepend Tuning; end
class Archive < Store
  def limit = LIMIT
end
p Archive.new.limit, Archive::LIMIT, Archive.const_get(:LIMIT), Store::LIMIT, Store.const_get(:LIMIT)

def Warning.warn(message, **) = puts(message[/warning: .*/])
class Module
  def const_added(_name) = nil
  def included(_base) = nil
end
def Object.inherited(_klass) = nil
Object.send(:remove_const, :Range)
Range = real
$VERBOSE = true
require "pp"

$VERBOSE = nil
class Object
  def method_missing(*) = super
end
p((1.absent rescue $!.class), [1, Object.new].flatten.size)
