#include "string/search.h"

long string_find_byte(String *string, long byte, long from) {
  const char *found = from < string->length ? memchr(string->bytes + from, byte, string->length - from) : NULL;
  return found ? found - string->bytes : -1;
}

long string_find(String *string, String *wanted, long from) {
  int encoding = string_encoding(string);
  const char *end = string_end(string);
  if (wanted->length == 0) return from <= string->length ? from : -1;
  bool is_self_synchronizing = encoding == ENCODING_UTF8 && !is_utf8_continuation(wanted->bytes[0]);
  for (const char *at = string->bytes + from; end - at >= wanted->length;) {
    const char *found = wanted->length == 1 ? memchr(at, wanted->bytes[0], end - at)
                                            : memmem(at, end - at, wanted->bytes, wanted->length);
    if (!found) break;
    const char *start = is_self_synchronizing ? found : character_start(encoding, at, found, end);
    if (start == found) return found - string->bytes;
    at = start + character_step(encoding, start, end);
  }
  return -1;
}

long string_find_last(String *string, String *wanted, long from) {
  if (from > string->length - wanted->length) from = string->length - wanted->length;
  if (wanted->length == 0) return from;
  for (const char *found; from >= 0 && (found = memrchr(string->bytes, wanted->bytes[0], from + 1)); from--) {
    from = found - string->bytes;
    if (string_has_bytes_at(string, from, wanted) && string_is_boundary(string, from)) return from;
  }
  return -1;
}
