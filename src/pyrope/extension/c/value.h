/* CRuby's values, under the names that the optimizer's C uses. It stands in for the runtime's value.h, so the
 * runtime's own arithmetic serves here too. */
#pragma once

#include <ruby.h> /* first, since it chooses the C library's features */

#include <math.h>
#include <ruby/encoding.h>
#include <ruby/version.h>
#include <stdbool.h>

#define PRIMITIVE(...)
#undef ALWAYS_INLINE
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define INLINE static ALWAYS_INLINE
#define LIKELY(test) __builtin_expect_with_probability(!!(test), 1, 0.99)
#define UNLIKELY(test) __builtin_expect_with_probability(!!(test), 0, 0.99)
#define USUALLY(test) __builtin_expect_with_probability(!!(test), 1, 0.8)

/* For a check whose slow path is right even if it would have passed, so the differential tester may fail it. */
#ifndef FAILS
#define FAILS(test) __builtin_expect_with_probability(!!(test), 0, 0.999)
#endif

#define NIL Qnil
#define UNDEFINED Qundef
#define TRUE_VALUE Qtrue
#define FALSE_VALUE Qfalse
#define FLONUM_ZERO 0x8000000000000002

_Static_assert(USE_FLONUM && RUBY_FIXNUM_FLAG == 1 && sizeof(VALUE) == 8, "values are tagged as on 64-bit systems");

typedef long Word;
typedef struct RArray Array;
typedef struct RString String;
typedef struct RBasic Hash;

PRIMITIVE(pure, speculatable) static ALWAYS_INLINE bool is_heap(VALUE value) { return !(value & RUBY_IMMEDIATE_MASK) && value > RUBY_Qnil; }
INLINE bool has_type(VALUE value, enum ruby_value_type type) { return is_heap(value) && BUILTIN_TYPE(value) == type; }
INLINE bool has_exact_class(VALUE value, VALUE klass) { return is_heap(value) && RBASIC(value)->klass == klass; }
INLINE bool is_tagged_float(VALUE value) { return RB_FLONUM_P(value); }
INLINE bool is_unfrozen(VALUE value) { return is_heap(value) && !(RBASIC(value)->flags & RUBY_FL_FREEZE); }

PRIMITIVE(pure, speculatable) static ALWAYS_INLINE bool is_truthy(VALUE value) { return RTEST(value); }
PRIMITIVE(pure, speculatable) static ALWAYS_INLINE bool is_same(VALUE a, VALUE b) { return a == b; }
PRIMITIVE(pure, speculatable, tests = nil) static ALWAYS_INLINE bool is_nil(VALUE value) { return value == Qnil; }
PRIMITIVE(pure, speculatable, tests = undefined) static ALWAYS_INLINE bool is_undefined(VALUE value) { return value == Qundef; }
PRIMITIVE(pure, speculatable, tests = long) static ALWAYS_INLINE bool is_fixnum(VALUE value) { return value & 1; }
PRIMITIVE(pure, speculatable, tests = Integer) static ALWAYS_INLINE bool is_integer(VALUE value) { return is_fixnum(value) || has_type(value, T_BIGNUM); }
PRIMITIVE(pure, speculatable, tests = double) static ALWAYS_INLINE bool is_float(VALUE value) { return LIKELY(is_tagged_float(value)) || has_type(value, T_FLOAT); }
PRIMITIVE(pure, speculatable, tests = Symbol) static ALWAYS_INLINE bool is_symbol(VALUE value) { return RB_SYMBOL_P(value); }
PRIMITIVE(pure, speculatable, tests = Array) static ALWAYS_INLINE bool is_array(VALUE value) { return has_type(value, T_ARRAY); }
PRIMITIVE(pure, speculatable, tests = Hash) static ALWAYS_INLINE bool is_hash(VALUE value) { return has_type(value, T_HASH); }
PRIMITIVE(pure, speculatable, tests = String) static ALWAYS_INLINE bool is_string(VALUE value) { return has_type(value, T_STRING); }
PRIMITIVE(pure, speculatable) static inline bool is_module(VALUE value) { return has_type(value, T_CLASS) || has_type(value, T_MODULE); }

INLINE VALUE box_bool(bool truth) { return truth ? Qtrue : Qfalse; }
INLINE Word unbox_fixnum(VALUE fixnum) { return (Word)fixnum >> 1; }
INLINE VALUE box_fixnum(Word word) { return (VALUE)word << 1 | 1; }
INLINE bool fits_fixnum(Word word) { return unbox_fixnum(box_fixnum(word)) == word; }
INLINE VALUE box_word(Word word) { return LIKELY(fits_fixnum(word)) ? box_fixnum(word) : rb_int2big(word); }

typedef union Bits {
  double real;
  uint64_t word;
} Bits;

INLINE uint64_t float_bits(double real) { return (Bits){.real = real}.word; }
INLINE double float_from_bits(uint64_t word) { return (Bits){.word = word}.real; }

/* CRuby's headers offer only calls for these. A flonum is the double rotated left by 3, with its tag in place of two
 * exponent bits that the third implies. The extension checks this when it is loaded. */
INLINE double unbox_tagged_float(VALUE flonum) {
  if (UNLIKELY(flonum == FLONUM_ZERO)) return 0.0;
  uint64_t restored = flonum - (flonum >> 63);
  return float_from_bits(restored >> 3 | restored << 61);
}

INLINE double unbox_float(VALUE value) { return LIKELY(is_tagged_float(value)) ? unbox_tagged_float(value) : RFLOAT_VALUE(value); }

INLINE VALUE box_float(double real) {
  uint64_t bits = float_bits(real);
  if (LIKELY((bits << 1) - 0x6000000000000001 < 0x3fffffffffffffff)) return ((bits << 3 | bits >> 61) & ~(VALUE)1) | 2;
  return bits == 0 ? FLONUM_ZERO : rb_float_new(real);
}

INLINE void store_reference(VALUE holder, VALUE *slot, VALUE value) {
  *slot = value;
  if (is_heap(value)) RB_OBJ_WRITTEN(holder, Qundef, value);
}
