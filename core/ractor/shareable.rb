# autoload: Internal::Shareable

module Internal
  # An object is shareable between Ractors if it and all that it refers to are frozen.
  module Shareable
    # Freezing does not stop these from changing.
    STATEFUL = %w[
      Binding Enumerator Fiber Monitor StringIO StringScanner Thread Thread::ConditionVariable Thread::Mutex
      Thread::Queue Digest::Base Psych::Emitter Psych::Parser Zlib::ZStream
    ]
    WORTH_REMEMBERING = 200 # objects and elements

    def self.freeze_deeply(value)
      each_reachable(value) do |object|
        raise Ractor::Error, "can not make shareable object for #{Convert.inspect(object)}" if stateful?(object)

        Closures.make_shareable(object) if Primitive.proc?(object)
        object.__send__(:freeze) unless Primitive.frozen?(object)
        raise Ractor::Error, "#freeze does not freeze object correctly" unless Primitive.frozen?(object)
      end
      value
    end

    def self.frozen_copy(value) = freeze_deeply(Transfer.copy(value))

    def self.check(value)
      shareable?(value) ? value : raise(Ractor::IsolationError, "cannot set unshareable object into a constant")
    end

    def self.shareable?(value)
      return true if always?(value)
      return false unless Primitive.frozen?(value)
      return true if @known&.key?(value)

      size = each_reachable(value) do |object|
        return false if !Primitive.frozen?(object) || stateful?(object)
        return false if Primitive.proc?(object) && !Closures.only_reads?(object)
      end
      (@known ||= ObjectSpace::WeakMap.new)[value] = true if size > WORTH_REMEMBERING
      true
    end

    def self.always?(object)
      return true if !Primitive.heap?(object) || Primitive.module?(object) || Copying.special?(object)
      return false if plain_container?(object)

      core_class_name(object) == "Ractor" || (core_class_name(object) == "Object" && Primitive.same?(object, ENV))
    end

    def self.stateful?(object)
      return false if plain_container?(object)
      return Primitive.c_data_shared_references(object).nil? if Primitive.c_data?(object)

      klass = Primitive.class_of(object)
      klass = Primitive.module_superclass(klass) while klass && !STATEFUL.include?(Primitive.module_name(klass))
      !klass.nil?
    end

    def self.plain_container?(object) = Primitive.string?(object) || Primitive.array?(object) || Primitive.hash?(object)

    # Of the most general class below Object. Going by name leaves alone the classes that have yet to be loaded.
    def self.core_class_name(object)
      klass = Primitive.class_of(object)
      while (parent = Primitive.module_superclass(klass)) && !Primitive.same?(parent, Object)
        klass = parent
      end
      Primitive.same?(klass, BasicObject) ? "Object" : Primitive.module_name(klass)
    end

    # Yields an object before it looks inside, as its `freeze` may add to it. Returns how many references it followed.
    def self.each_reachable(value)
      seen = {}.compare_by_identity
      pending = [value]
      count = 0
      until pending.empty?
        object = pending.pop
        count += 1
        next if always?(object) || seen[object]

        seen[object] = true
        yield object
        Lists.each(variable_names(object)) { |name| pending << Primitive.ivar_get(object, name) }
        pending.concat(contents(object))
      end
      count
    end

    def self.variable_names(object)
      case core_class_name(object)
      when "Range", "Struct", "Data", "Complex" then Primitive.ivar_names(object)
      else Primitive.visible_ivar_names(object)
      end
    end

    def self.contents(object)
      return object if Primitive.array?(object)
      return Primitive.c_data_shared_references(object) if Primitive.c_data?(object)
      return Closures.references(object) if Primitive.proc?(object)
      if Primitive.hash?(object)
        return [*object.keys, *object.values, Primitive.hash_default_proc(object) || Primitive.hash_default(object)]
      end

      case core_class_name(object)
      when "Set" then object.__table.keys
      when "Method" then [object.receiver]
      else []
      end
    end
  end
end
