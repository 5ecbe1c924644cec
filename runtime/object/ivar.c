/* The slow paths of instance variables, and their order of assignment. */
#include "object/caches.h"
#include "object/extras.h"
#include "pyrope.h"

#define SHAPE_LIMIT UINT16_MAX

/* Each irregular shape, from FIRST_IRREGULAR_SHAPE, is an earlier shape and one more slot. */
static Hash *shapes_by_step;
static Array *steps;

static VALUE step_of(long shape, long slot) { return box_fixnum(shape << 16 | slot); }

/* -1 once the shapes have run out. */
static long find_shape_after(long shape, long slot) {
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

typedef struct RecentStep {
  uint32_t step; /* never 0, which is a regular one */
  uint32_t shape;
} RecentStep;

static inline RecentStep *recent_step(uint32_t shape, uint32_t slot) {
  static RecentStep recent[512];
  return &recent[(shape * 37 + slot) % 512];
}

static Symbol slot_name(const Object *object, long slot) {
  return dispatch_class((VALUE)object)->slots->entries[slot].key;
}

/* Once an object has extras, they record the order: a slot's name stands among them with `undefined` for its value. */
static __attribute__((noinline)) void note_new_step(Object *object, long slot) {
  long shape = object->header.detail, next = object->header.flags & FLAG_EXTRAS ? -1 : find_shape_after(shape, slot);
  if (next < 0) return table_set(extras_ensure((VALUE)object), slot_name(object, slot), UNDEFINED);
  *recent_step(shape, slot) = (RecentStep){shape << 16 | slot, object->header.detail = next};
}

void object_note_assignment(Object *object, long slot) {
  uint32_t shape = object->header.detail;
  const RecentStep *known = recent_step(shape, slot);
  if (UNLIKELY(object->header.flags & FLAG_EXTRAS) || (shape != slot && UNLIKELY(known->step != (shape << 16 | slot)))) note_new_step(object, slot);
  else object->header.detail = shape == slot ? shape + 1 : known->shape;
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

#define FOUND_SLOT_COUNT 2048

/* Behind the sites that see several classes. */
static struct {
  uint64_t key;
  uint32_t name;
  int32_t slot;
} found_slots[FOUND_SLOT_COUNT];

/* -1 if it has none. */
static ALWAYS_INLINE long slot_of(VALUE object, Symbol name) {
  if (!has_type(object, TYPE_OBJECT)) return -1;
  uint32_t class_id = header_of(object)->class_id;
  __auto_type found = &found_slots[cache_index(class_id, name, FOUND_SLOT_COUNT)];
  if (LIKELY(found->key == dispatch_keys[class_id] && found->name == name >> 8)) return found->slot;
  VALUE slot = table_get(class_table[class_id]->slots, name);
  /* Only `main` gains slots. A collected Symbol had none, and nor has the next to take its number. */
  if (slot == UNDEFINED && class_id == CLASS_Main) return -1;
  *found = (typeof(*found)){dispatch_keys[class_id], name >> 8, slot == UNDEFINED ? -1 : unbox_fixnum(slot)};
  return found->slot;
}

long ivar_plain_slot(VALUE object, Symbol name) {
  long slot = slot_of(object, name);
  return slot >= 0 && is_raw_slot((Object *)object, slot) ? -1 : slot;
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

static bool is_class_variable(VALUE object, Symbol name) {
  return is_module(object) && symbol_entry(name)->length > 2 && symbol_entry(name)->bytes[1] == '@';
}

void ivar_set(VALUE object, Symbol name, VALUE value) {
  if (is_class_variable(object, name) && ivar_get(object, name) == UNDEFINED) caches_forget_module((Module *)object);
  long slot = slot_for_writing(object, name);
  if (slot >= 0) slot_set((Object *)object, slot, value);
  else table_set(extras_ensure(object), name, value);
}

/* What is left is assigned again in its order, which gives the object its new shape. */
void ivar_remove(VALUE object, Symbol name) {
  if (is_class_variable(object, name)) caches_forget_module((Module *)object);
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

/* A raw slot is never cached at a site. For a variable among the extras, `slot` is where it was last found in them. */
static ALWAYS_INLINE void fill_cache(SlotCache *cache, VALUE object, long slot) {
  if (!is_raw_slot((Object *)object, slot)) *cache = (SlotCache){dispatch_key(object), slot};
}

static inline bool is_at_cached_position(const Hash *extras, Symbol name, const SlotCache *cache) {
  return cache->slot < extras->end && extras->entries[cache->slot].key == name;
}

static VALUE extra_get(const Hash *extras, Symbol name, SlotCache *cache) {
  enum { MOST_SCANNED = 64 };
  if (is_at_cached_position(extras, name, cache)) return extras->entries[cache->slot].value;
  VALUE value = table_get(extras, name);
  for (long position = extras->first; value != UNDEFINED && extras->end <= MOST_SCANNED; position++) {
    if (extras->entries[position].key == name) return *cache = (SlotCache){0, position}, value;
  }
  return value;
}

static __attribute__((noinline)) VALUE find_ivar(VALUE object, Symbol name, SlotCache *cache) {
  long slot = slot_of(object, name);
  if (slot >= 0) return fill_cache(cache, object, slot), slot_get((Object *)object, slot);
  const Hash *extras = extras_find(object);
  VALUE value = extras ? extra_get(extras, name, cache) : NIL;
  return value == UNDEFINED ? NIL : value;
}

/* The name of a slot may be among the extras too, with `undefined`. */
VALUE ivar_get_slowly(VALUE object, Symbol name, SlotCache *cache) {
  const Hash *extras = extras_find(object);
  VALUE value = extras && is_at_cached_position(extras, name, cache) ? extras->entries[cache->slot].value : UNDEFINED;
  return value != UNDEFINED ? value : find_ivar(object, name, cache);
}

VALUE ivar_set_slowly(Frame *frame, VALUE object, Symbol name, VALUE value, SlotCache *cache) {
  if (check_frozen(frame, object) == UNWIND) return UNWIND;
  long slot = slot_for_writing(object, name);
  if (slot < 0) {
    table_set(extras_ensure(object), name, value);
    return value;
  }
  fill_cache(cache, object, slot);
  slot_set((Object *)object, slot, value);
  return value;
}
