# autoload: Internal::Tiering

module Internal
  # Takes a program that is hot on the VM to native code. The sampler interrupts it for each step.
  #
  # A round starts with a close watch, and a compile of what that saw. Until its library comes, short glances keep the
  # profile growing. If the program ends first, a compile that is young or outgrown starts over for the next run.
  module Tiering
    # In milliseconds on the VM.
    FIRST_WATCH = 24
    GLANCE = 4
    POLL = 8
    POLLS_PER_GLANCE = 8

    LEAST_PERCENT = 4
    MOST_ROUNDS = Primitive.stresses_tiers ? 2 : 6
    # A profile has grown if this many more instructions in a hundred are hot.
    GROWTH_PERCENT = 15
    YOUNG_JOB = 3_000_000_000 # nanoseconds

    @state = :counting
    @rounds = 0
    Termination.finally { leave_job }

    def self.step
      case @state
      when :counting then Primitive.sampler_vm_percent < LEAST_PERCENT ? count : start_round
      when :watching then stop_watching
      when :waiting then poll
      end
    end

    def self.await(state, milliseconds)
      @state = state
      Primitive.sampler_await(milliseconds, false)
    end

    # Each round takes more evidence than the last.
    def self.count
      return stop if @rounds == MOST_ROUNDS

      Primitive.stresses_tiers ? start_round : await(:counting, NativeCache::FIRST_WAIT << @rounds)
    end

    def self.start_round
      @polls = 0
      @next_glance = POLLS_PER_GLANCE
      @hot_count_of_job = nil
      watch(FIRST_WATCH)
    end

    def self.watch(milliseconds)
      Primitive.watch_set(Recording::WATCH_ALL)
      await(:watching, milliseconds)
    end

    def self.stop_watching
      Primitive.watch_set(Recording::WATCH_RARE)
      poll
    end

    # The library is looked for last, as the job may end at any time.
    def self.poll
      has_ended = @hot_count_of_job && CompileJob.ended?
      return finish_round if NativeCache.load_newest(true) || has_ended
      return start_job unless @hot_count_of_job
      return await(:waiting, POLL) if (@polls += 1) < @next_glance

      @next_glance = @polls + POLLS_PER_GLANCE + (@polls / 4)
      watch(GLANCE)
    end

    def self.start_job
      has_started = CompileJob.start
      return stop if has_started.nil?

      @hot_count_of_job = Primitive.hot_instruction_count if has_started
      @job_time = Primitive.steady_clock
      Primitive.stresses_tiers ? poll : await(:waiting, POLL)
    end

    def self.finish_round
      Primitive.watch_set(Recording::WATCH_NOTHING)
      @rounds += 1
      count
    end

    def self.stop
      Primitive.watch_set(Recording::WATCH_NOTHING)
      Primitive.sampler_stop
      @state = :stopped
    end

    def self.leave_job
      return if @state == :counting || @state == :stopped || Primitive.stresses_tiers

      Primitive.sampler_stop
      has_grown = Primitive.hot_instruction_count * 100 > (@hot_count_of_job || 0) * (100 + GROWTH_PERCENT)
      CompileJob.supersede if has_grown || (@hot_count_of_job && Primitive.steady_clock - @job_time < YOUNG_JOB)
    end
  end
end
