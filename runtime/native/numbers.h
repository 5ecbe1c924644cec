/* Operators on boxed numbers of any built-in kind, for native code that expects a number but cannot tell which.
 *
 * They run no Ruby, so the code around them keeps what it knows. Each fails where its method would coerce or raise.
 */
#pragma once

#include "number/float.h"
#include "vm/operators.h"

typedef enum NumberOperation {
  NUMBER_ADD, NUMBER_SUBTRACT, NUMBER_MULTIPLY, NUMBER_DIVIDE, NUMBER_MODULO,
  NUMBER_AND, NUMBER_OR, NUMBER_XOR, NUMBER_SHIFT_LEFT, NUMBER_SHIFT_RIGHT,
} NumberOperation;

enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4, ORDER_NONE = 8 };

/* Both give zero on failure. */
VALUE number_operate(NumberOperation operation, VALUE a, VALUE b);
int number_order(VALUE a, VALUE b);

#define NUMBER_OPERATION(operation, on_words) \
  Word x = unbox_fixnum(a), y = unbox_fixnum(b), word; \
  if (LIKELY(is_fixnum(a & b) && (on_words) && fits_fixnum(word))) return *result = box_fixnum(word), true; \
  return (*result = number_operate(operation, a, b))

#define NUMBER_COMPARISON(operator, orders) \
  if (LIKELY(is_fixnum(a & b))) return *result = (long)a operator(long) b, true; \
  int order = number_order(a, b); \
  return *result = order & (orders), order

PRIMITIVE(pure, partial) static inline bool number_add(VALUE a, VALUE b, VALUE *result) { NUMBER_OPERATION(NUMBER_ADD, word_add(x, y, &word)); }
PRIMITIVE(pure, partial) static inline bool number_subtract(VALUE a, VALUE b, VALUE *result) { NUMBER_OPERATION(NUMBER_SUBTRACT, word_subtract(x, y, &word)); }
PRIMITIVE(pure, partial) static inline bool number_multiply(VALUE a, VALUE b, VALUE *result) { NUMBER_OPERATION(NUMBER_MULTIPLY, word_multiply(x, y, &word)); }
PRIMITIVE(pure, partial) static inline bool number_divide(VALUE a, VALUE b, VALUE *result) { NUMBER_OPERATION(NUMBER_DIVIDE, x >= 0 && y > 0 && word_divide(x, y, &word)); }
PRIMITIVE(pure, partial) static inline bool number_modulo(VALUE a, VALUE b, VALUE *result) { NUMBER_OPERATION(NUMBER_MODULO, x >= 0 && y > 0 && word_modulo(x, y, &word)); }
PRIMITIVE(pure, partial) static inline bool number_and(VALUE a, VALUE b, VALUE *result) { NUMBER_OPERATION(NUMBER_AND, (word = x & y, true)); }
PRIMITIVE(pure, partial) static inline bool number_or(VALUE a, VALUE b, VALUE *result) { NUMBER_OPERATION(NUMBER_OR, (word = x | y, true)); }
PRIMITIVE(pure, partial) static inline bool number_xor(VALUE a, VALUE b, VALUE *result) { NUMBER_OPERATION(NUMBER_XOR, (word = x ^ y, true)); }
PRIMITIVE(pure, partial) static inline bool number_shift_left(VALUE a, VALUE b, VALUE *result) { NUMBER_OPERATION(NUMBER_SHIFT_LEFT, y >= 0 && word_shift_left(x, y, &word)); }
PRIMITIVE(pure, partial) static inline bool number_shift_right(VALUE a, VALUE b, VALUE *result) { NUMBER_OPERATION(NUMBER_SHIFT_RIGHT, y >= 0 && word_shift_right(x, y, &word)); }

PRIMITIVE(pure, partial) static inline bool number_less(VALUE a, VALUE b, bool *result) { NUMBER_COMPARISON(<, ORDER_LESS); }
PRIMITIVE(pure, partial) static inline bool number_less_or_equal(VALUE a, VALUE b, bool *result) { NUMBER_COMPARISON(<=, ORDER_LESS | ORDER_EQUAL); }
PRIMITIVE(pure, partial) static inline bool number_greater(VALUE a, VALUE b, bool *result) { NUMBER_COMPARISON(>, ORDER_GREATER); }
PRIMITIVE(pure, partial) static inline bool number_greater_or_equal(VALUE a, VALUE b, bool *result) { NUMBER_COMPARISON(>=, ORDER_GREATER | ORDER_EQUAL); }
PRIMITIVE(pure, partial) static inline bool number_equal(VALUE a, VALUE b, bool *result) { NUMBER_COMPARISON(==, ORDER_EQUAL); }
PRIMITIVE(pure, partial) static inline bool number_unequal(VALUE a, VALUE b, bool *result) { NUMBER_COMPARISON(!=, ~ORDER_EQUAL); }

/* Where Floats are expected among the numbers, these have them in line too. */

PRIMITIVE(pure, partial) static inline bool real_to_float(VALUE value, double *result) {
  if (is_tagged_float(value)) *result = unbox_tagged_float(value);
  else if (LIKELY(is_fixnum(value))) *result = unbox_fixnum(value);
  else if (is_float(value)) *result = unbox_float(value);
  else return false;
  return true;
}

/* For comparisons, which a rounded Integer would make wrong. */
PRIMITIVE(pure, partial) static inline bool real_to_exact_float(VALUE value, double *result) {
  return is_fixnum(value) ? LIKELY(word_to_exact_float(unbox_fixnum(value), result)) : real_to_float(value, result);
}

/* The part of `number_operate` for which one of the two is a Float. */
static inline VALUE operate_on_reals(NumberOperation operation, VALUE a, VALUE b) {
  double x, y;
  if (!real_to_float(a, &x) || !real_to_float(b, &y)) return 0;
  switch (operation) {
  case NUMBER_ADD: return box_float(x + y);
  case NUMBER_SUBTRACT: return box_float(x - y);
  case NUMBER_MULTIPLY: return box_float(x * y);
  case NUMBER_DIVIDE: return box_float(x / y);
  case NUMBER_MODULO: return isfinite(x) && isnormal(y) ? box_float(float_modulo(x, y)) : 0;
  default: return 0;
  }
}

#define REAL_OPERATION(name) \
  double x, y; \
  if (!is_fixnum(a & b) && LIKELY(real_to_float(a, &x) && real_to_float(b, &y))) return *result = box_float(float_##name(x, y)), true; \
  return number_##name(a, b, result)

#define REAL_COMPARISON(name) \
  double x, y; \
  if (!is_fixnum(a & b) && LIKELY(real_to_exact_float(a, &x) && real_to_exact_float(b, &y))) return *result = float_##name(x, y), true; \
  return number_##name(a, b, result)

PRIMITIVE(pure, partial) static inline bool real_add(VALUE a, VALUE b, VALUE *result) { REAL_OPERATION(add); }
PRIMITIVE(pure, partial) static inline bool real_subtract(VALUE a, VALUE b, VALUE *result) { REAL_OPERATION(subtract); }
PRIMITIVE(pure, partial) static inline bool real_multiply(VALUE a, VALUE b, VALUE *result) { REAL_OPERATION(multiply); }
PRIMITIVE(pure, partial) static inline bool real_divide(VALUE a, VALUE b, VALUE *result) { REAL_OPERATION(divide); }

PRIMITIVE(pure, partial) static inline bool real_less(VALUE a, VALUE b, bool *result) { REAL_COMPARISON(less); }
PRIMITIVE(pure, partial) static inline bool real_less_or_equal(VALUE a, VALUE b, bool *result) { REAL_COMPARISON(less_or_equal); }
PRIMITIVE(pure, partial) static inline bool real_greater(VALUE a, VALUE b, bool *result) { REAL_COMPARISON(greater); }
PRIMITIVE(pure, partial) static inline bool real_greater_or_equal(VALUE a, VALUE b, bool *result) { REAL_COMPARISON(greater_or_equal); }
