/* Identity, freezing and copying, for any object. */
#include "object/extras.h"
#include "object/plain_methods.h"
#include "pyrope.h"

/* Ids of heap objects are multiples of 8, and those of immediate values come from their bits. */
PRIMITIVE(writes) Word object_id(VALUE object) {
  static long last_id;
  if (!is_heap(object)) return object;
  if (ivar_get(object, SYMBOL("@%id")) == UNDEFINED) ivar_set(object, SYMBOL("@%id"), box_fixnum(last_id += 8));
  return unbox_fixnum(ivar_get(object, SYMBOL("@%id")));
}

bool ivars_copy(VALUE copy, VALUE original) {
  const Module *klass = dispatch_class(original);
  bool has_slots = has_type(original, TYPE_OBJECT);
  if (!extras_find(original) && (!has_slots || klass->slots == dispatch_class(copy)->slots)) {
    if (!has_slots) return false;
    memcpy(((Object *)copy)->slots, ((Object *)original)->slots, klass->capacity * sizeof(VALUE));
    header_of(copy)->detail = header_of(original)->detail;
    write_barrier_all((void *)copy);
    return false;
  }
  const Array *names = ivar_names(original);
  for (long index = 0; index < names->length; index++) {
    Symbol name = array_get(names, index);
    if (name != SYMBOL("@%id")) ivar_set(copy, name, ivar_get(original, name));
  }
  return ivar_get(original, SYMBOL("@%id")) != UNDEFINED;
}

/* Without the core's hidden ones. */
PRIMITIVE(allocates, result.elements = Symbol) Array *visible_ivar_names(VALUE object) {
  Array *names = ivar_names(object);
  long kept = 0;
  for (long index = 0; index < names->length; index++) {
    if (!is_hidden_name(array_get(names, index))) array_set(names, kept++, array_get(names, index));
  }
  array_truncate(names, kept);
  return names;
}

bool lacks_method(VALUE value, Symbol name) { return !method_lookup_for(value, name) && has_plain(value, PLAIN_HOOKS); }

VALUE method_availability(VALUE value, Symbol name, bool includes_private) {
  const Method *method = method_lookup_for(value, name);
  if (method && (includes_private || method->visibility == VISIBILITY_PUBLIC)) return TRUE_VALUE;
  return has_plain(value, PLAIN_RESPOND_TO_MISSING) ? FALSE_VALUE : NIL;
}
