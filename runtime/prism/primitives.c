/* What the translated front end needs from C: Prism, and the byte-level parts of Python's built-ins. */
#include "collection/array.h"
#include "number/number.h"
#include "prism/parser.h"
#include "string/bytes.h"

/* Parsing takes some twenty times the size of the source, and WebAssembly's memory never shrinks. */
#define LARGE_SOURCE (128 << 10)

/* The serialized result of a PrismJob, or nil. */
PRIMITIVE(allocates, result = String, result = nil) VALUE prism_serialize(long job, String *source, String *options) {
  size_t length;
  const char *result = prism_run(job, source->bytes, source->length, options->bytes, options->length, &length);
  VALUE copy = result ? (VALUE)string_new(result, length, ENCODING_BINARY) : NIL;
  if (source->length > LARGE_SOURCE) prism_release();
  return copy;
}

PRIMITIVE(allocates, result = String, result = nil) VALUE prism_serialize_parse(String *source, String *options) {
  return prism_serialize(PRISM_PARSE, source, options);
}

PRIMITIVE(writes) void prism_end(void) { prism_shut_down(); }

/* Python's `==` where one side is not a container. */
PRIMITIVE(reads) bool is_same_scalar(VALUE a, VALUE b) {
  if (a == b) return true;
  if (is_bignum(a) && is_bignum(b)) return bignum_equal(a, b);
  if (!is_string(a) || !is_string(b)) return false;
  const String *left = (String *)a, *right = (String *)b;
  return left->length == right->length && memcmp(left->bytes, right->bytes, left->length) == 0;
}

PRIMITIVE(allocates) String *bytes_from_list(Array *list) {
  String *bytes = string_buffer(list->length, ENCODING_BINARY);
  for (long index = 0; index < list->length; index++) string_append_byte(bytes, unbox_fixnum(array_get(list, index)));
  return bytes;
}

/* These two are little-endian, and take seven bytes at most. */
PRIMITIVE(allocates) String *bytes_from_word(long word, long size) {
  String *bytes = string_buffer(size, ENCODING_BINARY);
  for (; size > 0; size--, word >>= 8) string_append_byte(bytes, word & 255);
  return bytes;
}

PRIMITIVE(reads) long bytes_to_word(String *bytes) {
  long word = 0;
  for (long index = bytes->length - 1; index >= 0; index--) word = word << 8 | string_byte(bytes, index);
  return word;
}

/* Every part must be a String. */
PRIMITIVE(allocates) String *bytes_join(String *separator, Array *parts) {
  String *joined = string_buffer(8 * parts->length, ENCODING_BINARY);
  for (long index = 0; index < parts->length; index++) {
    String *part = (String *)array_get(parts, index);
    if (index > 0 && separator->length > 0) string_append_slice(joined, separator, 0, separator->length);
    string_append_slice(joined, part, 0, part->length);
  }
  return joined;
}
