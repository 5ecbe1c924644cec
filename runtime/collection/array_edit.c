#include "collection/array_edit.h"

#include "heap/pages.h"
#include "platform/processor.h"

/* Up to this length, moving the items is cheaper than making room before them. */
#define SHORT_LENGTH 16
#define KEPT_CAPACITY 256
#define SHARING_MINIMUM 256
#define COPIED_WHOLE 4096 /* an Array's length, in ARRAY_COPIED_UNITs */

static void copy_items(VALUE *to, const VALUE *from, long count) { memmove(to, from, count * sizeof(VALUE)); }

static void move_items(Array *array, long target, long start, long count) {
  if (count == 0) return;
  move_barrier(array);
  copy_items(array->items + target, array->items + start, count);
}

static void borrow_items(Array *array, Array *source, long start, long count) {
  array->items = source->items + start;
  array->length = count;
  array->header.detail = source->header.flags & FLAG_BARRIER ? ARRAY_ITEMS_ARE_OLD : source->header.detail & ARRAY_ITEMS_ARE_OLD;
  array->header.flags |= FLAG_SHARED;
  source->header.flags |= FLAG_SHARED;
  array->capacity = source->capacity = 0;
  write_barrier_all(array);
}

/* Sharing makes the source's next write copy all of it. So short slices are copied until they add up to as much. */
static bool is_worth_sharing(Array *array, long count) {
  if (count >= array->length / 2 || (array->header.flags & FLAG_SHARED)) return true;
  array->header.detail += (count * COPIED_WHOLE / array->length + 1) * ARRAY_COPIED_UNIT;
  return array->header.detail >= COPIED_WHOLE * ARRAY_COPIED_UNIT;
}

Array *array_share(Array *array, long start, long count) {
  if (count < SHARING_MINIMUM || !is_worth_sharing(array, count)) return array_slice(array, start, count);
  Array *part = array_new(0);
  borrow_items(part, array, start, count);
  return part;
}

/* The unused slots before the first item. */
static long headroom(const Array *array) {
  if (!array->capacity) return 0;
  Cell cell = cell_at((char *)array->items - heap_base);
  return array->items - (cell.page->contents == CONTENTS_OBJECTS ? array->inline_items : (VALUE *)cell_address(cell));
}

static COLD void move_to_end(Array *array) {
  array_reserve(array, array->length + 1L);
  move_items(array, array->capacity - array->length, 0, array->length);
  array->items += array->capacity - array->length;
  array->capacity = array->length;
}

static void make_headroom(Array *array) {
  long length = array->length, spare = array->capacity - length;
  long before = length < 4 ? 4 : length, after = 1 + (spare < length ? spare : length);
  if (before + length + after > ARRAY_MAX_LENGTH) before = after = 1;
  if (!heap_can_allocate((before + length + after) * sizeof(VALUE))) return move_to_end(array);
  VALUE *items = allocate_values(before + length + after) + before;
  copy_items(items, array->items, length);
  array_adopt_buffer(array, items, length + after);
}

void array_unshift(Array *array, VALUE value) {
  array_own(array);
  if (array->length < SHORT_LENGTH && array->length < array->capacity) {
    move_items(array, 1, 0, array->length);
  } else {
    if (!headroom(array)) make_headroom(array);
    array->items--;
    array->capacity++;
  }
  array->length++;
  array_set(array, 0, value);
}

void array_clear(Array *array) {
  array->length = 0;
  if (array->capacity <= KEPT_CAPACITY) return;
  array->items = array->inline_items;
  array->capacity = 0;
}

long array_move(Array *array, long target, long start, long count) {
  if (count > array->length - start) count = array->length - start;
  if (count <= 0) return 0;
  array_own(array);
  move_items(array, target, start, count);
  return count;
}

void array_remove(Array *array, long start, long count) {
  long following = array->length - start - count;
  if (following > 0 && (start > 0 || array->length <= SHORT_LENGTH)) array_own(array);
  if (start < following && array->length > SHORT_LENGTH) {
    move_items(array, count, 0, start);
    array->items += count;
    if (array->capacity) array->capacity -= count;
  } else {
    move_items(array, start, start + count, following);
  }
  array->length -= count;
}

void array_replace(Array *array, Array *source) {
  if (array == source) return;
  if (source->length >= SHARING_MINIMUM && source->length > array->capacity)
    return borrow_items(array, source, 0, source->length);
  array->length = 0;
  array_append(array, source, 0, source->length);
}

static inline void overwrite(Array *array, long start, const Array *source) {
  long count = source->length;
  if (count > 0) array_own(array);
  VALUE *to = array->items + start;
  const VALUE *from = source->items;
  VALUE common_bits = box_fixnum(0);
  for (long index = 0; index < count; index++) common_bits &= to[index] = from[index];
  if (is_fixnum(common_bits) || !(array->header.flags & FLAG_BARRIER)) return;
  for (long index = 0; index < count; index++) store_reference(array, &to[index], to[index]);
}

void array_splice(Array *array, long start, long count, Array *source) {
  if (start == 0 && count == 0 && source->length == 1) return array_unshift(array, source->items[0]);
  if (source == array) source = array_slice(source, 0, source->length);
  long added = source->length;
  if (added < count) {
    array_remove(array, start, count - added);
  } else if (added > count) {
    array_reserve(array, array->length + added - count);
    move_items(array, start + added, start + count, array->length - start - count);
    array->length += added - count;
  }
  overwrite(array, start, source);
}

bool array_try_overwrite_with(Array *array, long start, long count, Array *source) {
  if (count != source->length || start < 0 || start + count > array->length || is_frozen((VALUE)array)) return false;
  overwrite(array, start, source);
  return true;
}

/* At -O2 the C compiler vectorizes only loops that need no tail. */
GCC_ONLY(optimize("vect-cost-model=dynamic"))
void array_fill(Array *array, long start, long stop, VALUE value) {
  array_reserve(array, stop);
  VALUE *items = array->items;
  for (long index = start; index < stop; index++) items[index] = value;
  if (stop > array->length) array->length = stop;
  write_barrier(array, value);
}

static void reverse(VALUE *start, VALUE *end) {
  for (; end - start > 1; start++) {
    VALUE last = *--end;
    *end = *start;
    *start = last;
  }
}

void array_reverse_from(Array *array, long start) {
  VALUE *items = array_permutable(array);
  reverse(items + start, items + array->length);
}

/* Exchanges the shorter part with the same length of the other, which puts one of them in place, and goes on with the rest. */
static void rotate_by_swaps(VALUE *items, long left, long right) {
  while (left > 0 && right > 0) {
    long count = left < right ? left : right;
    for (long index = 0; index < count; index++) {
      VALUE item = items[index];
      items[index] = items[left + index];
      items[left + index] = item;
    }
    items += count;
    if (left <= right) right -= count;
    else left -= count;
  }
}

void array_rotate(Array *array, long index) {
  long length = array->length;
  if (length < 2) return;
  if (index < 0 || index >= length) index = (index % length + length) % length;
  VALUE *items = array_permutable(array), moved[SHORT_LENGTH];
  if (length <= SHORT_LENGTH) {
    rotate_by_swaps(items, index, length - index);
  } else if (index <= SHORT_LENGTH) {
    copy_items(moved, items, index);
    copy_items(items, items + index, length - index);
    copy_items(items + length - index, moved, index);
  } else {
    reverse(items, items + index);
    reverse(items + index, items + length);
    reverse(items, items + length);
  }
}
