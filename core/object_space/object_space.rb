# autoload: ObjectSpace
module Internal
  module LiveObjects
    def self.of(type)
      wants_modules = Primitive.module_inherits(type, Module)
      Constants.load_core if wants_modules
      objects = wants_modules ? Primitive.all_modules : Primitive.heap_objects
      Lists.select(objects) { |object| visible?(object) && Primitive.kind_of?(object, type) }
    end

    def self.visible?(object)
      return false if Primitive.hidden_object?(object)
      return true unless Primitive.module?(object) && Primitive.singleton_class?(object)

      # A class's singleton class stays out of sight until it is asked for, which gives it one of its own.
      attached = Primitive.module_attached(object)
      is_asked_for = Primitive.singleton_class?(Primitive.dispatch_class(object)) &&
                     Primitive.same?(Primitive.module_attached(Primitive.dispatch_class(object)), object)
      is_asked_for || !Primitive.class?(attached)
    end

    def self.type_of(object)
      return :T_STRING if Primitive.string?(object)
      return :T_ARRAY if Primitive.array?(object)
      return :T_HASH if Primitive.hash?(object)
      return Primitive.class?(object) ? :T_CLASS : :T_MODULE if Primitive.module?(object)
      return Primitive.float?(object) ? :T_FLOAT : :T_BIGNUM if Copying.special?(object)
      return :T_IMEMO if Primitive.hidden_object?(object)

      Primitive.proc?(object) ? :T_DATA : :T_OBJECT
    end

    def self.with_id(id)
      return id >> 1 if id.odd?

      candidates = [nil, true, false, *Primitive.symbol_all]
      found = candidates.index { |value| Primitive.object_id(value) == id }
      return candidates[found] if found

      Lists.each(Primitive.heap_objects) do |object|
        return object if Primitive.same?(Primitive.ivar_get(object, :@__id), id)
      end
      raise RangeError, "#{id.to_s.inspect} is not id value"
    end
  end
end

module ObjectSpace
  module_function

  def garbage_collect(**options) = GC.start(**options)

  def each_object(type = BasicObject, &block)
    return Enumerators.unsized(self, :each_object, type) unless block
    raise TypeError, "class or module required" unless Primitive.module?(type)

    Lists.each(LiveObjects.of(type), &block).size
  end

  def count_objects(counts = {})
    raise TypeError, "non-hash given" unless Primitive.hash?(counts)

    objects = Primitive.heap_objects
    types = Lists.map(objects) { |object| LiveObjects.type_of(object) }
    counts.transform_values! { 0 }.update({ TOTAL: objects.size, FREE: 0 }, types.tally)
  end

  def _id2ref(id)
    Warnings.deprecated("ObjectSpace._id2ref is deprecated and will be removed in the future")
    LiveObjects.with_id(Convert.to_int(id))
  end

  def define_finalizer(object, finalizer = undefined, &block)
    finalizer = Methods.body_or_block(finalizer, block)
    raise ArgumentError, "cannot define finalizer for #{Convert.class_name(object)}" unless Primitive.heap?(object)

    Primitive.check_frozen(object)
    unless Convert.responds?(finalizer, :call, true)
      raise ArgumentError, "wrong type argument #{Convert.class_name(finalizer)} (should be callable)"
    end

    [0, Finalizers.add(object, finalizer)]
  end

  def undefine_finalizer(object)
    Primitive.check_frozen(object)
    Finalizers.remove(object)
    object
  end
end
