# autoload: Internal::Tiering

module Internal
  # Takes a program that is hot on the VM to native code. The sampler interrupts it for each step.
  #
  # A round starts with a close watch, and a compile of what that saw. Meanwhile short glances keep the profile growing,
  # and a job that made drafts is followed by another. If the program ends first, it leaves a job for the next run.
  module Tiering
    # In milliseconds on the VM.
    SHORTEST_WATCH = 24
    LONGEST_WATCH = 200
    WATCH_PER_FILE = 3
    GLANCE = 4
    POLL = 8
    POLLS_PER_GLANCE = 8
    # In milliseconds anywhere.
    LOADING_PAUSE = 40
    LONGEST_POLL = 200
    LONG_RUN = 1000 # a shorter one leaves the drafts that it started with to its last job

    MOST_PAUSES = 100
    LEAST_PERCENT = 4
    MOST_ROUNDS = Primitive.stresses_tiers ? 2 : 6
    # A profile has grown if this many more instructions in a hundred are hot.
    GROWTH_PERCENT = 15
    YOUNG_JOB = 3_000_000_000 # nanoseconds

    @state = :counting
    @round = @pauses = @watched = 0
    @file_count = 1
    @is_beside_native_code = !NativeCache.loaded.nil?
    Termination.finally { leave_job }

    def self.round = @round
    # For how many milliseconds this round has watched closely.
    def self.watched = @watched
    def self.beside_native_code? = @is_beside_native_code

    def self.step
      case @state
      when :counting then consider_round
      when :watching then stop_watching
      when :waiting then poll
      end
    end

    def self.await(state, milliseconds)
      @state = state
      Primitive.sampler_await(milliseconds, false)
    end

    # While files are being loaded, the program has not come to its work.
    def self.consider_round
      known_count = @file_count
      @file_count = Primitive.announced_file_count
      return Primitive.sampler_await(LOADING_PAUSE, true) if @file_count > known_count && (@pauses += 1) < MOST_PAUSES

      is_on_drafts = @round == 0 && NativeCache.drafts?
      return start_round if Primitive.sampler_vm_percent >= LEAST_PERCENT
      return start_round if is_on_drafts && Primitive.process_milliseconds >= LONG_RUN

      count
      Primitive.sampler_insist(LONG_RUN) if is_on_drafts
    end

    # Each round takes more evidence than the last.
    def self.count
      return stop if @round == MOST_ROUNDS

      Primitive.stresses_tiers ? start_round : await(:counting, NativeCache::FIRST_WAIT << @round)
    end

    # A large program's profile is flat, and takes longer to show what is hot.
    def self.start_round
      @polls = @watched = 0
      @next_glance = POLLS_PER_GLANCE
      @hot_count_of_job = nil
      watch((WATCH_PER_FILE * @file_count).clamp(SHORTEST_WATCH, LONGEST_WATCH))
    end

    def self.watch(milliseconds)
      @watched += milliseconds unless Primitive.stresses_tiers
      Primitive.watch_set(Recording::WATCH_ALL)
      await(:watching, milliseconds)
    end

    def self.stop_watching
      Primitive.watch_set(Recording::WATCH_RARE)
      is_idle = Primitive.hot_instruction_count == 0 && !Primitive.stresses_tiers
      is_idle && @is_beside_native_code && !@hot_count_of_job && !NativeCache.drafts? ? finish_round : poll
    end

    # Modules are looked for last, as the job may end at any time.
    def self.poll
      has_ended = @hot_count_of_job && CompileJob.ended?
      return finish_round if NativeCache.load_newest && !NativeCache.drafts?
      return finish_round if has_ended && (NativeCache.loaded == @loaded_at_job || Primitive.stresses_tiers)
      return start_job if has_ended || !@hot_count_of_job
      return await_poll if (@polls += 1) < @next_glance

      @next_glance = @polls + POLLS_PER_GLANCE + (@polls / 4)
      watch(GLANCE)
    end

    # Drafts may keep the program off the VM altogether.
    def self.await_poll
      await(:waiting, POLL)
      Primitive.sampler_insist(LONGEST_POLL) if NativeCache.drafts?
    end

    def self.start_job
      has_started = CompileJob.start
      return stop if has_started.nil?

      @hot_count_of_job = (Primitive.hot_instruction_count if has_started)
      @loaded_at_job = NativeCache.loaded
      @job_time = Primitive.steady_clock
      Primitive.stresses_tiers ? poll : await_poll
    end

    def self.finish_round
      Primitive.watch_set(Recording::WATCH_NOTHING)
      @round += 1
      @is_beside_native_code = !NativeCache.loaded.nil?
      count
    end

    def self.stop
      Primitive.watch_set(Recording::WATCH_NOTHING)
      Primitive.sampler_stop
      @state = :stopped
    end

    # A job that is young or outgrown starts over.
    def self.leave_job
      return if Primitive.stresses_tiers

      Primitive.sampler_stop
      is_in_round = @state == :watching || @state == :waiting
      has_grown = Primitive.hot_instruction_count * 100 > (@hot_count_of_job || 0) * (100 + GROWTH_PERCENT)
      is_young = @hot_count_of_job && Primitive.steady_clock - @job_time < YOUNG_JOB
      starts_over = is_in_round && (has_grown || is_young)
      CompileJob.leave(starts_over) if is_in_round || NativeCache.drafts?
    end
  end
end
