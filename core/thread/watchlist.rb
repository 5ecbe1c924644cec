# autoload: Internal::Watchlist
module Internal
  # The waiting tasks that have a deadline, or streams to watch.
  class Watchlist
    FEW = 4

    # Appends each stream's descriptor and events, as `sys_poll` takes them.
    def self.add_watches(watches, streams, events)
      streams.each_index { |index| watches << streams[index].descriptor << events[index] }
      watches
    end

    def initialize
      @timed = [] # earliest first
      @watching = {}.compare_by_identity # as keys
      @recent = {}.compare_by_identity # the few of them that came last
      @short_polls = 0
    end

    def empty? = @timed.empty? && @watching.empty?
    def watchers_of(stream) = @watching.keys.select { |task| task.streams.include?(stream) }

    def add(task)
      @watching[task] = @recent[task] = true if task.streams
      @recent.shift if @recent.size > FEW
      @timed.insert(place_of(task.deadline + 1), task) if task.deadline
    end

    def remove(task)
      @recent.delete(task) if task.streams && @watching.delete(task)
      return unless task.deadline

      index = place_of(task.deadline)
      index += 1 until Primitive.same?(@timed[index], task)
      index == 0 ? @timed.shift : @timed.delete_at(index)
    end

    # Yields each task whose wait is over, for the block to remove. With `waits`, there will be one, or else a signal.
    def each_due(waits, heeds_signals, &wake)
      unless waits && favours_recent? && poll(@recent.keys, 0, heeds_signals, &wake)
        @short_polls = 0
        poll(@watching.keys, waits ? patience : 0, heeds_signals, &wake) if waits || !@watching.empty?
      end
      now = Primitive.steady_clock
      yield @timed[0] while !@timed.empty? && @timed[0].deadline <= now
    end

    private

    # Idle connections should not slow a busy one. All are still polled often enough that each poll costs a few of them.
    def favours_recent? = @watching.size > FEW && (@short_polls += 1) * FEW < @watching.size

    # Yields the tasks that are ready, and says whether there were any.
    def poll(tasks, nanoseconds, heeds_signals)
      watches = []
      tasks.each { |task| Watchlist.add_watches(watches, task.streams, task.events) }
      return false unless Primitive.sys_poll(watches, nanoseconds, heeds_signals) > 0

      place = -1
      tasks.each { |task| yield task if task.streams.count { watches[place += 2] != 0 } > 0 }
      true
    end

    def place_of(deadline) = @timed.bsearch_index { |task| task.deadline >= deadline } || @timed.size
    def patience = @timed.empty? ? -1 : Bounds.max(@timed[0].deadline - Primitive.steady_clock, 0)
  end
end
