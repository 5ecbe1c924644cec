#include "collection/array.h"

#include "heap/extend.h"

static size_t rounded_capacity(size_t capacity) {
  capacity = heap_rounded_size(capacity * sizeof(VALUE)) / sizeof(VALUE);
  return capacity < ARRAY_MAX_LENGTH ? capacity : ARRAY_MAX_LENGTH;
}

Array *array_with_buffer(long capacity) {
  capacity = rounded_capacity(capacity);
  VALUE *items = allocate_values(capacity);
  Array *array = allocate_object(TYPE_ARRAY, CLASS_Array, sizeof *array);
  array->items = items;
  array->length = 0;
  array->capacity = capacity;
  return array;
}

void array_reserve(Array *array, long capacity) {
  if (capacity <= array->capacity) return;
  long grown = capacity <= array->length ? array->length : array->length < 4 ? 8 : 2L * array->length;
  size_t needed = capacity * sizeof(VALUE), extended;
  capacity = rounded_capacity(capacity > grown ? capacity : grown);
  if (array->capacity && (extended = heap_extend(array->items, needed, capacity * sizeof(VALUE)))) {
    array->capacity = extended / sizeof(VALUE);
    return;
  }
  VALUE *items = allocate_values(capacity);
  memcpy(items, array->items, array->length * sizeof(VALUE));
  array_adopt_buffer(array, items, capacity);
}

void array_resize(Array *array, long length) {
  array_reserve(array, length);
  for (long index = array->length; index < length; index++) array->items[index] = NIL;
  array->length = length;
}

bool array_store_outside(Array *array, Word index, VALUE value) {
  if (is_frozen((VALUE)array)) return false;
  if (index < 0 && (index += array->length) < 0) return false;
  if (index >= ARRAY_MAX_LENGTH || (index > array->capacity && !heap_can_allocate(index * sizeof(VALUE)))) return false;
  if (index >= array->length) array_resize(array, index + 1);
  array_set(array, index, value);
  return true;
}

Array *array_slice(Array *array, long start, long count) { return array_from(array->items + start, count); }

void array_append(Array *array, Array *source, long start, long count) {
  array_reserve(array, array->length + count);
  VALUE *end = array->items + array->length;
  memcpy(end, source->items + start, count * sizeof(VALUE));
  array->length += count;
  for (long index = 0; index < count && (array->header.flags & FLAG_BARRIER); index++) write_barrier(array, end[index]);
}
