/* Changing an Array at its ends and in its middle. As in array.h, ranges must be in bounds, and nothing here checks
 * for a frozen array. */
#pragma once

#include "collection/array.h"

PRIMITIVE(reads) static inline bool array_can_hold(long capacity) {
  return capacity <= ARRAY_MAX_LENGTH && heap_can_allocate(capacity * sizeof(VALUE));
}

/* As `array_slice`, but in constant time where the part is long and most of the array. */
PRIMITIVE(allocates, result.elements = array.elements) Array *array_share(Array *array, long start, long count);

PRIMITIVE(writes, result = array.elements, result = missing) static inline VALUE array_pop(Array *array) {
  return LIKELY(array->length) ? array->items[--array->length] : NIL;
}

PRIMITIVE(writes, result = array.elements, result = missing) static inline VALUE array_shift(Array *array) {
  if (UNLIKELY(!array->length)) return NIL;
  array->length--;
  array->capacity -= array->capacity > 0;
  return *array->items++;
}

/* In constant time, amortized. */
PRIMITIVE(writes, array.elements = value) void array_unshift(Array *array, VALUE value);

/* Also lets go of a large buffer. */
PRIMITIVE(writes) void array_clear(Array *array);

/* Copies items to an earlier place. Unlike the others, it leaves out those beyond the end, and returns how many it
 * moved. */
PRIMITIVE(writes) long array_move(Array *array, long target, long start, long count);

PRIMITIVE(writes) void array_remove(Array *array, long start, long count);
/* In constant time where the source is long, and the array has no room of its own for the items. */
PRIMITIVE(writes, array.elements = source.elements) void array_replace(Array *array, Array *source);

/* Replaces `count` items by all of the source's. */
PRIMITIVE(writes, array.elements = source.elements)
void array_splice(Array *array, long start, long count, Array *source);

/* `array[start, count] = source`, only where that changes no length and cannot raise. */
PRIMITIVE(writes, array.elements = source.elements)
bool array_try_overwrite_with(Array *array, long start, long count, Array *source);

/* `stop` may lie beyond the end. */
PRIMITIVE(writes, array.elements = value) void array_fill(Array *array, long start, long stop, VALUE value);

PRIMITIVE(writes) void array_reverse_from(Array *array, long start);
PRIMITIVE(writes) static inline void array_reverse(Array *array) { array_reverse_from(array, 0); }

/* Moves the item at this index, which may be any number, to the front. */
PRIMITIVE(writes) void array_rotate(Array *array, long index);
