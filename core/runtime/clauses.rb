module Internal
  # The tests of `rescue` and `when` clauses, and of flip-flops.
  module Runtime
    def self.standard_error?(error) = rescues?(StandardError, error)

    def self.rescues?(matcher, error)
      raise TypeError, "class or module required for rescue clause" unless Primitive.module?(matcher)

      matcher.__send__(:===, error)
    end
    Primitive.shortcut_install(Primitive.dispatch_class(self), :rescues?)

    def self.any_rescues?(matchers, error) = any_splatted?(matchers) { |matcher| rescues?(matcher, error) }
    def self.any_case_equal?(patterns, subject) = any_splatted?(patterns) { |pattern| pattern.__send__(:===, subject) }
    def self.any_true?(conditions) = any_splatted?(conditions) { |condition| condition }

    def self.any_splatted?(value)
      list = splat(value)
      index = 0
      index += 1 until index >= Primitive.array_length(list) || yield(Primitive.array_get(list, index))
      index < Primitive.array_length(list)
    end

    def self.flip_flop_on?(states, site) = states && states[site]

    def self.switch_flip_flop(states, site, is_on)
      states ||= {}.compare_by_identity
      states[site] = is_on
      states
    end

    # An `ensure` clause sees the exception that is passing through in `$!`, but not a `break` or a `throw`.
    def self.enter_ensure(thrown)
      Primitive.set_error_info(thrown) if Primitive.kind_of?(thrown, Exception)
    end
  end
end
