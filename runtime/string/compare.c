/* Equality and order. */
#include "string/search.h"

/* Whether the same bytes would be the same text in both. */
static bool string_is_comparable(String *string, String *other) {
  if (string_encoding(string) == string_encoding(other) || string->length == 0 || other->length == 0) return true;
  if (string_is_ascii(string)) return encoding_extends_ascii(string_encoding(other));
  return string_is_ascii(other) && encoding_extends_ascii(string_encoding(string));
}

bool string_equal_at_length(String *string, String *other) {
  return same_bytes(string->bytes, other->bytes, string->length) && string_is_comparable(string, other);
}

long string_compare(String *string, String *other) {
  long common = string->length < other->length ? string->length : other->length;
  long order = common > 0 ? (uint8_t)*string->bytes - (uint8_t)*other->bytes : 0;
  if (order == 0 && common > 1) order = memcmp(string->bytes, other->bytes, common);
  if (order == 0) order = string->length - other->length;
  if (order == 0 && !string_is_comparable(string, other)) order = string_encoding(string) - string_encoding(other);
  return (order > 0) - (order < 0);
}
