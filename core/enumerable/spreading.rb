# autoload: Internal::Spreading
module Internal
  # Stands in for an Enumerable whose method was given a block that can count its arguments. Where `each` yields no
  # value, the block gets none. Where it yields several, a lambda takes them as a plain block would.
  class Spreading
    include Enumerable

    def self.call(source, name, function, *arguments)
      items = new(source, function)
      result = items.__send__(name, *arguments) { |item| items.apply(item) }
      Primitive.same?(result, items) ? source : result
    end

    # Calls the lambda with an item that is an Array of values, or with one value.
    def self.apply(function, item)
      kinds = function.parameters.map { |kind, _name| kind }
      fewest = kinds.count(:req)
      most = fewest + kinds.count(:opt)
      has_rest = kinds.include?(:rest)
      return function.call(item) if has_rest ? most == 0 : most == 1

      values = Convert.try_ary(item)&.__copy || [item]
      values = values.first(most) unless has_rest
      values << nil while values.size < fewest
      function.call(*values)
    end

    def initialize(source, function)
      @source = source
      @function = function
      @count = 1
    end

    def each(*arguments)
      @source.__send__(:each, *arguments) do |*values|
        @count = values.size
        yield Items.pack(values)
      end
    end

    def apply(item)
      return @function.call if @count == 0

      @count == 1 || !Primitive.lambda?(@function) ? @function.call(item) : Spreading.apply(@function, item)
    end
  end
end
