# autoload: Internal::Shareable

module Internal
  # The magic comment `shareable_constant_value`, which freezes a constant's value and all that it refers to.
  module Shareable
    def self.freeze_deeply(value)
      each_reachable(value) { |object| object.__send__(:freeze) unless Primitive.frozen?(object) }
      value
    end

    def self.frozen_copy(value) = shareable?(value) ? value : freeze_deeply(Marshal.load(Marshal.dump(value)))

    # CRuby's error is a Ractor::IsolationError.
    def self.check(value)
      shareable?(value) ? value : raise(ArgumentError, "cannot assign unshareable object to a constant")
    end

    def self.shareable?(value)
      each_reachable(value) { |object| return false unless Primitive.frozen?(object) }
      true
    end

    # Classes and modules count as shareable as they are.
    def self.each_reachable(value)
      seen = {}.compare_by_identity
      pending = [value]
      until pending.empty?
        object = pending.pop
        next if !Primitive.heap?(object) || Primitive.module?(object) || seen[object]

        seen[object] = true
        yield object
        pending.concat(object.instance_variables.map { |name| Primitive.ivar_get(object, name) }, contents(object))
      end
    end

    def self.contents(object)
      return object if Primitive.array?(object)
      return [*object.keys, *object.values, Primitive.hash_default(object)] if Primitive.hash?(object)
      return [object.begin, object.end] if Primitive.kind_of?(object, Range)
      return object.to_h.values if Primitive.kind_of?(object, Struct) || Primitive.kind_of?(object, Data)

      Primitive.kind_of?(object, Set) ? object.to_a : []
    end
  end
end
