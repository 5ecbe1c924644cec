# autoload: Marshal
module Internal
  # What the reader knows of a value that it has not finished.
  class MarshalReader
    # What the prefixes before a value say of it: whether variables follow, its class, and the modules that extend it.
    # `tag` is the one that came after them.
    class Prefixes
      attr_accessor :field_lists, :klass, :is_by_identity, :modules, :tag

      def initialize = @field_lists = 0
    end

    # An object whose parts are being read. `parts` is the tag whose form they have: after its own come its fields.
    class Container
      attr_reader :tag, :prefixes, :index, :count, :outer, :parts, :has_names
      attr_accessor :object, :position, :key

      def initialize(object, tag, prefixes, index, count, outer)
        @object = object
        @tag = @parts = tag
        @has_names = tag == :o || tag == :S
        @prefixes = prefixes
        @index = index
        @count = count
        @outer = outer
        @position = 0
      end

      def start_fields(count)
        @parts = :o
        @has_names = true
        @position = 0
        @count = count
      end
    end
  end
end
