module Internal
  # Global variables with hooks. The core changes one behind its hooks with `Primitive.global_store`.
  module Globals
    # The block checks each assignment, and returns what to store.
    def self.define(name, initial, &check)
      Primitive.global_store(name, initial)
      setter = ->(value, used_name) { Primitive.global_store(name, check.call(value, used_name)) }
      Primitive.global_hook(name, nil, setter)
    end

    def self.read_only(name, value = nil, &getter)
      Primitive.global_store(name, value)
      Primitive.global_hook(name, getter, REFUSE)
    end

    def self.virtual(name, getter, setter)
      Primitive.global_store(name, nil)
      Primitive.global_hook(name, getter, setter)
    end

    REFUSE = ->(_value, name) { raise NameError.new("#{name} is a read-only variable", name) }
  end
end

Globals.define(:$VERBOSE, false) { |value| value ? true : value }
Primitive.global_alias(:$-v, :$VERBOSE)
Primitive.global_alias(:$-w, :$VERBOSE)
Globals.read_only(:$-W) { $VERBOSE ? 2 : ($VERBOSE.nil? ? 0 : 1) }

$DEBUG = false
Primitive.global_alias(:$-d, :$DEBUG)

Globals.virtual(
  :$=,
  -> { Warnings.deprecated("variable $= is no longer effective") || false },
  ->(_value, _name) { Warnings.deprecated("variable $= is no longer effective; ignored") }
)

Globals.read_only(:$!) { Primitive.error_info }
Globals.virtual(
  :$@,
  -> { Backtrace.check(Primitive.error_info&.backtrace) },
  ->(backtrace, _name) { (Primitive.error_info || raise(ArgumentError, "$! not set")).set_backtrace(backtrace) }
)
