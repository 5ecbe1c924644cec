# autoload: Internal::Transfer

module Internal
  # Copies or moves the unshareable parts of a message.
  class Transfer
    def self.copy(value) = Shareable.shareable?(value) ? value : new(false).carry(value)
    def self.move(value) = Shareable.shareable?(value) ? value : new(true).move(value)

    def initialize(moves)
      @moves = moves
      @copies = {}.compare_by_identity
    end

    # Nothing is given up until everything has arrived.
    def move(value)
      moved = carry(value)
      @copies.each_key { |original| abandon(original) }
      moved
    end

    def carry(object)
      return @copies[object] if @copies.key?(object)
      return object if Shareable.shareable?(object)

      copy = @copies[object] = shallow_copy(object)
      Lists.each(Shareable.variable_names(object)) do |name|
        Primitive.ivar_set(copy, name, carry(Primitive.ivar_get(object, name)))
      end
      carry_contents(copy, object)
      copy
    end

    private

    def shallow_copy(object)
      raise object.__moved_error if Primitive.kind_of?(object, Ractor::MovedObject)
      raise TypeError, "allocator undefined for #{Convert.class_name(object)}" if Primitive.proc?(object)

      copy = Copying.blank(object)
      is_cloned = !@moves || Shareable.plain_container?(object) || Shareable.stateful?(object)
      return Copying.finish_clone(copy, object, nil) if is_cloned

      # A file or a library's handle goes with the object, and is not duplicated.
      state = NativeState.of(object)
      NativeState.attach(copy, state) if state
      Copying.copy_singleton_class(copy, object)
      Primitive.frozen?(object) ? Primitive.object_freeze(copy) : copy
    end

    def carry_contents(copy, object)
      if Primitive.array?(object)
        copy.size.times { |index| Primitive.array_set(copy, index, carry(Primitive.array_get(copy, index))) }
      elsif Primitive.hash?(object)
        Primitive.hash_replace(copy, carry_entries(object))
      elsif Shareable.core_class_name(object) == "Set"
        Primitive.ivar_set(copy, :@__table, carry_entries(object.__table))
      end
    end

    def carry_entries(hash)
      entries = Primitive.hash_copy(hash)
      Primitive.hash_clear(entries)
      Lists.each_pair(hash) { |key, value| entries[carry(key)] = carry(value) }
      default_proc = Primitive.hash_default_proc(hash)
      if default_proc then Primitive.hash_set_default_proc(entries, carry(default_proc))
      else Primitive.hash_set_default(entries, carry(Primitive.hash_default(hash)))
      end
      entries
    end

    # The collector needs the object's layout, which its singleton class keeps.
    def abandon(object)
      singleton = Primitive.singleton_class(object)
      Primitive.hash_clear(Primitive.module_methods(singleton))
      Primitive.singleton_set_superclass(singleton, Ractor::MovedObject)
    end
  end
end
