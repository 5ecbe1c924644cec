/* Sets of characters. Ruby holds one as its edges: an Array of the codes at which membership changes, in order. */
#pragma once

#include "collection/array.h"

/* No character's code reaches this. */
#define CODE_LIMIT (1L << 32)

/* An Array of fixnums, copied out of the heap. As a set's edges, it also has a bit for each of the first codes. */
typedef struct Numbers {
  uint8_t first_members[256 / 8];
  long count;
  long values[];
} Numbers;

/* The caller frees it. */
Numbers *numbers_copy(Array *array);

/* How many of the first `count` numbers, which are sorted, are no greater than `code`. */
static inline long numbers_rank(const Numbers *numbers, long count, long code) {
  long low = 0;
  while (low < count) {
    long middle = (low + count) / 2;
    if (numbers->values[middle] <= code) low = middle + 1;
    else count = middle;
  }
  return low;
}

static inline bool code_set_has(const Numbers *set, long code) {
  return code < 256 ? set->first_members[code / 8] >> code % 8 & 1 : numbers_rank(set, set->count, code) & 1;
}
