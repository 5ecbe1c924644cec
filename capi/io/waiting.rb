module Internal
  module CAPI
    def self.rb_io_wait(io, events, timeout)
      stream = Opening.to_io(io).__open_stream
      timeout = stream.timeout if Primitive.undefined?(timeout) || timeout.nil?
      Scheduler.wait_for_stream(stream, Convert.to_c_int(events), timeout) || false
    end

    # The events that occurred, which are none after the timeout.
    def self.wait_for_descriptor(descriptor, events, timeout)
      stream = Background.borrowed_stream(descriptor)
      IO.__wrap(stream) if Scheduler.hooks
      Scheduler.wait_for_stream(stream, events, timeout) || 0
    end

    # The events that occurred on each.
    def self.wait_for_descriptors(descriptors, events, timeout)
      Scheduler.check_interrupts
      Scheduler.wait_for_streams(descriptors.map { Background.borrowed_stream(it) }, events, Intervals.deadline(timeout))
    end
  end
end
