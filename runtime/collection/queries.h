/* What the collections ask about values, to choose a quicker way. */
#pragma once

#include "collection/array.h"
#include "object/module.h"

/* Whether calling `name` would reach the method that the core defined by that name, and users have not hidden it. */
PRIMITIVE(reads) bool has_core_method(VALUE value, Symbol name);

/* Whether it is an immediate value, a built-in number or a plain String, which refer to nothing else. */
PRIMITIVE(reads) static inline bool is_leaf(VALUE value) {
  if (!is_heap(value)) return true;
  uint32_t id = header_of(value)->class_id;
  return id == CLASS_String || id == CLASS_Integer || id == CLASS_Float;
}

/* Whether it is a lambda, or was made from a Method. False for nil and for every literal block. */
PRIMITIVE(reads) static inline bool is_strict_block(VALUE block) {
  return block != NIL && (header_of(block)->detail & CALLABLE_STRICT);
}

/* Whether it has optional or rest parameters, and so can tell no value from nil. False for nil. */
PRIMITIVE(reads) bool has_open_arity(VALUE block);

/* Makes two of the module's own methods `==`. For a second name that cannot be an alias, since its Enumerator must call
 * that name. Only while the core loads. */
PRIMITIVE(writes) void mark_as_same_method(Module *module, Symbol second, Symbol first);

/* Gives the value, and keeps it out of the predictions: for a rare result that would blur the common ones. */
PRIMITIVE(pure, result = never) static inline VALUE unexpected(VALUE value) { return value; }

/* Numbers the Floats in order. Both zeros are at 0. */
PRIMITIVE(pure) static inline Word float_position(double number) {
  long bits;
  memcpy(&bits, &number, sizeof bits);
  return bits < 0 ? -(bits & INT64_MAX) : bits;
}

/* A position may not fit a fixnum, so it comes in two halves. */
PRIMITIVE(pure) static inline double float_at_position(long high, long low) {
  long position = high * (1L << 32) + low, bits = position < 0 ? -position : position;
  double number;
  memcpy(&number, &bits, sizeof number);
  return position < 0 ? -number : number;
}
