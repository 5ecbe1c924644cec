# autoload: Ractor

class Ractor
  class Error < RuntimeError; end
  class IsolationError < Error; end
  class MovedError < Error; end
  class UnsafeError < Error; end
  class ClosedError < StopIteration; end

  class RemoteError < Error
    attr_reader :ractor
  end

  class MovedObject < BasicObject
    def self.allocate = raise(TypeError, "allocator undefined for Ractor::MovedObject")

    Lists.each(%i[! == != __id__ __send__ equal? instance_eval instance_exec method_missing]) do |name|
      define_method(name) { |*| raise __moved_error }
    end

    def __moved_error = MovedError.new("can not send any methods to a moved object")
  end

  class << self
    def allocate = raise(TypeError, "allocator undefined for #{Convert.module_name(self)}")

    def new(*arguments, name: nil, &block)
      raise ArgumentError, "must be called with a block" unless block

      Ractor.__warn_once
      name &&= Primitive.freeze(Primitive.string_copy(Posix.c_string(name)))
      raise ArgumentError, "ASCII incompatible encoding (#{name.encoding})" if name && !name.encoding.ascii_compatible?

      ractor = Primitive.allocate(self)
      Actor.start(ractor, name, block, arguments)
      ractor
    end

    def __warn_once
      Warnings.experimental("Ractor API is experimental and may change in future versions of Ruby.") unless @__has_warned
      @__has_warned = true
    end

    def current = Actor.current.ractor
    def main = Actor.main.ractor
    def main? = Actor.main.current?
    def count = Actor.living.size + 1
    def receive = Actor.current.default_port.receive
    alias recv receive

    def select(*sources)
      raise ArgumentError, "specify at least one Ractor::Port or Ractor" if sources.empty?

      ports = Lists.map(sources) { |source| __port_for(source) }
      begin
        Actor.current.wait_for_message until (index = ports.index(&:__ready?))
      ensure
        sources.zip(ports) { |source, port| source.unmonitor(port) unless Primitive.same?(source, port) }
      end
      source = sources[index]
      [source, Primitive.kind_of?(source, Port) ? source.receive : source.value]
    end

    def __port_for(source)
      return source if Primitive.kind_of?(source, Port)
      raise ArgumentError, "should be Ractor::Port or Ractor" unless Primitive.kind_of?(source, Ractor)

      Port.new.tap { |port| source.monitor(port) }
    end

    def shareable?(object) = Shareable.shareable?(object)
    def make_shareable(object, copy: false) = copy ? Shareable.frozen_copy(object) : Shareable.freeze_deeply(object)
    def shareable_proc(self: nil, &block) = Closures.shareable_copy(block, { self: }[:self], false)
    def shareable_lambda(self: nil, &block) = Closures.shareable_copy(block, { self: }[:self], true)

    def [](key) = Actor.current.locals[Convert.to_sym(key)]

    def []=(key, value)
      Actor.current.locals[Convert.to_sym(key)] = value
    end

    def store_if_absent(key)
      key = Convert.to_sym(key)
      actor = Actor.current
      locals = actor.locals
      locals.fetch(key) { actor.locals_lock.hold { locals.fetch(key) { locals[key] = yield nil } } }
    end
  end

  def initialize_copy(_) = Ractor.allocate
  def name = @__actor.name
  def default_port = @__actor.default_port
  def monitor(port) = @__actor.monitor(port)
  def close = default_port.close
  def value = @__actor.value

  def send(...)
    default_port.send(...)
    self
  end
  alias << send

  def join
    @__actor.join
    self
  end

  def unmonitor(port)
    @__actor.unmonitor(port)
    self
  end

  def [](key)
    raise "Cannot get ractor local storage for non-current ractor" unless @__actor.current?

    Ractor[key]
  end

  def []=(key, value)
    raise "Cannot set ractor local storage for non-current ractor" unless @__actor.current?

    Ractor[key] = value
  end

  def inspect
    place = @__actor.task&.body&.source_location&.first(2)&.join(":")
    "#<Ractor:##{[@__actor.id, name, place, @__actor.status].compact.join(" ")}>"
  end
  alias to_s inspect

  private

  def receive = default_port.receive
  alias recv receive
end
