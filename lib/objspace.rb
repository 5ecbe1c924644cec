# autoload: Internal::Library_objspace

# Only the sizes of objects. The rest of this library describes CRuby's own heap.
module ObjectSpace
  def memsize_of(object) = Primitive.object_memory_size(object)
  def memsize_of_all(type = BasicObject) = LiveObjects.of(type).sum { |object| Primitive.object_memory_size(object) }
  module_function :memsize_of, :memsize_of_all

  %i[
    _dump _dump_all _dump_shapes allocation_class_path allocation_generation allocation_method_id allocation_sourcefile
    allocation_sourceline count_imemo_objects count_objects_size count_symbols count_tdata_objects internal_class_of
    internal_super_of reachable_objects_from reachable_objects_from_root trace_object_allocations
    trace_object_allocations_clear trace_object_allocations_start trace_object_allocations_stop
  ].each do |name|
    define_singleton_method(name) { |*| raise NotImplementedError, "ObjectSpace.#{name} is not supported" }
  end
end
