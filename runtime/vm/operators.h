/* Arithmetic on machine integers and Floats: the fast paths that the VM and native code share. */
#pragma once

#include "value.h"

PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_add(Word a, Word b, Word *result) { return !__builtin_add_overflow(a, b, result); }
PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_subtract(Word a, Word b, Word *result) { return !__builtin_sub_overflow(a, b, result); }
PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_multiply(Word a, Word b, Word *result) { return !__builtin_mul_overflow(a, b, result); }
PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_negate(Word a, Word *result) { return word_subtract(0, a, result); }
PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_successor(Word a, Word *result) { return word_add(a, 1, result); }
PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_abs(Word a, Word *result) {
  *result = a < 0 ? -(unsigned long)a : (unsigned long)a;
  return *result >= 0;
}

/* Unsigned division needs no correction, and by a power of two it is a shift or a mask. */
/* Division rounds down, so by one of these it is a shift for either sign. */
#define is_constant_power_of_two(word) (__builtin_constant_p(word) && (word) > 0 && ((word) & ((word) - 1)) == 0)

PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_divide(Word a, Word b, Word *result) {
  if (is_constant_power_of_two(b)) *result = a >> __builtin_ctzl(b);
  else if (LIKELY(a >= 0 && b > 0)) *result = (unsigned long)a / (unsigned long)b;
  else if (b == 0 || (b == -1 && a == INT64_MIN)) return false;
  else *result = a / b - (a % b != 0 && (a ^ b) < 0);
  return true;
}

PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_modulo(Word a, Word b, Word *result) {
  if (is_constant_power_of_two(b) || LIKELY(a >= 0 && b > 0)) {
    *result = (unsigned long)a % (unsigned long)b;
    return true;
  }
  if (b == 0) return false;
  Word rest = b == -1 ? 0 : a % b;
  *result = rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
  return true;
}

PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_shift_left(Word a, Word count, Word *result) {
  if (LIKELY((unsigned long)count < 64)) {
    *result = (unsigned long)a << count;
    return *result >> count == a;
  }
  *result = a >> (count < 0 && count > -64 ? -count : 63);
  return count < 0 || a == 0;
}

PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_shift_right(Word a, Word count, Word *result) {
  if (UNLIKELY(count < 0)) return count > -64 && word_shift_left(a, -count, result);
  *result = a >> (count < 64 ? count : 63);
  return true;
}

PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_power(Word base, Word exponent, Word *result) {
  if (exponent < 0) return false;
  for (*result = 1;; exponent >>= 1) {
    if ((exponent & 1) && !word_multiply(*result, base, result)) return false;
    if (exponent <= 1) return true;
    if (!word_multiply(base, base, &base)) return false;
  }
}

PRIMITIVE(pure, speculatable) static inline Word word_and(Word a, Word b) { return a & b; }
PRIMITIVE(pure, speculatable) static inline Word word_or(Word a, Word b) { return a | b; }
PRIMITIVE(pure, speculatable) static inline Word word_xor(Word a, Word b) { return a ^ b; }
PRIMITIVE(pure, speculatable) static inline Word word_not(Word a) { return ~a; }
PRIMITIVE(pure, speculatable, range = 0..1) static inline long word_bit(Word a, Word index) { return index < 0 ? 0 : a >> (index < 64 ? index : 63) & 1; }

PRIMITIVE(pure, speculatable) static inline bool word_equal(Word a, Word b) { return a == b; }
PRIMITIVE(pure, speculatable) static inline bool word_unequal(Word a, Word b) { return a != b; }
PRIMITIVE(pure, speculatable) static inline bool word_less(Word a, Word b) { return a < b; }
PRIMITIVE(pure, speculatable) static inline bool word_less_or_equal(Word a, Word b) { return a <= b; }
PRIMITIVE(pure, speculatable) static inline bool word_greater(Word a, Word b) { return a > b; }
PRIMITIVE(pure, speculatable) static inline bool word_greater_or_equal(Word a, Word b) { return a >= b; }
PRIMITIVE(pure, speculatable, range = -1..1) static inline long word_compare(Word a, Word b) { return (a > b) - (a < b); }
PRIMITIVE(pure, speculatable) static inline bool word_is_zero(Word a) { return a == 0; }
PRIMITIVE(pure, speculatable) static inline bool word_is_even(Word a) { return !(a & 1); }
PRIMITIVE(pure, speculatable) static inline bool word_is_odd(Word a) { return a & 1; }
PRIMITIVE(pure, speculatable) static inline double word_to_float(Word a) { return a; }

/* Fails where the conversion could round, which would make a comparison wrong. */
PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_to_exact_float(Word a, double *result) {
  *result = a;
  return (unsigned long)a + (1UL << 53) <= 1UL << 54;
}

PRIMITIVE(pure, speculatable) static inline double float_add(double a, double b) { return a + b; }
PRIMITIVE(pure, speculatable) static inline double float_subtract(double a, double b) { return a - b; }
PRIMITIVE(pure, speculatable) static inline double float_multiply(double a, double b) { return a * b; }
PRIMITIVE(pure, speculatable) static inline double float_divide(double a, double b) { return a / b; }
PRIMITIVE(pure, speculatable) static inline double float_negate(double a) { return -a; }
PRIMITIVE(pure, speculatable) static inline double float_abs(double a) { return __builtin_fabs(a); }

PRIMITIVE(pure, speculatable) static inline bool float_equal(double a, double b) { return a == b; }
PRIMITIVE(pure, speculatable) static inline bool float_unequal(double a, double b) { return a != b; }
PRIMITIVE(pure, speculatable) static inline bool float_less(double a, double b) { return a < b; }
PRIMITIVE(pure, speculatable) static inline bool float_less_or_equal(double a, double b) { return a <= b; }
PRIMITIVE(pure, speculatable) static inline bool float_greater(double a, double b) { return a > b; }
PRIMITIVE(pure, speculatable) static inline bool float_greater_or_equal(double a, double b) { return a >= b; }

PRIMITIVE(pure, partial, speculatable) static inline bool float_to_word(double a, Word *result) {
  if (UNLIKELY(!(__builtin_fabs(a) < 0x1p63))) return false;
  *result = (Word)a;
  return true;
}

PRIMITIVE(pure, speculatable) static inline bool is_different(VALUE a, VALUE b) { return a != b; }
PRIMITIVE(pure, speculatable) static inline bool is_falsy(VALUE value) { return !is_truthy(value); }
