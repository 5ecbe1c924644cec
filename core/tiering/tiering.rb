# autoload: Internal::Tiering

module Internal
  # Takes a program that is hot on the VM to native code. The sampler interrupts it for each step.
  module Tiering
    # In milliseconds on the VM.
    WATCH = 40
    POLL = 8
    RETRY = 500
    LEAST_PERCENT = 4
    MOST_ROUNDS = Primitive.stresses_tiers ? 2 : 6
    COMPILE_SECONDS = 120

    @state = :counting
    @rounds = 0

    def self.step
      case @state
      when :counting then Primitive.sampler_vm_percent < LEAST_PERCENT ? count : watch
      when :watching then stop_watching
      when :queued then compile
      when :compiling then poll
      end
    end

    def self.await(state, milliseconds)
      @state = state
      Primitive.sampler_await(milliseconds)
    end

    # Each round takes more evidence than the last.
    def self.count
      return Primitive.sampler_stop if @rounds == MOST_ROUNDS

      Primitive.stresses_tiers ? watch : await(:counting, NativeCache::FIRST_WAIT << @rounds)
    end

    def self.watch
      Primitive.watching_set(true)
      await(:watching, WATCH)
    end

    def self.stop_watching
      Primitive.watching_set(false)
      compile
    end

    def self.compile
      return finish_round if NativeCache.load_newest(true)

      with_lock(:queued, RETRY) do |lock|
        spare_numbers = Primitive.numbers_reserve
        CompileJob.run(spare_numbers) if Primitive.process_detach(lock, COMPILE_SECONDS)
        await(:compiling, POLL)
      end
      poll if Primitive.stresses_tiers && @state == :compiling
    end

    # The lock is free again once the compiler has ended, however it did.
    def self.poll
      return finish_round if NativeCache.load_newest(true)

      with_lock(:compiling, POLL) do
        NativeCache.load_newest(true)
        finish_round
      end
    end

    def self.finish_round
      Primitive.observations_clear
      @rounds += 1
      count
    end

    # One compile runs at a time, for all of this user's programs. If one is running, goes on in the given state.
    def self.with_lock(state, milliseconds)
      path = "#{NativeCache.folder}/lock"
      lock = CacheFolder.make(NativeCache.folder) ? Primitive.sys_open(path, Posix::O_RDWR | Posix::O_CREAT, 0o600) : -1
      return Primitive.sampler_stop if lock < 0

      is_free = Primitive.sys_flock(lock, Posix::LOCK_EX | (Primitive.stresses_tiers ? 0 : Posix::LOCK_NB)) == 0
      is_free ? yield(lock) : await(state, milliseconds)
      Primitive.sys_close(lock)
    end
  end
end
