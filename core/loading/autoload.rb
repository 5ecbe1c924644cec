# autoload: Internal::Autoload

module Internal
  # One constant's registration, kept in its module's `@__autoloads` while the constant's entry is `undefined`.
  class Autoload
    attr_reader :feature, :location
    attr_accessor :thread, :waiters
    # What the loading thread has assigned, in an Array. Other threads see it only once the file has run.
    attr_accessor :held

    def initialize(feature, location)
      @feature = feature
      @location = location
    end

    def loading_here? = thread ? Primitive.same?(thread, Thread.current) : Loader.loading?(feature)

    def self.register(holder, name, file)
      name = Convert.to_sym(name)
      feature = Paths.coerce(file).dup.freeze
      raise Errors.name("autoload must be constant name: #{name}", holder, name) unless Names.constant?(name)
      raise ArgumentError, "empty file name" if feature.empty?

      Primitive.check_frozen(holder)
      constants = Primitive.module_constants(holder)
      return if constants.key?(name) && !((known = find(holder, name)) && known.thread.nil? && !known.loading_here?)

      place = Backtrace.caller_location
      Primitive.ivar_set(holder, :@__autoloads, {}) if Primitive.undefined?(Primitive.ivar_get(holder, :@__autoloads))
      Primitive.ivar_get(holder, :@__autoloads)[name] = new(feature, place && [place.path, place.lineno])
      Primitive.constant_store(holder, name, undefined)
      holder.__send__(:const_added, name)
      nil
    end

    def self.find(holder, name)
      table = Primitive.ivar_get(holder, :@__autoloads)
      constants = Primitive.module_constants(holder)
      table[name] if !Primitive.undefined?(table) && constants.key?(name) && Primitive.undefined?(constants[name])
    end

    def self.location(holder, name) = find(holder, name)&.location

    def self.pending?(holder, name)
      entry = find(holder, name)
      !entry.nil? && !entry.loading_here? && !Loader.loaded?(entry.feature)
    end

    def self.usable?(holder, name) = pending?(holder, name) || held?(holder, name)

    def self.held?(holder, name)
      entry = find(holder, name)
      !entry&.held.nil? && entry.loading_here?
    end

    # Returns whether it has kept the value back. With one thread it does not, since lookups could not be cached.
    def self.hold(holder, name, value)
      entry = find(holder, name)
      return false unless entry&.thread && entry.loading_here? && (entry.held || Thread.list.size > 1)

      Primitive.class_name_assigned(value, holder, name) if Primitive.module?(value)
      entry.held = [value]
    end

    def self.feature(scope, name, inherit)
      name = Convert.to_sym(name)
      holder = inherit ? scope.ancestors.find { |each| Primitive.module_constants(each).key?(name) } : scope
      find(holder, name).feature if holder && pending?(holder, name)
    end

    # Returns the value that is being kept back for this thread, or `undefined`.
    def self.resolve(holder, name)
      while (entry = find(holder, name))
        return entry.held ? entry.held[0] : undefined if entry.loading_here?

        entry.thread ? (entry.waiters ||= Thread::Queue.new).pop : load(holder, name, entry)
      end
      undefined
    end

    def self.load(holder, name, entry)
      entry.thread = Thread.current
      Primitive.main_object.__send__(:require, entry.feature) unless Loader.loaded?(entry.feature)
      return if entry.held || !Primitive.same?(find(holder, name), entry)

      Primitive.constant_remove(holder, name)
      Warnings.verbose("Expected #{entry.feature} to define #{Constants.path(holder, name)} but it didn't")
    ensure
      Primitive.constant_store(holder, name, entry.held[0]) if entry.held && Primitive.same?(find(holder, name), entry)
      entry.waiters&.close
      entry.thread = entry.waiters = entry.held = nil
    end

    # The module that Kernel#autoload acts on.
    def self.caller_module(is_required)
      environment = Frames.caller_environment
      return Object if environment.nil?

      lexical = Primitive.callable_lexical(Primitive.environment_callee(environment))
      lexical = Primitive.lexical_parent(lexical) while Primitive.lexical_is_instance_eval(lexical)
      holder = Primitive.lexical_module(lexical)
      holder = Primitive.module_superclass(holder) while Primitive.singleton_class?(holder)
      raise TypeError, "Can not set autoload on singleton class" if holder.nil? && is_required

      holder
    end
  end
end
