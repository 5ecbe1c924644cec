/* Arrays. A short one keeps its items inside itself. `items` may point into the middle of a buffer, after a shift.
 * A long slice or copy shares its source's buffer. Both then have FLAG_SHARED and no capacity, and are copied before a
 * write.
 *
 * Only the files named array* know how the items are stored. All other code reaches them in one of these ways:
 *
 *   one item      array_get, array_at, array_set, array_push
 *   reading many  array_view
 *   writing many  array_permutable to reorder them, array_extend to add values that are not references
 *
 * A view holds until the Array next changes, and so not across a call that may run Ruby code. */
#pragma once

#include "heap/heap.h"

#define ARRAY_MAX_LENGTH 0x7fffffffL
#define ARRAY_INLINE_LIMIT 13

/* In the header's detail. */
enum {
  ARRAY_ITEMS_ARE_OLD = 1, /* it is shared, and its items all came from an old Array: a young collection skips them */
  ARRAY_COPIED_UNIT = 2,   /* the bits from here up count how much of it slices have copied: see `array_share` */
};

/* The counts are 32 bits wide to save room, and so that the C compiler knows that storing an item leaves them alone. */
struct Array {
  Header header;
  VALUE *items;
  uint32_t length;
  uint32_t capacity;
  VALUE inline_items[];
};

Array *array_with_buffer(long capacity);

/* Gives it a buffer of its own, into which the items have been copied. */
static inline void array_adopt_buffer(Array *array, VALUE *items, long capacity) {
  array->items = items;
  array->capacity = capacity;
  array->header.flags &= ~FLAG_SHARED;
  array->header.detail = 0;
  write_barrier_all(array);
}

/* An empty Array. None of these primitives checks for a frozen array or for a length beyond ARRAY_MAX_LENGTH. */
PRIMITIVE(allocates, plain) static inline Array *array_new(long capacity) {
  if (capacity > ARRAY_INLINE_LIMIT) return array_with_buffer(capacity);
  Array *array = allocate_object(TYPE_ARRAY, CLASS_Array, sizeof *array + capacity * sizeof(VALUE));
  array->items = array->inline_items;
  array->length = 0;
  array->capacity = capacity;
  return array;
}

static ALWAYS_INLINE Array *array_from(const VALUE *items, long count) {
  Array *array = array_new(count ? count : 3);
  for (long index = 0; index < count; index++) array->items[index] = items[index];
  array->length = count;
  if (count > ARRAY_INLINE_LIMIT) write_barrier_all(array);
  return array;
}

/* Makes room for at least this many items, growing geometrically. */
PRIMITIVE(writes) void array_reserve(Array *array, long capacity);

PRIMITIVE(reads, speculatable, range = 0..2**31) static inline long array_length(Array *array) { return array->length; }
PRIMITIVE(reads, speculatable) static inline bool array_is_empty(Array *array) { return array->length == 0; }

/* The index must be in range. */
PRIMITIVE(reads, result = array.elements) static inline VALUE array_get(const Array *array, long index) {
  return array->items[index];
}

/* All the items, to be read. */
static inline const VALUE *array_view(const Array *array) { return array->items; }

/* The buffer that the collector must keep for the Array, or NULL. */
static inline const void *array_buffer(const Array *array) {
  return array->items != array->inline_items && (array->capacity || array->length) ? array->items : NULL;
}

/* `array[index]`, for any index. */
PRIMITIVE(reads, result = array.elements, result = missing, speculatable) static inline VALUE array_at(Array *array, Word index) {
  if (LIKELY((unsigned long)index < array->length)) return array->items[index];
  return index < 0 && index + array->length >= 0 ? array->items[index + array->length] : NIL;
}

/* Call this before changing items in place. */
static inline void array_own(Array *array) {
  if (UNLIKELY(array->header.flags & FLAG_SHARED)) array_reserve(array, array->length);
}

/* All the items, to be put in another order. No other value may be stored. */
static inline VALUE *array_permutable(Array *array) {
  array_own(array);
  move_barrier(array);
  return array->items;
}

/* Adds `count` places at the end. The caller fills them with immediate values, before it allocates anything. */
static inline VALUE *array_extend(Array *array, long count) {
  if (array->length + count > array->capacity) array_reserve(array, array->length + count);
  array->length += count;
  return array->items + array->length - count;
}

/* The index must be in range. */
PRIMITIVE(writes, array.elements = value) static inline void array_set(Array *array, long index, VALUE value) {
  array_own(array);
  store_reference(array, &array->items[index], value);
}

PRIMITIVE(writes, array.elements = value) static inline void array_push(Array *array, VALUE value) {
  if (UNLIKELY(array->length >= array->capacity)) array_reserve(array, array->length + 1L);
  store_reference(array, &array->items[array->length++], value);
}

PRIMITIVE(writes) static inline void array_truncate(Array *array, long length) { array->length = length; }

/* Cuts it short, or pads it with nil. */
PRIMITIVE(writes, array.elements = missing) void array_resize(Array *array, long length);

bool array_store_outside(Array *array, Word index, VALUE value);

/* Stores a value that is no reference, if the item exists and may be written in place. */
static ALWAYS_INLINE bool array_overwrite(Array *array, Word index, VALUE immediate) {
  if (UNLIKELY(array->header.flags & (FLAG_FROZEN | FLAG_SHARED)) || UNLIKELY((unsigned long)index >= array->length)) return false;
  array->items[index] = immediate;
  return true;
}

/* `array[index] = value`, unless that would raise. */
PRIMITIVE(writes, partial, array.elements = value, result = value)
static inline bool array_try_store(Array *array, Word index, VALUE value, VALUE *result) {
  *result = value;
  if (UNLIKELY((array->header.flags & (FLAG_FROZEN | FLAG_SHARED)) || (unsigned long)index >= array->length))
    return array_store_outside(array, index, value);
  store_reference(array, &array->items[index], value);
  return true;
}

/* `array << value`, unless it is frozen. */
PRIMITIVE(writes, partial, array.elements = value, result = array)
static inline bool array_try_push(Array *array, VALUE value, Array **result) {
  *result = array;
  if (UNLIKELY(array->header.flags & FLAG_FROZEN)) return false;
  array_push(array, value);
  return true;
}

/* `array[index] = value`, only if that is a push and the Array is not frozen. */
PRIMITIVE(writes, array.elements = value) static inline bool array_push_at(Array *array, Word index, VALUE value) {
  if (UNLIKELY(array->length != index || (array->header.flags & FLAG_FROZEN))) return false;
  array_push(array, value);
  return true;
}

/* These ranges must be in bounds. */
PRIMITIVE(allocates, result.elements = array.elements, plain) Array *array_slice(Array *array, long start, long count);
PRIMITIVE(writes, array.elements = source.elements)
void array_append(Array *array, Array *source, long start, long count);
