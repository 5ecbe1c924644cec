# autoload: Internal::Finalizers
module Internal
  # Each object with finalizers has a weak reference that reports its id when it has been collected.
  module Finalizers
    @by_id = {}

    def self.add(object, finalizer)
      Warnings.warn("finalizer references object to be finalized") if refers_to?(finalizer, object)
      register(object, finalizer)
    end

    def self.copy(copy, original)
      _reference, finalizers = @by_id[Primitive.object_id(original)]
      finalizers&.each { |finalizer| register(copy, finalizer) }
    end

    def self.register(object, finalizer)
      id = Primitive.object_id(object)
      _reference, finalizers = @by_id[id] ||= [Primitive.weak_new(object, id), []]
      finalizers.find { |known| Compare.equal?(known, finalizer) } || (finalizers << finalizer)[-1]
    end

    def self.refers_to?(finalizer, object)
      return Primitive.same?(finalizer.receiver, object) if Primitive.kind_of?(finalizer, Method)

      outer = Primitive.proc?(finalizer) && Primitive.callable_outer(finalizer)
      Primitive.same?(outer ? Primitive.environment_get(outer, 0) : finalizer, object)
    end

    def self.remove(object) = @by_id.delete(Primitive.object_id(object))

    def self.run_due
      while (id = Primitive.weak_take_notice)
        run(id)
      end
    end

    def self.run(id)
      _reference, finalizers = @by_id.delete(id)
      finalizers&.each do |finalizer|
        finalizer.call(id)
      rescue Exception => error
        next if $VERBOSE.nil?

        Warnings.warn("Exception in finalizer #{finalizer.inspect}")
        $stderr.write(Exceptions.report(error))
      end
    end

    Termination.finally { run(@by_id.first[0]) until @by_id.empty? }
  end
end
