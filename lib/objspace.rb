# autoload: Internal::Library_objspace

module Internal
  # What the `objspace` library tells of an object. The sizes are those of Pyrope's own heap.
  module HeapReport
    class << self
      # The core's own helper objects are looked through.
      def references(object)
        seen = {}.compare_by_identity
        pending = direct_references(object).reverse
        until pending.empty?
          other = pending.pop
          next if !Primitive.heap?(other) || Primitive.same?(other, object) || seen.key?(other)

          seen[other] = !Primitive.hidden_object?(other)
          pending.concat(direct_references(other).reverse) unless seen[other]
        end
        seen.select { |_, is_visible| is_visible }.keys
      end

      def dump(object)
        return object.nil? ? "null" : %({"type":"SYMBOL", "value":#{quote(object.name)}}) if object.nil? || Primitive.symbol?(object)
        return Primitive.float?(object) ? format("%#g", object) : object.to_s unless Primitive.heap?(object)

        addresses = references(object).map { |other| address(other) }
        fields = {
          address: address(object), type: quote(LiveObjects.type_of(object).name.delete_prefix("T_")),
          class: address(Primitive.class_of(object)), frozen: Primitive.frozen?(object), **details(object),
          references: !addresses.empty? && "[#{addresses.join(", ")}]", memsize: Primitive.object_memory_size(object)
        }
        "{#{fields.filter_map { |name, value| %("#{name}":#{value}) if value }.join(", ")}}\n"
      end

      private

      def direct_references(object)
        variables = Primitive.ivar_names(object).map { |name| Primitive.ivar_get(object, name) }
        variables + (Primitive.module?(object) ? module_contents(object) : contents(object))
      end

      def contents(object) = Primitive.array?(object) || Primitive.hash?(object) || Primitive.proc?(object) ? Shareable.contents(object) : []
      def module_contents(mod) = [Primitive.module_superclass(mod), *Primitive.module_chain(mod), *Primitive.module_constants(mod).values]

      def details(object)
        if Primitive.string?(object)
          value = quote(object) if object.ascii_only?
          { chilled: Primitive.string_is_chilled(object), bytesize: object.bytesize, value:, encoding: quote(object.encoding.name) }
        elsif Primitive.array?(object) then { length: object.size }
        elsif Primitive.hash?(object) then { size: object.size }
        elsif Primitive.module?(object) then { name: (name = Primitive.module_name(object)) && quote(name) }
        else { ivars: Primitive.visible_ivar_names(object).size }
        end
      end

      def address(object) = format('"0x%x"', Primitive.identity_of(object))
      def quote(text) = %("#{text.gsub(/["\\\x00-\x1f\x7f]/) { |char| char < " " || char > "~" ? format("\\u%04x", char.ord) : "\\#{char}" }}")
    end
  end
end

module ObjectSpace
  module_function

  def memsize_of(object) = Primitive.object_memory_size(object)
  def memsize_of_all(type = BasicObject) = LiveObjects.of(type).sum { |object| Primitive.object_memory_size(object) }

  def count_objects_size(sizes = {})
    raise TypeError, "non-hash given" unless Primitive.hash?(sizes)

    found = Hash.new(0)
    Lists.each(Primitive.heap_objects) { |object| found[LiveObjects.type_of(object)] += Primitive.object_memory_size(object) }
    sizes.transform_values! { 0 }.update(found, { TOTAL: found.values.sum })
  end

  def reachable_objects_from(object)
    [Primitive.class_of(object)] + HeapReport.references(object) if Primitive.heap?(object)
  end

  def self._dump(object, output)
    output << HeapReport.dump(object)
    Primitive.string?(output) ? output : output.flush
  end

  %i[
    _dump_all _dump_shapes allocation_class_path allocation_generation allocation_method_id allocation_sourcefile
    allocation_sourceline count_imemo_objects count_symbols count_tdata_objects internal_class_of internal_super_of
    reachable_objects_from_root trace_object_allocations trace_object_allocations_clear trace_object_allocations_start
    trace_object_allocations_stop
  ].each do |name|
    define_singleton_method(name) do |*|
      raise NotImplementedError, "ObjectSpace.#{name.name.delete_prefix("_")} is not supported"
    end
  end
end
