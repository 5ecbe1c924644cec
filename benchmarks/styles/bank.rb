# A discrete-event simulation of queues, with a heap of events, observers and exceptions.
class Heap
  def initialize(&key) = (@items, @key = [], key)
  def empty? = @items.empty?

  def <<(item)
    index = (@items << item).size - 1
    while index.positive? && @key.(@items[parent = (index - 1) / 2]) > @key.(item)
      @items[index], @items[parent] = @items[parent], item
      index = parent
    end
    self
  end

  def pop
    top, last = @items.first, @items.pop
    return top if empty?

    index = 0
    while (child = smaller_child(index)) && @key.(@items[child]) < @key.(last)
      @items[index] = @items[child]
      index = child
    end
    @items[index] = last
    top
  end

  private

  def smaller_child(index) = [2 * index + 1, 2 * index + 2].select { it < @items.size }.min_by { @key.(@items[it]) }
end

class QueueFull < StandardError; end
Event = Data.define(:time, :kind, :desk)

class Desk
  attr_reader :name, :waiting

  def initialize(name) = (@name, @waiting = name, [])

  def join(time)
    raise QueueFull, name if waiting.size >= 6

    waiting << time
  end
end

class Bank
  def initialize(desks)
    @desks = Array.new(desks) { Desk.new("desk #{it}") }
    @events = Heap.new(&:time)
    @random = Random.new(9)
    @listeners = Hash.new { |hash, kind| hash[kind] = [] }
  end

  def on(kind, &listener) = @listeners[kind] << listener

  def run(until_time)
    @desks.each { |desk| schedule(0.0, 1.0, :arrive, desk) }
    while (event = @events.pop).time < until_time
      send(:"handle_#{event.kind}", event.time, event.desk)
    end
  end

  private

  def schedule(now, mean, kind, desk) = @events << Event.new(time: now - mean * Math.log(1 - @random.rand), kind:, desk:)
  def emit(kind, *details) = @listeners[kind].each { |listener| listener.call(*details) }

  def handle_arrive(now, desk)
    schedule(now, 1.0, :arrive, desk)
    desk.join(now)
    schedule(now, 0.85, :leave, desk) if desk.waiting.one?
  rescue QueueFull => e
    emit(:refused, e.message)
  end

  def handle_leave(now, desk)
    emit(:served, desk.name, now - desk.waiting.shift)
    schedule(now, 0.85, :leave, desk) if desk.waiting.any?
  end
end

bank = Bank.new(50)
waits = Hash.new(0.0)
refused = Hash.new(0)
bank.on(:served) { |name, wait| waits[name] += wait }
bank.on(:refused) { |name| refused[name] += 1 }
bank.run(3000)
puts format("%.3f", waits.values.sum), refused.values.sum, refused.max_by(&:last).inspect
