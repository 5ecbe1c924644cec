# autoload: Thread, Queue, SizedQueue
class Thread
  class Queue
    def initialize(items = undefined)
      @__items = Primitive.undefined?(items) ? [] : [].concat(Convert.convert(items, Array, :to_a))
      @__takers = WaitList.new
    end

    def __items = @__items || raise(TypeError, "#{Convert.inspect(self)} not initialized")

    def push(item)
      raise ClosedQueueError, "queue closed" if @__closed

      __items << item
      @__takers.wake_one
      self
    end
    alias << push
    alias enq push

    def pop(non_block = false, timeout: nil)
      items = __items
      deadline = __deadline(non_block, timeout) unless timeout.nil?
      while items.empty?
        raise ThreadError, "queue empty" if non_block
        return if @__closed || Scheduler.expired?(deadline)

        __wait(@__takers, deadline)
      end
      @__givers&.wake_one
      items.shift
    end
    alias shift pop
    alias deq pop

    def __deadline(non_block, timeout)
      raise ArgumentError, "can't set a timeout if non_block is enabled" if non_block

      seconds = Convert.to_double(timeout)
      Intervals.deadline(Bounds.clamp(seconds, 0.0, Intervals::LONGEST / Intervals::BILLION))
    end

    # A waiter that has been woken, and has yet to run, still counts.
    def __wait(list, deadline)
      @__waiting = num_waiting + 1
      list.wait(self, deadline)
    ensure
      @__waiting -= 1
    end

    def num_waiting = @__waiting || 0
    def closed? = @__closed || false
    def empty? = __items.empty?

    def length = __items.size
    alias size length

    def clear
      __items.clear
      @__givers&.wake_all
      self
    end

    def close
      @__closed = true
      @__takers&.wake_all
      @__givers&.wake_all
      self
    end

    def freeze = raise(TypeError, "cannot freeze #{Convert.inspect(self)}")
    def marshal_dump = raise(TypeError, "can't dump #{Convert.class_name(self)}")
    undef_method :initialize_copy
  end

  class SizedQueue < Queue
    def initialize(max)
      super()
      @__givers = WaitList.new
      @__max = __checked_size(max)
    end

    def __checked_size(max)
      max = Convert.to_long(max)
      max > 0 ? max : raise(ArgumentError, "queue size must be positive")
    end

    def max = @__max || 0

    def max=(max)
      @__max = __checked_size(max)
      @__givers&.wake_all
    end

    def push(item, non_block = false, timeout: nil)
      deadline = __deadline(non_block, timeout) unless timeout.nil?
      until @__closed || __items.size < @__max
        raise ThreadError, "queue full" if non_block
        return if Scheduler.expired?(deadline)

        __wait(@__givers, deadline)
      end
      super(item)
    end
    alias << push
    alias enq push
  end
end

Queue = Thread::Queue
SizedQueue = Thread::SizedQueue
