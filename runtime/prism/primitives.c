/* What the translated front end needs from C: Prism, and an equality that calls no method. */
#include "number/number.h"
#include "prism/parser.h"
#include "string/string.h"

/* The serialized tree, or nil. */
PRIMITIVE(allocates, result = String, result = nil) VALUE prism_serialize_parse(String *source, String *options) {
  size_t length;
  const char *tree = prism_parse(source->bytes, source->length, options->bytes, options->length, &length);
  return tree ? (VALUE)string_new(tree, length, ENCODING_BINARY) : NIL;
}

/* Python's `==` where one side is not a container. */
PRIMITIVE(reads) bool is_same_scalar(VALUE a, VALUE b) {
  if (a == b) return true;
  if (is_bignum(a) && is_bignum(b)) return bignum_equal(a, b);
  if (!is_string(a) || !is_string(b)) return false;
  const String *left = (String *)a, *right = (String *)b;
  return left->length == right->length && memcmp(left->bytes, right->bytes, left->length) == 0;
}
