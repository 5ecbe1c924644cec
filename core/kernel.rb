module Kernel
end

module Comparable
end

module Enumerable
end

Mixins.include(Object, Kernel)
