/* Whole methods of String, for their commonest arguments. The `try_` ones fail where Ruby has more to do. */
#pragma once

#include "string/search.h"

/* `string + other` */
PRIMITIVE(allocates, partial) bool string_try_join(String *string, String *other, String **result);

/* `string[range]`, for ends that are fixnums or nil. */
PRIMITIVE(allocates, partial, result = String, result = missing)
bool string_try_slice(String *string, Object *range, VALUE *result);

/* `string.byteslice(start, count)` */
PRIMITIVE(allocates, result = String, result = missing)
static inline VALUE string_bytes_at(String *string, Word start, Word count) {
  if (start < 0) start += string->length;
  if (start < 0 || start > string->length || count < 0) return NIL;
  return (VALUE)string_byteslice(string, start, count < string->length - start ? count : string->length - start);
}

PRIMITIVE(reads)
static inline bool string_unequal(String *string, String *other) { return !string_equal(string, other); }

static inline bool string_is_compatible(String *string, String *other) {
  return LIKELY(string_encoding(string) == string_encoding(other)) || string_common_encoding(string, other) >= 0;
}

PRIMITIVE(reads, partial) static inline bool string_try_starts_with(String *string, String *prefix, bool *result) {
  *result = string_has_bytes_at(string, 0, prefix) && string_is_boundary(string, prefix->length);
  return string_is_compatible(string, prefix);
}

PRIMITIVE(reads, partial) static inline bool string_try_ends_with(String *string, String *suffix, bool *result) {
  long start = string->length - suffix->length;
  *result = string_has_bytes_at(string, start, suffix) && string_is_left_boundary(string, start);
  return string_is_compatible(string, suffix);
}

PRIMITIVE(reads, partial) static inline bool string_try_includes(String *string, String *other, bool *result) {
  *result = string_is_valid(other) && string_find(string, other, 0) >= 0;
  return string_is_compatible(string, other);
}
