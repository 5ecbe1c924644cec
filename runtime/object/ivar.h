/* Instance variables.
 *
 * A class's layout is fixed when its first instance is made, from the variables that its methods assign. So knowing an
 * object's class is enough to find a slot. An unassigned slot holds `undefined`.
 *
 * The header's detail is the object's shape: the order in which its slots were assigned. Shape n, below
 * FIRST_IRREGULAR_SHAPE, means the first n slots in turn.
 *
 * Variables with no slot, and those of strings, arrays and the like, are in a Hash beside the object: its extras.
 */
#pragma once

#include "object/raw_slots.h"

#define FIRST_IRREGULAR_SHAPE 1024

/* Fixes the layout, if that has not happened. */
void class_lay_out(Module *klass);

static ALWAYS_INLINE Object *object_new(uint32_t class_id, long capacity) {
  Object *object = allocate_object(TYPE_OBJECT, class_id, sizeof *object + capacity * sizeof(VALUE));
  for (long slot = 0; slot < capacity; slot++) object->slots[slot] = UNDEFINED;
  return object;
}

static ALWAYS_INLINE Object *instance_new(const Module *klass) {
  Object *object = object_new(klass->id, klass->capacity);
  for (uint64_t raw = klass->raw_slots; UNLIKELY(raw); raw &= raw - 1) object->slots[__builtin_ctzl(raw)] = RAW_UNDEFINED;
  return object;
}

/* The slot that `slot_read` and `slot_write` can reach it in, or -1. */
long ivar_plain_slot(VALUE object, Symbol name);

VALUE ivar_get_slowly(VALUE object, Symbol name, SlotCache *cache);
VALUE ivar_set_slowly(Frame *frame, VALUE object, Symbol name, VALUE value, SlotCache *cache);
void object_note_assignment(Object *object, long slot);

/* These two serve any slot. The first gives `undefined` for an unassigned one, and the second leaves the shape alone. */
static inline VALUE slot_content(const Object *object, long slot) {
  return is_raw_slot(object, slot) ? raw_slot_content(object, slot) : object->slots[slot];
}

static inline void slot_store(Object *object, long slot, VALUE value) {
  if (is_raw_slot(object, slot)) raw_slot_store(object, slot, value);
  else store_reference(object, &object->slots[slot], value);
}

/* This and `slot_write` are for a slot that is known not to be raw, as one in a SlotCache is. */
static ALWAYS_INLINE VALUE slot_read(const Object *object, long slot) {
  VALUE value = object->slots[slot];
  return UNLIKELY(value == UNDEFINED) ? NIL : value;
}

/* Call this before writing a slot that is unassigned. */
static ALWAYS_INLINE void slot_prepare(Object *object, long slot) {
  if (LIKELY(object->header.detail == slot && !(object->header.flags & FLAG_EXTRAS))) object->header.detail++;
  else object_note_assignment(object, slot);
}

static ALWAYS_INLINE void slot_write(Object *object, long slot, VALUE value) {
  if (object->slots[slot] == UNDEFINED) slot_prepare(object, slot);
  store_reference(object, &object->slots[slot], value);
}

static ALWAYS_INLINE VALUE ivar_get_cached(VALUE object, Symbol name, SlotCache *cache) {
  if (LIKELY(cache->key == dispatch_key(object))) return slot_read((Object *)object, cache->slot);
  return ivar_get_slowly(object, name, cache);
}

static ALWAYS_INLINE bool ivar_can_write(VALUE object, const SlotCache *cache) {
  return LIKELY(cache->key == dispatch_key(object) && !(header_of(object)->flags & FLAG_FROZEN));
}

static ALWAYS_INLINE VALUE ivar_set_cached(Frame *frame, VALUE object, Symbol name, VALUE value, SlotCache *cache) {
  if (!ivar_can_write(object, cache)) return ivar_set_slowly(frame, object, name, value, cache);
  slot_write((Object *)object, cache->slot, value);
  return value;
}

/* The extras of an object with FLAG_EXTRAS. */
Hash *extras_of(VALUE object);

/* `undefined` if it is not set. */
PRIMITIVE(reads) VALUE ivar_get(VALUE object, Symbol name);
/* Works on a frozen object too, but not on an immediate value. */
PRIMITIVE(writes) void ivar_set(VALUE object, Symbol name, VALUE value);
PRIMITIVE(writes) void ivar_remove(VALUE object, Symbol name);
/* In order of assignment, the hidden ones included. */
PRIMITIVE(allocates, result.elements = Symbol) Array *ivar_names(VALUE object);

/* Puts a variable in the next fixed slot, after those that the superclasses declared. For Struct and its like. */
PRIMITIVE(writes) void class_declare_slot(Module *klass, Symbol name);
PRIMITIVE(reads, result = object.slots)
static inline VALUE slot_get(Object *object, long slot) {
  VALUE content = slot_content(object, slot);
  return UNLIKELY(content == UNDEFINED) ? NIL : content;
}

PRIMITIVE(writes, object.slots = value) static inline void slot_set(Object *object, long slot, VALUE value) {
  if (object->slots[slot] == (is_raw_slot(object, slot) ? RAW_UNDEFINED : UNDEFINED)) slot_prepare(object, slot);
  slot_store(object, slot, value);
}

/* Gives a new object the instance variables of another, the hidden ones too. True if that has an id. */
PRIMITIVE(writes) bool ivars_copy(VALUE copy, VALUE original);
