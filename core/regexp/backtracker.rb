# autoload: Internal::Backtracker
module Internal
  # Runs a pattern on the matcher of runtime/regexp/backtracker.c, which pauses for interrupts and the time limit.
  class Backtracker
    PAUSED = 0

    def initialize(tree, encoding) = @program = RegexpAssembler.new(tree, encoding).program

    # The groups' byte offsets, nil if there is no match, or false if memory runs out.
    def search(string, from, manner, timeout)
      search = Primitive.backtracker_start(@program, string, from, manner) || (return nil)
      deadline = Primitive.steady_clock + timeout * 1e9 if timeout
      result = Primitive.backtracker_resume(search, string)
      result = persist(search, string, deadline) if Primitive.same?(result, PAUSED)
      Primitive.fixnum?(result) ? false : result
    ensure
      Primitive.backtracker_finish(search) if search
    end

    private

    # Traps and other threads run during the pauses, and may change the String.
    def persist(search, string, deadline)
      subject = Primitive.string_copy(string)
      result = PAUSED
      while Primitive.same?(result, PAUSED)
        raise Regexp::TimeoutError, "regexp match timeout" if deadline && Primitive.steady_clock > deadline

        Scheduler.preempt if Primitive.signals_want_attention
        result = Primitive.backtracker_resume(search, subject)
      end
      Primitive.string_equal(subject, string) ? result : raise("string modified")
    end
  end
end
