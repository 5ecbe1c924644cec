# autoload: Internal::CompileJob

module Internal
  # A detached copy of the program, which describes the process and then becomes the compiler.
  #
  # It holds one of a few places for as long as it lives, which limits how many can wait for their turn. A place is a
  # locked file with the ids of the program and of the job, and then whatever went wrong.
  module CompileJob
    PLACES = 8
    SECONDS = 120
    PLACE = 3 # its descriptor in the copy

    # Tells this run from others, in the script's account and among its profiles.
    RUN = "#{$$}.#{Primitive.steady_clock}"

    # Whether it started. It cannot while the place is taken.
    def self.start
      with_place do |place, is_free|
        spare_numbers = Primitive.numbers_reserve if is_free
        detach(place) { spare_numbers } if is_free
        is_free
      end
    end

    # Takes the place after this program's earlier job, or else at once. The program is ending, so its objects' layouts
    # no longer bind the compiler.
    def self.leave(stops_earlier)
      @has_ended = true
      with_place do |place, is_free|
        program, job = Primitive.sys_read(place, 64, 0).to_s.split.map { it.to_i }
        next unless is_free || (program == $$ && job)

        detach(place) do
          Primitive.sys_kill(-job, Posix::SIGTERM) if stops_earlier && !is_free
          Primitive.sys_flock(PLACE, Posix::LOCK_EX)
          Primitive.numbers_reserve
        end
      end
    end

    def self.ended? = with_place { |_place, is_free| is_free }

    # Nil if the cache cannot be written.
    def self.with_place
      path = "#{NativeCache.folder}/#{NativeCache.key.to_i % PLACES}.lock"
      place = Primitive.sys_open(path, Posix::O_RDWR | Posix::O_CREAT, 0o600) if CacheFolder.make(NativeCache.folder)
      return if place.nil? || place < 0

      is_free = Primitive.sys_flock(place, Posix::LOCK_EX | (Primitive.stresses_tiers ? 0 : Posix::LOCK_NB)) == 0
      yield(place, is_free).tap { Primitive.sys_close(place) }
    end

    def self.detach(place, &spare_numbers)
      program = $$
      seconds = Primitive.stresses_tiers ? SECONDS : Primitive.process_milliseconds / 1000.0
      become_compiler(program, seconds, &spare_numbers) if Primitive.process_detach(place, SECONDS)
    end

    def self.become_compiler(program, seconds)
      Primitive.surroundings_restore
      spare_numbers = yield
      Primitive.sys_ftruncate(PLACE, 0)
      Primitive.sys_lseek(PLACE, 0, 0)
      Primitive.sys_write(PLACE, "#{program} #{$$}\n", -1)
      Primitive.sys_dup2(PLACE, 2)
      request = Primitive.memory_file(JSONText.generate(snapshot(*spare_numbers)))
      Primitive.sys_dup2(request, 0)
      environment, *command = Installation.python_module("pyrope.commands.tiering")
      command.push(NativeCache.folder, NativeCache.key, RUN, "#{@has_ended ? 0 : program}", "#{seconds}")
      command.unshift("env", *environment.map { it.join("=") })
      Primitive.sys_execve("/usr/bin/env", command, Primitive.sys_environment.map { it.join("=") })
    rescue Exception => error
      Primitive.sys_write(2, error.full_message, -1)
    ensure
      Primitive.sys_exit(1)
    end

    # As `Snapshot` in src/pyrope/commands/tiering/snapshot.py.
    def self.snapshot(spare_symbol, spare_class)
      document = ProfileDocument.new(worthwhile_roots)
      {
        profile: document.to_h(Tiering.beside_native_code?),
        interpreter: inherited(Primitive.sys_open("/proc/self/exe", Posix::O_RDONLY, 0)),
        folder: NativeCache.folder,
        key: NativeCache.key,
        path_key: NativeCache.path_key,
        loaded: NativeCache.loaded || "",
        round: "#{RUN}.#{Tiering.round}",
        watched: Tiering.watched,
        has_ended: @has_ended || false,
        units: document.roots.map { |root| [Primitive.unit_number(root), Primitive.unit_image(root).unpack1("H*")] },
        symbols: Primitive.symbols_by_number,
        classes: Primitive.all_modules.filter_map do |mod|
          name = document.name_of(mod)
          [name, Primitive.module_id(mod), (Primitive.class_layout(mod) unless @has_ended)] if name
        end,
        spare_unit: Primitive.unit_number_limit,
        redefined: Primitive.fast_paths_switched_off,
        spare_symbol:,
        spare_class:
      }
    end

    def self.inherited(descriptor)
      Primitive.sys_fcntl(descriptor, Posix::F_SETFD, 0)
      descriptor
    end

    # An evaluated text with no method or block has run, and will not run again.
    def self.worthwhile_roots
      Primitive.unit_roots.select do |root|
        Primitive.unit_lexical(root).nil? || Primitive.unit_codes(root).size > 1 || Primitive.code_observations(root)
      end
    end
  end
end
