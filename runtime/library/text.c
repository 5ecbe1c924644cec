/* Loops over bytes for the standard library's parsers and escapers. */
#include "string/bytes.h"

/* The first offset from `offset` whose byte has a nonzero entry in the 256-byte `table`, or the string's end. */
PRIMITIVE(reads) long string_scan_until(String *string, long offset, String *table) {
  const uint8_t *bytes = (const uint8_t *)string->bytes;
  while (offset < string->length && !table->bytes[bytes[offset]]) offset++;
  return offset;
}

/* A part of a string as a frozen, deduplicated String. The range must be in bounds. */
PRIMITIVE(allocates) String *string_intern_slice(String *string, long start, long count) {
  return string_intern(string->bytes + start, count, string_encoding(string));
}
