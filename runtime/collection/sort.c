/* Sorting by keys whose `<=>` is the core's: numbers, Strings, Symbols, and Arrays of those. For any other key these
 * primitives change nothing and return false, and Ruby does the work.
 *
 * Ties come out as in CRuby on Linux: stable, but for `sort_by` on numbers, which is an introsort there. */
#include <stdlib.h>

#include "collection/queries.h"
#include "object/symbol.h"
#include "string/search.h"
#include "vm/operators.h"

#define INSERTION_LIMIT 16
#define RADIX_MINIMUM 512
#define KEY_DEPTH_LIMIT 4
#define STACK_ENTRIES 128
#define UNORDERED 2

/* Entries are ordered by rank, and where the ranks are equal by what the keys themselves say. */
typedef struct Ranked {
  long rank;
  long index;
} Ranked;

typedef struct Sorter {
  const VALUE *keys;
  bool ranks_decide;
  bool failed;
} Sorter;

static bool has_core_order(VALUE value) { return has_core_method(value, SYMBOL("<=>")); }

static bool exact_double(VALUE value, double *result) {
  if (is_fixnum(value)) return word_to_exact_float(unbox_fixnum(value), result);
  if (!is_float(value)) return false;
  *result = unbox_float(value);
  return *result == *result;
}

static bool is_plain_key(VALUE key, int depth) {
  if (!is_array(key))
    return (is_fixnum(key) || is_float(key) || is_string(key) || is_symbol(key)) && has_core_order(key);
  if (depth == KEY_DEPTH_LIMIT || !has_core_order(key)) return false;
  const Array *array = (Array *)key;
  for (long index = 0; index < array->length; index++) {
    if (!is_plain_key(array_get(array, index), depth + 1)) return false;
  }
  return true;
}

static int compare_keys(VALUE a, VALUE b) {
  if (is_fixnum(a & b)) return word_compare(a, b);
  if (is_string(a) && is_string(b)) return string_compare((String *)a, (String *)b);
  if (is_symbol(a) && is_symbol(b)) return string_compare(symbol_name(a), symbol_name(b));
  if (is_array(a) && is_array(b)) {
    const Array *left = (Array *)a, *right = (Array *)b;
    for (long index = 0; index < left->length && index < right->length; index++) {
      int order = compare_keys(array_get(left, index), array_get(right, index));
      if (order) return order;
    }
    return word_compare(left->length, right->length);
  }
  double x, y;
  return exact_double(a, &x) && exact_double(b, &y) ? (x > y) - (x < y) : UNORDERED;
}

typedef enum RankKind { RANK_FIXNUM, RANK_NUMBER, RANK_TEXT, RANK_NONE } RankKind;

static long text_rank(const String *text) {
  uint64_t prefix = 0;
  for (long index = 0; index < 8; index++)
    prefix = prefix << 8 | (index < text->length ? (uint8_t)text->bytes[index] : 0);
  return prefix ^ 1UL << 63;
}

/* An Array is ranked by its first item. */
static bool rank_as(RankKind kind, VALUE key, bool nested, long *rank) {
  if (nested) key = is_array(key) ? array_at((Array *)key, 0) : NIL;
  double number;
  switch (kind) {
  case RANK_FIXNUM:
    *rank = unbox_fixnum(key);
    return is_fixnum(key);
  case RANK_NUMBER:
    if (!exact_double(key, &number)) return false;
    *rank = float_position(number);
    return true;
  case RANK_TEXT:
    if (!is_string(key)) return false;
    *rank = text_rank((String *)key);
    return true;
  default:
    *rank = 0;
    return true;
  }
}

/* Ranks the keys in the first way that suits them all. */
static RankKind rank_all(const VALUE *keys, Ranked *entries, long count) {
  bool nested = is_array(keys[0]);
  for (RankKind kind = RANK_FIXNUM;; kind++) {
    long index = 0;
    for (; index < count && rank_as(kind, keys[index], nested, &entries[index].rank); index++)
      entries[index].index = index;
    if (index == count) return kind;
  }
}

static ALWAYS_INLINE bool precedes(Sorter *sorter, Ranked a, Ranked b) {
  if (LIKELY(a.rank != b.rank) || !sorter || sorter->ranks_decide) return a.rank < b.rank;
  int order = compare_keys(sorter->keys[a.index], sorter->keys[b.index]);
  sorter->failed |= order == UNORDERED;
  return order < 0;
}

static ALWAYS_INLINE void insertion_sort(Sorter *sorter, Ranked *entries, long count) {
  for (long next = 1; next < count; next++) {
    Ranked entry = entries[next];
    long place = next;
    for (; place > 0 && precedes(sorter, entry, entries[place - 1]); place--) entries[place] = entries[place - 1];
    entries[place] = entry;
  }
}

static void merge_sort(Sorter *sorter, Ranked *entries, Ranked *scratch, long count) {
  if (count <= INSERTION_LIMIT / 2) return insertion_sort(sorter, entries, count);
  long half = count / 2;
  merge_sort(sorter, entries, scratch, half);
  merge_sort(sorter, entries + half, scratch, count - half);
  if (!precedes(sorter, entries[half], entries[half - 1])) return;
  memcpy(scratch, entries, half * sizeof *entries);
  const Ranked *left = scratch, *left_end = scratch + half, *right = entries + half, *right_end = entries + count;
  while (left < left_end && right < right_end) {
    bool takes_right = precedes(sorter, *right, *left);
    *entries++ = *(takes_right ? right : left);
    right += takes_right;
    left += !takes_right;
  }
  memcpy(entries, left, (left_end - left) * sizeof *entries);
}

static void swap(Ranked *a, Ranked *b) {
  Ranked first = *a;
  *a = *b;
  *b = first;
}

static void sift_down(Ranked *heap, long parent, long count) {
  for (long child; (child = 2 * parent + 1) < count; parent = child) {
    child += child + 1 < count && heap[child].rank < heap[child + 1].rank;
    if (heap[parent].rank >= heap[child].rank) return;
    swap(&heap[parent], &heap[child]);
  }
}

static void heap_sort(Ranked *entries, long count) {
  for (long parent = count / 2; parent-- > 0;) sift_down(entries, parent, count);
  while (--count > 0) {
    swap(entries, entries + count);
    sift_down(entries, 0, count);
  }
}

static long median(long a, long b, long c) {
  long low = a < b ? a : b, high = a < b ? b : a;
  return c < low ? low : c > high ? high : c;
}

static void quick_sort(Ranked *entries, long count, int depth) {
  if (count <= INSERTION_LIMIT) return insertion_sort(NULL, entries, count);
  if (depth == 0) return heap_sort(entries, count);
  long pivot = median(entries[0].rank, entries[count / 2].rank, entries[count - 1].rank), low = 0, high = count - 1;
  while (low <= high) {
    while (entries[low].rank < pivot) low++;
    while (entries[high].rank > pivot) high--;
    if (low <= high) swap(&entries[low++], &entries[high--]);
  }
  quick_sort(entries + high + 1, count - high - 1, depth - 1);
  quick_sort(entries, low, depth - 1);
}

static void intro_sort(Ranked *entries, long count) {
  long sorted = 1;
  while (sorted < count && entries[sorted - 1].rank <= entries[sorted].rank) sorted++;
  if (sorted < count) quick_sort(entries, count, 2 * (63 - __builtin_clzl(count)));
}

/* A byte at a time, over only the bytes in which the numbers differ. */
static bool radix_sort_fixnums(VALUE *items, long count) {
  long least = INT64_MAX, greatest = INT64_MIN;
  bool is_sorted = true;
  for (long index = 0; index < count; index++) {
    if (!is_fixnum(items[index])) return false;
    long item = items[index];
    is_sorted &= item >= greatest;
    least = item < least ? item : least;
    greatest = item > greatest ? item : greatest;
  }
  if (is_sorted) return true;
  VALUE *scratch = malloc(count * sizeof *items), *from = items, *to = scratch;
  if (!scratch) return false;
  for (int shift = 1; shift < 64 && ((VALUE)greatest - least) >> shift; shift += 8) {
    uint32_t starts[257] = {0};
    for (long index = 0; index < count; index++) starts[1 + ((from[index] - least) >> shift & 255)]++;
    for (int digit = 0; digit < 256; digit++) starts[digit + 1] += starts[digit];
    for (long index = 0; index < count; index++) to[starts[(from[index] - least) >> shift & 255]++] = from[index];
    VALUE *filled = to;
    to = from;
    from = filled;
  }
  if (from != items) memcpy(items, from, count * sizeof *items);
  free(scratch);
  return true;
}

static bool sort_by_keys(Array *array, const Array *keys, bool is_stable) {
  long count = array->length;
  for (long index = 0; index < count; index++) {
    if (!is_plain_key(array_get(keys, index), 0)) return false;
  }
  Ranked few[STACK_ENTRIES + STACK_ENTRIES / 2];
  Ranked *entries = count <= STACK_ENTRIES ? few : malloc((count + count / 2) * sizeof *entries);
  if (!entries) return false;
  RankKind kind = rank_all(array_view(keys), entries, count);
  Sorter sorter = {.keys = array_view(keys), .ranks_decide = kind <= RANK_NUMBER && !is_array(array_get(keys, 0))};
  if (sorter.ranks_decide && !is_stable) intro_sort(entries, count);
  else merge_sort(&sorter, entries, entries + count, count);
  if (!sorter.failed) {
    VALUE *items = array_permutable(array);
    for (long index = 0; index < count; index++) entries[index].rank = items[entries[index].index];
    for (long index = 0; index < count; index++) items[index] = entries[index].rank;
  }
  if (entries != few) free(entries);
  return !sorter.failed;
}

PRIMITIVE(writes) bool array_sort(Array *array) {
  if (array->length < 2) return true;
  if (array->length >= RADIX_MINIMUM && has_core_order(box_fixnum(0)) &&
      radix_sort_fixnums(array_permutable(array), array->length))
    return true;
  return sort_by_keys(array, array, true);
}

/* There is a key for each item. */
PRIMITIVE(writes) bool array_sort_by_keys(Array *array, Array *keys, bool is_stable) {
  return array->length < 2 || sort_by_keys(array, keys, is_stable);
}
