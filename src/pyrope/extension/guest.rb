# Runs in the guest before the file's definitions.
module PyropeBridge
  # Nothing that is compiled can rescue, so any exception hands the call back to CRuby.
  class Withdrawal < Exception; end

  # Stands for an object of the host's that was not copied.
  class Opaque < BasicObject
    def method_missing(*) = ::Kernel.raise(Withdrawal)

    alias respond_to_missing? method_missing
    alias == method_missing
    alias != method_missing
    alias ! method_missing
    alias equal? method_missing
  end
end

# This text would hold an address, or depend on the host's version.
module Kernel
  def inspect = raise(PyropeBridge::Withdrawal)
  def to_s = raise(PyropeBridge::Withdrawal)
end

class Hash
  def inspect = raise(PyropeBridge::Withdrawal)
  def to_s = raise(PyropeBridge::Withdrawal)
end

def Warning.warn(*) = raise(PyropeBridge::Withdrawal)

PyropeBridge::MAIN = self
