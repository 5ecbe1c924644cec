# autoload: Internal::Background
module Internal
  # Waiting for a call that runs on a system thread: see runtime/platform/background.h.
  module Background
    # The call's answer, or nil if the deadline comes first. An interrupt stops the call.
    def self.await(call, deadline = nil)
      descriptor = Primitive.background_descriptor(call)
      return if descriptor >= 0 && Scheduler.wait_for_streams([borrowed_stream(descriptor)], [Posix::POLLIN], deadline)[0] == 0

      Primitive.background_answer(call)
    ensure
      Primitive.background_release(call)
    end

    # A Stream to wait on, for a descriptor that something else will close.
    def self.borrowed_stream(descriptor)
      stream = Stream.new(descriptor, true, true)
      Primitive.channel_set_autoclose(stream.channel, false)
      stream
    end
  end
end
