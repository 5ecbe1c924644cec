/* Finding bytes and text. Results are offsets, or -1. Encodings are not checked for compatibility. */
#pragma once

#include "string/characters.h"

/* `string <=> other` */
PRIMITIVE(reads) long string_compare(String *string, String *other);

/* The first occurrence at or after `from` that starts at a character. */
PRIMITIVE(reads) long string_find(String *string, String *wanted, long from);
/* The last occurrence at or before `from` that starts at a character. */
PRIMITIVE(reads) long string_find_last(String *string, String *wanted, long from);
PRIMITIVE(reads) long string_find_byte(String *string, long byte, long from);

/* Whether the other's bytes come at this offset, which may be out of range. */
PRIMITIVE(reads) static inline bool string_has_bytes_at(String *string, long offset, String *wanted) {
  if (offset < 0 || wanted->length > string->length - offset) return false;
  if (wanted->length == 0) return true;
  return string->bytes[offset] == wanted->bytes[0] &&
         memcmp(string->bytes + offset, wanted->bytes, wanted->length) == 0;
}
