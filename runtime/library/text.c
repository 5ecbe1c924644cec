/* Loops over bytes for the standard library's parsers and escapers. */
#include "collection/array.h"
#include "number/text.h"
#include "string/bytes.h"

/* The first offset from `offset` whose byte has a nonzero entry in the 256-byte `table`, or the string's end. */
PRIMITIVE(reads) long string_scan_until(String *string, long offset, String *table) {
  const uint8_t *bytes = (const uint8_t *)string->bytes;
  while (offset < string->length && !table->bytes[bytes[offset]]) offset++;
  return offset;
}

/* A copy in which each byte with a String at its index among the 256 `substitutes` gives way to that ASCII text; nil if
 * there is no such byte. */
PRIMITIVE(allocates, result = String, result = nil) VALUE string_substitute_bytes(String *string, Array *substitutes) {
  const VALUE *table = array_view(substitutes);
  const uint8_t *start = (const uint8_t *)string->bytes, *end = start + string->length, *first = start;
  while (first < end && table[*first] == NIL) first++;
  if (first == end) return NIL;
  long length = first - start;
  for (const uint8_t *at = first; at < end; at++) length += table[*at] == NIL ? 1 : ((String *)table[*at])->length;

  String *result = string_allocate(length);
  char *to = mempcpy(result->bytes, start, first - start);
  for (const uint8_t *at = first; at < end; at++) {
    if (table[*at] == NIL) *to++ = *at;
    else to = copy_bytes(to, ((String *)table[*at])->bytes, ((String *)table[*at])->length);
  }
  result->length = length;
  bool is_ascii = string_known_validity(string) == VALIDITY_ASCII;
  string_describe(result, string_encoding(string), is_ascii ? VALIDITY_ASCII : VALIDITY_UNKNOWN);
  return (VALUE)result;
}

/* A binary copy with each "%41" as its byte. */
PRIMITIVE(allocates) String *string_decode_percents(String *string, bool has_plus_spaces) {
  String *result = string_allocate(string->length);
  for (const char *at = string->bytes, *end = string_end(string); at < end; at++) {
    /* CRuby leaves the rest alone once a "%" is too near the end to have its digits. */
    if (*at == '%' && end - at < 3) has_plus_spaces = false;
    char byte = *at == '+' && has_plus_spaces ? ' ' : *at;
    if (byte == '%' && has_digit(at + 1, end, 16) && has_digit(at + 2, end, 16)) {
      byte = digit_value(at[1]) << 4 | digit_value(at[2]);
      at += 2;
    }
    result->bytes[result->length++] = byte;
  }
  return result;
}
