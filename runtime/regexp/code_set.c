#include "regexp/code_set.h"

#include <stdlib.h>

#include "heap/vector.h"
#include "string/bytes.h"

enum { FIRST_SURROGATE = 0xd800, LAST_SURROGATE = 0xdfff };

/* An odd count of edges leaves the last range open. */
static long edge_at(Array *edges, long index) {
  return index < array_length(edges) ? unbox_fixnum(array_get(edges, index)) : CODE_LIMIT;
}

Numbers *numbers_copy(Array *array) {
  long count = array_length(array);
  Numbers *numbers = checked_calloc(1, sizeof *numbers + count * sizeof(long));
  numbers->count = count;
  for (long index = 0; index < count; index++) numbers->values[index] = edge_at(array, index);
  for (long code = 0, passed = 0; code < 256; code++) {
    passed += edge_at(array, passed) == code;
    numbers->first_members[code / 8] |= (passed & 1) << code % 8;
  }
  return numbers;
}

/* Bit `2 * in_first + in_second` of the truth table says whether such a code is in the result. */
PRIMITIVE(allocates, result.elements = long) Array *code_set_combine(Array *first, Array *second, long truth_table) {
  Array *edges = array_new(array_length(first) + array_length(second) + 1);
  long passed_first = 0, passed_second = 0;
  for (long code = 0; code < CODE_LIMIT;) {
    passed_first += edge_at(first, passed_first) == code;
    passed_second += edge_at(second, passed_second) == code;
    bool is_member = truth_table >> (2 * (passed_first & 1) + (passed_second & 1)) & 1;
    if (is_member != (array_length(edges) & 1)) array_push(edges, box_fixnum(code));
    long next_first = edge_at(first, passed_first), next_second = edge_at(second, passed_second);
    code = next_first < next_second ? next_first : next_second;
  }
  return edges;
}

static int compare_starts(const void *first, const void *second) {
  return (*(const long *)first > *(const long *)second) - (*(const long *)first < *(const long *)second);
}

/* `ranges` has each range's first and last code in turn. They may overlap, and come in any order. */
PRIMITIVE(allocates, result.elements = long) Array *code_set_of_ranges(Array *ranges) {
  long count = array_length(ranges);
  Array *edges = array_new(count);
  long *sorted = checked_calloc(count + 1, sizeof(long));
  for (long index = 0; index < count; index++) sorted[index] = edge_at(ranges, index);
  qsort(sorted, count / 2, 2 * sizeof(long), compare_starts);
  for (long index = 0; index < count;) {
    array_push(edges, box_fixnum(sorted[index]));
    long stop = sorted[index];
    for (; index < count && sorted[index] <= stop; index += 2)
      if (sorted[index + 1] >= stop) stop = sorted[index + 1] + 1;
    array_push(edges, box_fixnum(stop));
  }
  free(sorted);
  return edges;
}

static void append_text(String *text, const char *more) { string_append_bytes(text, more, strlen(more)); }

static void append_code(String *text, long code) {
  bool is_letter = (code | 0x20) >= 'a' && (code | 0x20) <= 'z';
  if (is_letter || (code >= '0' && code <= '9')) return string_append_byte(text, code);
  char buffer[16], *at = buffer + sizeof buffer;
  *--at = '}';
  do *--at = "0123456789abcdef"[code % 16];
  while (code /= 16);
  memcpy(at -= 3, "\\x{", 3);
  string_append_bytes(text, at, buffer + sizeof buffer - at);
}

static bool is_surrogate(long code) { return code >= FIRST_SURROGATE && code <= LAST_SURROGATE; }

static const char no_character[] = "[^\\s\\S]";

/* These two write PCRE2's syntax, for subjects whose codes are all below `limit`. */
PRIMITIVE(writes) void regexp_write_codes(String *text, Array *codes, long limit) {
  for (long index = 0; index < array_length(codes); index++) {
    if (edge_at(codes, index) < limit) append_code(text, edge_at(codes, index));
    else append_text(text, no_character);
  }
}

PRIMITIVE(writes) void regexp_write_set(String *text, Array *edges, long limit) {
  long count = 0;
  while (edge_at(edges, count) < limit) count++;
  /* PCRE2 is quicker with a class that lists what it lacks than with one that reaches the last code. */
  bool is_negated = count & 1;
  long index = !is_negated ? 0 : edge_at(edges, 0) == 0 ? 1 : -1;
  if (index >= count) return append_text(text, is_negated ? "." : no_character);
  append_text(text, is_negated ? "[^" : "[");
  for (; index < count; index += 2) {
    long first = index < 0 ? 0 : edge_at(edges, index), last = edge_at(edges, index + 1) - 1;
    if (is_surrogate(first)) first = LAST_SURROGATE + 1;
    if (is_surrogate(last)) last = FIRST_SURROGATE - 1;
    if (first > last) continue;
    append_code(text, first);
    if (last > first + 1) string_append_byte(text, '-');
    if (last > first) append_code(text, last);
  }
  string_append_byte(text, ']');
}
