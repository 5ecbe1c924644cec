# autoload: Internal::Background
module Internal
  # Waiting for a call that runs on a system thread: see runtime/platform/background.h.
  module Background
    # The call's answer, or nil if the deadline comes first. An interrupt stops the call.
    def self.await(call, deadline = nil)
      descriptor = Primitive.background_descriptor(call)
      if descriptor >= 0
        done = Stream.new(descriptor, true, false)
        Primitive.channel_set_autoclose(done.channel, false)
        return if Scheduler.wait_for_streams([done], [Posix::POLLIN], deadline)[0] == 0
      end
      Primitive.background_answer(call)
    ensure
      Primitive.background_release(call)
    end
  end
end
