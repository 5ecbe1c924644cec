module Internal
  # What each fiber keeps for itself: the tags of running `catch` calls, and the objects being visited.
  class LocalState
    def self.current = Primitive.local_state || Primitive.set_local_state(Primitive.allocate(self))

    def catch_tags = @catch_tags ||= []

    # runtime/collection/hash_code.c keeps this list.
    def hashed_objects = @hashed_objects ||= []

    # The kind, the object and the partner of each of the outermost visits in turn.
    def near_visits = @near_visits ||= []

    # For the deeper ones, a table by identity for each kind.
    def visits(kind) = (@visits ||= {})[kind] ||= Lists.identity_table
  end

  # Lets `inspect`, `==` and their like notice that they have come back to an object that they are still working on.
  module Recursion
    NEAR_LENGTH = 3 * 16

    # Yields whether this object, with this partner, is already being visited.
    def self.guard(kind, object, partner = nil, &block)
      near = LocalState.current.near_visits
      return yield(true) if Primitive.visits_include(near, kind, object, partner)

      length = Primitive.array_length(near)
      return guard_deep(kind, object, partner, &block) if length >= NEAR_LENGTH

      begin
        Primitive.array_push(near, kind)
        Primitive.array_push(near, object)
        Primitive.array_push(near, partner)
        yield false
      ensure
        Primitive.array_truncate(near, length)
      end
    end

    def self.guard_deep(kind, object, partner)
      visits = LocalState.current.visits(kind)
      partners = Primitive.hash_lookup(visits, object)
      if Primitive.undefined?(partners)
        partners = Primitive.hash_store(visits, object, [])
      elsif Lists.index(partners, partner)
        return yield(true)
      end

      partners << partner
      begin
        yield false
      ensure
        Primitive.array_resize(partners, partners.size - 1)
        Primitive.hash_delete(visits, object) if partners.empty?
      end
    end
  end

  module Runtime
    def self.hashed_objects = LocalState.current.hashed_objects
  end
end
