# autoload: Ractor

module Internal
  # The state of a Ractor::Port, which is itself frozen.
  class Mailbox
    attr_reader :owner, :id, :messages
    attr_writer :closed

    def initialize(owner)
      @owner = owner
      @id = owner.next_port_id
      @messages = []
    end

    def closed? = @closed || @owner.ended?
  end
end

class Ractor
  # Any Ractor can send to a port, and only the one that made it can receive.
  class Port
    def initialize = __open(Actor.current)

    def __open(owner)
      @__mailbox = Mailbox.new(owner)
      Primitive.freeze(self)
    end

    def initialize_copy(_) = Primitive.freeze(self)

    def send(message, move: false)
      __check_open
      __offer(move ? Transfer.move(message) : Transfer.copy(message))
      self
    end
    alias << send

    def __offer(message)
      return if @__mailbox.closed?

      @__mailbox.messages << message
      @__mailbox.owner.wake_receivers
    end

    def receive
      @__mailbox.owner.wait_for_message until __ready?
      @__mailbox.messages.shift
    end

    def __ready?
      raise Error, "only allowed from the creator Ractor of this port" unless @__mailbox.owner.current?
      return true unless @__mailbox.messages.empty?

      __check_open
      false
    end

    def __check_open
      raise ClosedError, "The port was already closed" if @__mailbox.closed?
    end

    def close
      raise Error, "closing port by other ractors is not allowed" unless @__mailbox.owner.current?

      @__mailbox.closed = true
      @__mailbox.owner.wake_receivers
      self
    end

    def closed? = @__mailbox.closed?
    def inspect = "#<Ractor::Port to:##{@__mailbox.owner.id} id:#{@__mailbox.id}>"
  end
end
