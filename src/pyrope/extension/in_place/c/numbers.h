/* Arithmetic on CRuby's own numbers. A function that gives `bool` is a fast path: if it is false it has done nothing,
 * and the caller goes on to the real method. */
#pragma once

#include <math.h>
#include <ruby.h>
#include <ruby/version.h>
#include <stdbool.h>

#define INLINE static inline __attribute__((always_inline))
#define APART static __attribute__((noinline, unused))
#define LIKELY(test) __builtin_expect_with_probability(!!(test), 1, 0.99)
#define SELDOM(test) __builtin_expect_with_probability(!!(test), 0, 0.999)
#define UNLIKELY(test) __builtin_expect_with_probability(!!(test), 0, 0.99)

_Static_assert(USE_FLONUM && RUBY_FIXNUM_FLAG == 1 && sizeof(VALUE) == 8, "values are tagged as on 64-bit systems");

INLINE VALUE truth(bool test) { return test ? Qtrue : Qfalse; }
INLINE bool is_heap(VALUE value) { return !(value & RUBY_IMMEDIATE_MASK) && value > RUBY_Qnil; }
INLINE bool are_fixnums(VALUE a, VALUE b) { return LIKELY(a & 1) && LIKELY(b & 1); }
INLINE long untag(VALUE fixnum) { return (long)fixnum >> 1; }
INLINE VALUE tag(long number) { return (VALUE)number << 1 | 1; }
INLINE bool tag_if_small(long number, VALUE *out) { return *out = tag(number), untag(*out) == number; }

/* Any value, but a Float may be outside its box. */
typedef struct Number {
  VALUE boxed;
  double real;
} Number;

#define UNBOXED Qundef
#define FLONUM_ZERO 0x8000000000000002

typedef union Bits {
  double real;
  uint64_t word;
} Bits;

/* CRuby's headers offer only calls for these. A flonum is the double rotated left by 3, with its tag in place of two
 * exponent bits that the third implies. The extension checks this when it is loaded. */
INLINE double flonum_value(VALUE flonum) {
  if (UNLIKELY(flonum == FLONUM_ZERO)) return 0.0;
  uint64_t restored = flonum - (flonum >> 63);
  return (Bits){.word = restored >> 3 | restored << 61}.real;
}

INLINE bool make_flonum(double real, VALUE *out) {
  uint64_t bits = (Bits){real}.word, rotated = bits << 3 | bits >> 61;
  *out = (rotated & ~(VALUE)1) | 2;
  if (LIKELY((bits << 1) - 0x6000000000000001 < 0x3fffffffffffffff)) return true;
  *out = FLONUM_ZERO;
  return bits == 0;
}

INLINE VALUE box_real(double real) {
  VALUE flonum;
  return LIKELY(make_flonum(real, &flonum)) ? flonum : rb_float_new(real);
}

INLINE Number real(double value) { return (Number){UNBOXED, value}; }
INLINE bool is_real(Number number) { return number.boxed == UNBOXED; }
INLINE VALUE boxed(Number number) { return is_real(number) ? box_real(number.real) : number.boxed; }

INLINE Number held(VALUE value) {
  Number number;
  number.boxed = value;
  return number;
}

/* A Float on the heap stays there, since it has an identity. */
INLINE Number unboxed(VALUE value) { return RB_FLONUM_P(value) ? real(flonum_value(value)) : held(value); }
INLINE Number operand(VALUE value) {
  return is_heap(value) && BUILTIN_TYPE(value) == T_FLOAT ? real(RFLOAT_VALUE(value)) : unboxed(value);
}

/* Gives a Float that needs the heap its one object, before it is held in two places. */
INLINE Number settled(Number number) {
  VALUE flonum;
  return is_real(number) && UNLIKELY(!make_flonum(number.real, &flonum)) ? held(rb_float_new(number.real)) : number;
}

/* Tells the C compiler what it would not work out. */
INLINE bool is_tagged(VALUE *fixnum) { return *fixnum |= 1, true; }

INLINE bool fixnum_add(VALUE a, VALUE b, VALUE *out) {
  return are_fixnums(a, b) && LIKELY(!__builtin_add_overflow((long)a, (long)b - 1, (long *)out)) && is_tagged(out);
}

INLINE bool fixnum_subtract(VALUE a, VALUE b, VALUE *out) {
  return are_fixnums(a, b) && LIKELY(!__builtin_sub_overflow((long)a, (long)b - 1, (long *)out)) && is_tagged(out);
}

INLINE bool fixnum_multiply(VALUE a, VALUE b, VALUE *out) {
  long product;
  if (UNLIKELY(!are_fixnums(a, b)) || UNLIKELY(__builtin_mul_overflow((long)a - 1, untag(b), &product))) return false;
  return *out = product | 1, true;
}

INLINE bool is_known_power_of_two(long number) {
  return __builtin_constant_p(number) && number > 0 && (number & (number - 1)) == 0;
}

INLINE bool fixnum_divide(VALUE a, VALUE b, VALUE *out) {
  long x = untag(a), y = untag(b);
  if (UNLIKELY(!are_fixnums(a, b))) return false;
  if (is_known_power_of_two(y)) return *out = tag(x >> __builtin_ctzl(y)), true;
  if (LIKELY(x >= 0 && y > 0)) return *out = tag((unsigned long)x / y), true;
  return y != 0 && tag_if_small(x / y - (x % y != 0 && (x < 0) != (y < 0)), out);
}

INLINE bool fixnum_modulo(VALUE a, VALUE b, VALUE *out) {
  long x = untag(a), y = untag(b);
  if (UNLIKELY(!are_fixnums(a, b))) return false;
  if (is_known_power_of_two(y)) return *out = tag(x & (y - 1)), true;
  if (LIKELY(x >= 0 && y > 0)) return *out = tag((unsigned long)x % y), true;
  return y != 0 && (*out = tag(x % y + (x % y != 0 && (x < 0) != (y < 0) ? y : 0)), true);
}

INLINE bool fixnum_shift_left(VALUE a, VALUE b, VALUE *out) {
  unsigned long count = untag(b);
  if (UNLIKELY(!are_fixnums(a, b) || count > 62)) return false;
  long shifted = (a - 1) << count;
  return *out = shifted | 1, LIKELY(shifted >> count == (long)a - 1);
}

INLINE bool fixnum_shift_right(VALUE a, VALUE b, VALUE *out) {
  unsigned long count = untag(b);
  return LIKELY(are_fixnums(a, b) && count <= 63) && (*out = (long)a >> count | 1, true);
}

INLINE bool fixnum_power(VALUE a, VALUE b, VALUE *out) {
  if (UNLIKELY(!are_fixnums(a, b) || (unsigned long)untag(b) > 62)) return false;
  if (b == tag(2)) return fixnum_multiply(a, a, out);
  *out = tag(1);
  for (long count = untag(b); count > 0; count--) {
    if (!fixnum_multiply(*out, a, out)) return false;
  }
  return true;
}

INLINE bool fixnum_of(double whole, VALUE *out) { return LIKELY(fabs(whole) < 0x1p62) && (*out = tag(whole), true); }

INLINE bool as_real(Number number, double *out) {
  if (LIKELY(is_real(number))) return *out = number.real, true;
  long whole = untag(number.boxed);
  return *out = whole, FIXNUM_P(number.boxed) && (unsigned long)whole + (1L << 53) < 1L << 54;
}

/* True if one is a Float, and the other is one too or converts exactly. */
INLINE bool as_reals(Number a, Number b, double *x, double *y) {
  if (LIKELY(is_real(a))) return *x = a.real, as_real(b, y);
  return *y = b.real, is_real(b) && as_real(a, x);
}

static inline double real_modulo(double x, double y) {
  double remainder = fmod(x, y);
  return y * remainder < 0 ? remainder + y : remainder;
}

/* `number_` tries Integers first, and `real_` Floats. */
#define ARITHMETIC(name, is_simple, result)                                                                            \
  INLINE bool reals_##name(Number a, Number b, Number *out) {                                                          \
    double x, y;                                                                                                       \
    return as_reals(a, b, &x, &y) && (is_simple) && (*out = real(result), true);                                       \
  }                                                                                                                    \
  INLINE bool number_##name(Number a, Number b, Number *out) {                                                         \
    VALUE whole;                                                                                                       \
    if (!(a.boxed & b.boxed & 1)) return reals_##name(a, b, out);                                                \
    return fixnum_##name(a.boxed, b.boxed, &whole) && (*out = held(whole), true);                                      \
  }

ARITHMETIC(add, true, x + y)
ARITHMETIC(subtract, true, x - y)
ARITHMETIC(multiply, true, x * y)
ARITHMETIC(divide, y != 0, x / y)
ARITHMETIC(modulo, isfinite(x) && isnormal(y), real_modulo(x, y))
ARITHMETIC(power, b.boxed == tag(2) || (x > 0 && y != 0), b.boxed == tag(2) ? x * x : pow(x, y))

#define COMPARISON(name, operator)                                                                                     \
  INLINE bool fixnum_##name(VALUE a, VALUE b, VALUE *out) {                                                            \
    return LIKELY(are_fixnums(a, b)) && (*out = truth((long)a operator(long) b), true);                                \
  }                                                                                                                    \
  INLINE bool number_##name(Number a, Number b, VALUE *out) {                                                          \
    double x, y;                                                                                                       \
    if (a.boxed & b.boxed & 1) return fixnum_##name(a.boxed, b.boxed, out);                                    \
    return as_reals(a, b, &x, &y) && (*out = truth(x operator y), true);                                               \
  }

COMPARISON(less, <)
COMPARISON(at_most, <=)
COMPARISON(greater, >)
COMPARISON(at_least, >=)
COMPARISON(equal, ==)
COMPARISON(unequal, !=)

APART Number exposed(Number number) { return is_real(number) ? number : operand(number.boxed); }

/* -1, 0 or 1. NaN has no order. Infinity, which is on the heap, is a usual start for a minimum. */
INLINE bool number_order(Number a, Number b, long *out) {
  double x, y;
  if (a.boxed & b.boxed & 1) return *out = ((long)a.boxed > (long)b.boxed) - ((long)a.boxed < (long)b.boxed), true;
  if (UNLIKELY(!as_reals(a, b, &x, &y)) && !as_reals(exposed(a), exposed(b), &x, &y)) return false;
  return !isunordered(x, y) && (*out = (x > y) - (x < y), true);
}

INLINE bool number_compare(Number a, Number b, VALUE *out) {
  long order;
  return number_order(a, b, &order) && (*out = tag(order), true);
}

/* The greater if `sign` is 1, and the lesser if it is -1. A tie goes to the first. */
INLINE bool number_extreme(long sign, Number a, Number b, Number *out) {
  long order;
  return number_order(b, a, &order) && (*out = order == sign ? b : a, true);
}

APART VALUE extreme_slowly(long sign, VALUE a, VALUE b) {
  long order;
  return number_order(unboxed(b), unboxed(a), &order) ? order == sign ? b : a : Qundef;
}

INLINE bool value_extreme(long sign, VALUE a, VALUE b, VALUE *out) {
  if (are_fixnums(a, b)) return *out = (sign > 0 ? (long)b > (long)a : (long)b < (long)a) ? b : a, true;
  return (*out = extreme_slowly(sign, a, b)) != Qundef;
}

INLINE bool number_clamp(Number number, Number least, Number most, Number *out) {
  long order;
  if (!number_order(least, most, &order) || order > 0) return false;
  return number_extreme(1, number, least, out) && number_extreme(-1, *out, most, out);
}

INLINE bool number_between(Number number, Number least, Number most, VALUE *out) {
  long below, above;
  if (!number_order(number, least, &below) || !number_order(number, most, &above)) return false;
  return *out = truth(below >= 0 && above <= 0), true;
}

/* Whether two immediate values are equal only if they are identical. */
INLINE bool compare_by_bits(VALUE a, VALUE b) {
  return LIKELY(are_fixnums(a, b)) || (!is_heap(a) && !is_heap(b) && !RB_FLONUM_P(a) && !RB_FLONUM_P(b));
}

INLINE bool is_bignum(VALUE value) { return is_heap(value) && BUILTIN_TYPE(value) == T_BIGNUM; }
INLINE bool is_integer(VALUE value) { return FIXNUM_P(value) || is_bignum(value); }

INLINE VALUE as_bignum(VALUE integer) { return FIXNUM_P(integer) ? rb_int2big(untag(integer)) : integer; }

/* Without SSE4.1 the library's are calls. */
INLINE bool real_floor(double value, VALUE *out) {
  return LIKELY(fabs(value) < 0x1p61) && (*out = tag((long)value - ((long)value > value)), true);
}

INLINE bool real_ceil(double value, VALUE *out) {
  return LIKELY(fabs(value) < 0x1p61) && (*out = tag((long)value + ((long)value < value)), true);
}

static inline long greatest_common_divisor(long a, long b) {
  while (b != 0) {
    long rest = a % b;
    a = b, b = rest;
  }
  return labs(a);
}

/* `(a * b + c) % m` and `(a * b + c) & m`, whose product may need more than a word. */
INLINE bool wide_modulo(VALUE a, VALUE b, VALUE c, VALUE m, VALUE *out) {
  if (UNLIKELY(!are_fixnums(a & b, c & m) || (long)(a | b | c) < 0 || untag(m) <= 0)) return false;
  unsigned __int128 wide = (unsigned __int128)untag(a) * untag(b) + untag(c);
  return *out = tag(wide >> 64 ? (unsigned long)(wide % untag(m)) : (unsigned long)wide % untag(m)), true;
}

INLINE bool wide_mask(VALUE a, VALUE b, VALUE c, VALUE m, VALUE *out) {
  if (UNLIKELY(!are_fixnums(a & b, c & m) || (long)m < 0)) return false;
  return *out = tag(((unsigned long)untag(a) * untag(b) + untag(c)) & untag(m)), true;
}
