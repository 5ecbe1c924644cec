#include "native/numbers.h"

#include "number/integer.h"

/* Longer shifts are left to the method, which knows how large an Integer may grow. */
#define SHIFT_LIMIT (1L << 20)

static VALUE on_integers(NumberOperation operation, Integer a, Integer b) {
  bool is_short_shift = is_fixnum(b) && unbox_fixnum(b) < SHIFT_LIMIT && unbox_fixnum(b) > -SHIFT_LIMIT;
  switch (operation) {
  case NUMBER_ADD: return integer_add(a, b);
  case NUMBER_SUBTRACT: return integer_subtract(a, b);
  case NUMBER_MULTIPLY: return integer_product_fits(a, b) ? integer_multiply(a, b) : 0;
  case NUMBER_DIVIDE: return b == box_fixnum(0) ? 0 : integer_divide(a, b);
  case NUMBER_MODULO: return b == box_fixnum(0) ? 0 : integer_modulo(a, b);
  case NUMBER_AND: return integer_and(a, b);
  case NUMBER_OR: return integer_or(a, b);
  case NUMBER_XOR: return integer_xor(a, b);
  case NUMBER_SHIFT_LEFT: return is_short_shift ? integer_shift(a, unbox_fixnum(b)) : 0;
  case NUMBER_SHIFT_RIGHT: return is_short_shift ? integer_shift(a, -unbox_fixnum(b)) : 0;
  }
  return 0;
}

VALUE number_operate(NumberOperation operation, VALUE a, VALUE b) {
  return is_integer(a) && is_integer(b) ? on_integers(operation, a, b) : operate_on_reals(operation, a, b);
}

static int order_of(long sign) { return sign < 0 ? ORDER_LESS : sign > 0 ? ORDER_GREATER : ORDER_EQUAL; }

int number_order(VALUE a, VALUE b) {
  if (is_integer(a) && is_integer(b)) return order_of(integer_compare(a, b));
  if ((!is_integer(a) && !is_float(a)) || (!is_integer(b) && !is_float(b))) return 0;
  double x = is_float(a) ? unbox_float(a) : 0, y = is_float(b) ? unbox_float(b) : 0;
  if (x != x || y != y) return ORDER_NONE;
  if (is_integer(a)) return order_of(integer_compare_float(a, y));
  return order_of(is_integer(b) ? -integer_compare_float(b, x) : (x > y) - (x < y));
}
