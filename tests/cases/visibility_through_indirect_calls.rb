# Calls by name keep the rules of visibility, and may act on their caller's frame.
def hot(name)
  results = Array.new(3) do |round|
    yield round
  rescue NoMethodError
    :refused
  end
  puts "#{name}: #{results}"
end

class Guarded
  def by_symbol = tap(&:secret).class
  def by_map = [self].map(&:secret)
  def by_public_send = public_send(:secret)
  def by_public_send_of(name) = public_send(name)
  def direct(other) = other.secret

  protected

  def secret = 1
end
hot(:by_symbol) { Guarded.new.by_symbol }
hot(:by_map) { Guarded.new.by_map }
hot(:by_public_send) { Guarded.new.by_public_send }
hot(:by_public_send_of) { Guarded.new.by_public_send_of(:secret) }
hot(:direct) { Guarded.new.direct(Guarded.new) }

class Object
  protected def shared_secret = [1].each { break 2 }
end
hot(:on_every_object) { 1.public_send(:shared_secret) }

class Float
  def peek(other) = other.hidden_half
  protected def hidden_half = format("%.2f", self / 2)
end
hot(:from_a_float) { 1.5.peek(Object.instance_variable_set(:@half, 3.0)) }

def computed(*parts) = parts.join.to_sym
def with_visibility(level) = Class.new { send(level); attr_reader :a }
hot(:computed_visibility) { with_visibility(computed("pri", "vate")).private_instance_methods(false) }

module Holder
  VALUE = 7
  def self.look_up(*call) = send(*call)
end
hot(:computed_eval) { Holder.look_up(computed("module", "_eval"), "VALUE") }

def written_in_block(count, name) = (method(:then).call { send(name, "count = 50"); count }; count + 1)
hot(:computed_write) { written_in_block(it, computed("ev", "al")) }
