# autoload: Marshal
module Internal
  class MarshalWriter
    # A place in a list of values, or with a `holder`, in the names of its variables. A `kind` says that the holder is
    # a container, whose list of fields has yet to be started.
    class Cursor
      attr_reader :items, :index, :limit, :outer, :holder, :kind

      def initialize(items, limit, outer, holder = nil, kind = nil)
        @items = items
        @length = Primitive.array_length(items)
        @index = -1
        @limit = limit
        @outer = outer
        @holder = holder
        @kind = kind
      end

      def next_item
        raise "array modified during dump" if Primitive.array_length(@items) != @length

        (@index += 1) < @length ? Primitive.array_get(@items, @index) : undefined
      end
    end
  end
end
