# autoload: Internal::CompileJob

module Internal
  # Runs in a detached copy of the program: describes the process, and becomes the compiler.
  module CompileJob
    def self.run(spare_numbers)
      log = Primitive.sys_open("#{NativeCache.folder}/log", Posix::O_WRONLY | Posix::O_CREAT | Posix::O_TRUNC, 0o600)
      Primitive.sys_dup2(log, 2)
      request = Primitive.memory_file(JSONText.generate(snapshot(*spare_numbers)))
      Primitive.sys_dup2(request, 0)
      environment, *command = Installation.python_module("pyrope.tiering")
      Primitive.sys_execve("/usr/bin/env", ["env", *command], ENV.to_h.merge(environment).map { it.join("=") })
    rescue Exception => error
      Primitive.sys_write(2, error.full_message, 0)
    ensure
      Primitive.sys_exit(1)
    end

    # As `Snapshot` in src/pyrope/tiering/snapshot.py.
    def self.snapshot(spare_symbol, spare_class)
      document = ProfileDocument.new(worthwhile_roots)
      {
        profile: document.to_h(!NativeCache.loaded.nil?),
        interpreter: inherited(Primitive.sys_open("/proc/self/exe", Posix::O_RDONLY, 0)),
        folder: NativeCache.folder,
        key: NativeCache.key,
        loaded: NativeCache.loaded,
        units: document.roots.map { |root| [Primitive.unit_number(root), Primitive.unit_image(root).unpack1("H*")] },
        symbols: Primitive.symbols_by_number,
        classes: Primitive.all_modules.filter_map do |mod|
          name = document.name_of(mod)
          [name, Primitive.module_id(mod), Primitive.class_slots(mod)] if name
        end,
        spare_unit: Primitive.unit_number_limit,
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
