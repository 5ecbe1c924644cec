# autoload: Gem

# Registering this at every start would cost time, so it is done when `Gem` is first named.
Primitive.constant_remove(Object, :Gem)
Autoload.register(Object, :Gem, "rubygems") if !Embedded.any? || Embedded.source?(Embedded::RUBYGEMS)
