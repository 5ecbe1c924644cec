/* The slow paths of instance variables, and their order of assignment. */
#include "object/extras.h"
#include "pyrope.h"

#define SHAPE_LIMIT UINT16_MAX

/* Each irregular shape, from FIRST_IRREGULAR_SHAPE, is an earlier shape and one more slot. */
static Hash *shapes_by_step;
static Array *steps;

static VALUE step_of(long shape, long slot) { return box_fixnum(shape << 16 | slot); }

/* -1 once the shapes have run out. */
static long shape_after(long shape, long slot) {
  if (shape == slot) return shape + 1;
  if (!steps) {
    heap_add_root(&steps);
    heap_add_root(&shapes_by_step);
    steps = array_new(0);
    shapes_by_step = table_new();
  }
  VALUE known = table_get(shapes_by_step, step_of(shape, slot));
  if (known != UNDEFINED) return unbox_fixnum(known);
  long next = FIRST_IRREGULAR_SHAPE + steps->length;
  if (next > SHAPE_LIMIT) return -1;
  array_push(steps, step_of(shape, slot));
  table_set(shapes_by_step, step_of(shape, slot), box_fixnum(next));
  return next;
}

static Symbol slot_name(const Object *object, long slot) {
  return dispatch_class((VALUE)object)->slots->entries[slot].key;
}

/* Once an object has extras, they record the order: a slot's name stands among them with `undefined` for its value. */
void object_note_assignment(Object *object, long slot) {
  long shape = object->header.flags & FLAG_EXTRAS ? -1 : shape_after(object->header.detail, slot);
  if (shape >= 0) object->header.detail = shape;
  else table_set(extras_ensure((VALUE)object), slot_name(object, slot), UNDEFINED);
}

static void add_names_of_shape(const Object *object, long shape, Array *names) {
  if (shape < FIRST_IRREGULAR_SHAPE) {
    for (long slot = 0; slot < shape; slot++) array_push(names, slot_name(object, slot));
    return;
  }
  long step = unbox_fixnum(array_get(steps, shape - FIRST_IRREGULAR_SHAPE));
  add_names_of_shape(object, step >> 16, names);
  array_push(names, slot_name(object, step & 0xffff));
}

Array *ivar_names(VALUE object) {
  Array *names = array_new(0);
  if (has_type(object, TYPE_OBJECT)) add_names_of_shape((Object *)object, header_of(object)->detail, names);
  const Hash *extras = extras_find(object);
  if (extras) HASH_EACH(extras, entry) array_push(names, entry->key);
  return names;
}

/* -1 if it has none. */
static long slot_of(VALUE object, Symbol name) {
  VALUE slot = has_type(object, TYPE_OBJECT) ? table_get(dispatch_class(object)->slots, name) : UNDEFINED;
  return slot == UNDEFINED ? -1 : unbox_fixnum(slot);
}

static long slot_for_writing(VALUE object, Symbol name) {
  long slot = slot_of(object, name);
  Module *klass = dispatch_class(object);
  if (slot >= 0 || klass->id != CLASS_Main || klass->slots->size == klass->capacity) return slot;
  table_set(klass->slots, name, box_fixnum(klass->slots->size));
  return klass->slots->size - 1;
}

VALUE ivar_get(VALUE object, Symbol name) {
  long slot = slot_of(object, name);
  if (slot >= 0) return slot_content((Object *)object, slot);
  const Hash *extras = extras_find(object);
  return extras ? table_get(extras, name) : UNDEFINED;
}

void ivar_set(VALUE object, Symbol name, VALUE value) {
  long slot = slot_for_writing(object, name);
  if (slot >= 0) slot_set((Object *)object, slot, value);
  else table_set(extras_ensure(object), name, value);
}

/* What is left is assigned again in its order, which gives the object its new shape. */
void ivar_remove(VALUE object, Symbol name) {
  Array *names = ivar_names(object), *values = array_new(names->length);
  for (long index = 0; index < names->length; index++) array_push(values, ivar_get(object, array_get(names, index)));
  if (extras_find(object)) hash_clear(extras_find(object));
  if (has_type(object, TYPE_OBJECT)) {
    header_of(object)->detail = 0;
    for (long slot = 0; slot < dispatch_class(object)->capacity; slot++) slot_store((Object *)object, slot, UNDEFINED);
  }
  for (long index = 0; index < names->length; index++) {
    if (array_get(names, index) != name) ivar_set(object, array_get(names, index), array_get(values, index));
  }
}

/* A raw slot is kept under a key that only the slow paths match. */
#define RAW_KEY (1UL << 63)

static void fill_cache(SlotCache *cache, VALUE object, long slot) {
  dispatch_class(object)->is_searched = true;
  *cache = (SlotCache){dispatch_key(object) + (is_raw_slot((Object *)object, slot) ? RAW_KEY : 0), slot};
}

VALUE ivar_get_slowly(VALUE object, Symbol name, SlotCache *cache) {
  if (cache->key == dispatch_key(object) + RAW_KEY) return slot_get((Object *)object, cache->slot);
  long slot = slot_of(object, name);
  if (slot >= 0) fill_cache(cache, object, slot);
  VALUE value = slot >= 0 ? slot_content((Object *)object, slot) : ivar_get(object, name);
  return value == UNDEFINED ? NIL : value;
}

VALUE ivar_set_slowly(Frame *frame, VALUE object, Symbol name, VALUE value, SlotCache *cache) {
  if (check_frozen(frame, object) == UNWIND) return UNWIND;
  long slot = cache->key == dispatch_key(object) + RAW_KEY ? cache->slot : slot_for_writing(object, name);
  if (slot < 0) {
    ivar_set(object, name, value);
    return value;
  }
  fill_cache(cache, object, slot);
  slot_set((Object *)object, slot, value);
  return value;
}
