module Loud
  def speak = super.upcase
end

module Polite
  def speak = "#{super}, please"
end

module Base
  def speak = "hello"
end

class Speaker
  include Base
end

speaker = Speaker.new
puts speaker.speak

# Changes to a module reach the classes that already have it.
Base.prepend(Polite)
puts speaker.speak
Speaker.prepend(Loud)
puts speaker.speak
Base.include(Comparable)
p Speaker.ancestors.take(6)

class Child < Speaker
  include Base
  prepend Polite
end
p Child.ancestors.take(4)
puts Child.new.speak

begin
  Polite.include(Base)
rescue ArgumentError => e
  puts e.message
end

module Hooks
  def self.included(target) = puts("included in #{target}")
  def self.extended(target) = puts("extended #{target}")
  def self.method_added(name) = puts("added #{name}")
  def self.const_added(name) = puts("constant #{name}")

  LIMIT = 1
  attr_accessor :level
  alias height level
end
Child.include(Hooks).extend(Hooks)
p Child.instance_method(:height).original_name, Child < Hooks, Hooks <=> Child, Hooks <=> Base

class Twice < Speaker
  include Comparable
  Echo = Module.new { def speak = "#{super}!" }
  include Echo
  prepend Echo
  def speak = "(#{super})"
end
puts Twice.new.speak

class Bare < BasicObject
  class << self
    p Comparable
  end
end

# A module that is both included and prepended passes on what it gains, in both places.
%i[include prepend].each do |mixing|
  twice, gained = %w[twice gained].map { Module.new.set_temporary_name(it) }
  holder = Class.new.set_temporary_name("holder").include(twice).prepend(twice)
  twice.send(mixing, gained)
  p holder.ancestors - Object.ancestors
  p Class.new.set_temporary_name("other").prepend(Module.new.set_temporary_name("both").include(gained).prepend(gained)).ancestors - Object.ancestors
end
