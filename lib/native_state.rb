# autoload: Internal::NativeState

module Internal
  # Ties what a library keeps behind a Ruby object, such as a handle of a C library, to that one object.
  #
  # `dup` and `clone` copy hidden variables, so two objects would share a state that was kept in one. A state that is
  # attached here is found only through the object that it was attached to. As in CRuby, a copy therefore starts like an
  # object that was only allocated, and has no state unless its `initialize_copy` attaches one.
  #
  #   def initialize = NativeState.attach(self, Cipher.new)
  #   def initialize_copy(other) = NativeState.attach(self, other.__cipher.copy)
  #   def __cipher = NativeState.of(self) || raise("cipher is not initialized")
  #   def close = NativeState.detach(self)&.release
  #
  # A method that is still running may hold a state that has since been replaced or released. The first stays valid
  # until it is collected, and runtime/library/foreign.c raises on any use of the second.
  module NativeState
    # Freezing an object does not freeze its state.
    def self.attach(owner, state)
      Primitive.ivar_set(owner, :@__native_state, state)
      Primitive.ivar_set(owner, :@__native_owner, owner)
      state
    end

    # nil if the object has none.
    def self.of(owner)
      is_own = Primitive.same?(Primitive.ivar_get(owner, :@__native_owner), owner)
      Primitive.ivar_get(owner, :@__native_state) if is_own
    end

    # Returns the state that the object had.
    def self.detach(owner)
      state = of(owner)
      attach(owner, nil)
      state
    end
  end
end
