/* A Ruby value is one word, told apart by its low bits:
 *
 *   ..1  a fixnum: a 63-bit integer
 *   .10  a self-tagged Float
 *   100  nil, true, undefined, or a Symbol with its number above the low byte
 *   000  a pointer to an object, which starts with a Header; or false, which is zero
 *
 * false, nil and true have CRuby's bits, since C written for CRuby tests a VALUE as a truth value.
 * UNWIND is no value. A function returns it to say that an exception or a jump is under way.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "abi.h" /* generated from src/pyrope/abi */

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COLD __attribute__((cold, noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))

/* Marks a function that Ruby can call. The build reads the arguments: see docs/core-library.md. */
#define PRIMITIVE(...)

typedef unsigned long VALUE;
typedef VALUE Symbol;
typedef VALUE Integer;

/* An Integer that fits a machine word. Native code computes in these, so one may lie outside the fixnums. */
typedef long Word;

#define FALSE_VALUE ((VALUE)FALSE_BITS)
#define NIL ((VALUE)NIL_BITS)
#define UNWIND ((VALUE)UNWIND_BITS)
#define TRUE_VALUE ((VALUE)TRUE_BITS)
#define UNDEFINED ((VALUE)UNDEFINED_BITS)

#define FIXNUM_MAX (INT64_MAX >> 1)
#define FIXNUM_MIN (INT64_MIN >> 1)

typedef struct Header {
  uint32_t class_id;
  uint8_t flags;
  uint8_t type;
  uint16_t detail; /* each type has its own use for it */
} Header;

typedef struct Array Array;
typedef struct Callable Callable;
typedef struct Code Code;
typedef struct Environment Environment;
typedef struct Foreign Foreign;
typedef struct Frame Frame;
typedef struct Hash Hash;
typedef struct Lexical Lexical;
typedef struct Method Method;
typedef struct Module Module;
typedef struct Object Object;
typedef struct Proc Proc;
typedef struct String String;
typedef struct Unit Unit;

static inline Header *header_of(VALUE value) { return (Header *)value; }

/* For what a function gives that returns NULL when it raises. */
static inline VALUE or_unwind(const void *object) { return LIKELY(object) ? (VALUE)object : UNWIND; }

PRIMITIVE(pure, speculatable) static inline bool is_heap(VALUE value) { return (value & 7) == 0 && LIKELY(value != FALSE_VALUE); }
static inline bool has_type(VALUE value, Type type) { return is_heap(value) && header_of(value)->type == type; }

PRIMITIVE(pure, speculatable) static inline bool is_truthy(VALUE value) { return value & ~NIL; }
PRIMITIVE(pure, speculatable) static inline bool is_same(VALUE a, VALUE b) { return a == b; }
PRIMITIVE(pure, tests = nil, speculatable) static inline bool is_nil(VALUE value) { return value == NIL; }
PRIMITIVE(pure, tests = undefined, speculatable) static inline bool is_undefined(VALUE value) { return value == UNDEFINED; }
PRIMITIVE(pure, tests = long, speculatable) static inline bool is_fixnum(VALUE value) { return value & 1; }
PRIMITIVE(pure, tests = Bignum, speculatable) static inline bool is_bignum(VALUE value) { return has_type(value, TYPE_BIGNUM); }
PRIMITIVE(pure, tests = Integer, speculatable) static inline bool is_integer(VALUE value) { return (value & 1) || is_bignum(value); }
PRIMITIVE(pure, tests = Symbol, speculatable) static inline bool is_symbol(VALUE value) { return (uint8_t)value == SYMBOL_TAG; }
PRIMITIVE(pure, tests = String, speculatable) static inline bool is_string(VALUE value) { return has_type(value, TYPE_STRING); }
PRIMITIVE(pure, tests = Array, speculatable) static inline bool is_array(VALUE value) { return has_type(value, TYPE_ARRAY); }
PRIMITIVE(pure, tests = Hash, speculatable) static inline bool is_hash(VALUE value) { return has_type(value, TYPE_HASH); }
PRIMITIVE(pure, tests = Proc, speculatable) static inline bool is_proc(VALUE value) { return has_type(value, TYPE_PROC); }
PRIMITIVE(pure, tests = Module, speculatable) static inline bool is_module(VALUE value) { return has_type(value, TYPE_MODULE); }

PRIMITIVE(reads, speculatable, touches = frozen) static inline bool is_frozen(VALUE value) {
  return !is_heap(value) || (header_of(value)->flags & FLAG_FROZEN);
}

PRIMITIVE(writes, result = value, touches = frozen) static inline VALUE freeze(VALUE value) {
  if (is_heap(value)) header_of(value)->flags |= FLAG_FROZEN;
  return value;
}

static inline VALUE box_bool(bool truth) { return truth ? TRUE_VALUE : FALSE_VALUE; }

static inline bool fits_fixnum(long number) { return !__builtin_add_overflow(number, number, &(long){0}); }
static inline VALUE box_fixnum(long number) { return ((VALUE)number << 1) + 1; }
static inline long unbox_fixnum(VALUE value) { return (long)value >> 1; }

VALUE bignum_from_word(Word number) COLD;
static inline VALUE box_word(Word number) {
  return LIKELY(fits_fixnum(number)) ? box_fixnum(number) : bignum_from_word(number);
}

/* Self-tagging (arXiv 2411.16544). The exponents of zero, of 1e-38 to 3e38 and of the infinities agree in two bits once
 * an offset is added. A rotation makes those bits the tag; other Floats go to the heap. */
typedef struct HeapFloat {
  Header header;
  double number;
} HeapFloat;

/* For a number that is out of that range, and for a NaN, which gets its identity here (number/nan.h). */
VALUE box_rare_float(double number) COLD;

static inline bool is_tagged_float(VALUE value) { return (value & 3) == 2; }

PRIMITIVE(pure, tests = double, speculatable) static inline bool is_float(VALUE value) {
  return LIKELY(is_tagged_float(value)) || has_type(value, TYPE_FLOAT);
}

static inline VALUE rotated_float(double number) {
  VALUE bits;
  memcpy(&bits, &number, sizeof bits);
  bits += FLOAT_OFFSET;
  return bits << 4 | bits >> 60;
}

static inline VALUE box_float(double number) {
  VALUE bits = rotated_float(number);
  return LIKELY(is_tagged_float(bits)) && LIKELY(number == number) ? bits : box_rare_float(number);
}

static inline double unbox_tagged_float(VALUE value) {
  VALUE bits = (value >> 4 | value << 60) - FLOAT_OFFSET;
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

static inline double unbox_float(VALUE value) {
  return LIKELY(is_tagged_float(value)) ? unbox_tagged_float(value) : ((HeapFloat *)value)->number;
}

static inline uint32_t class_id_of(VALUE value) {
  static const uint8_t specials[] = {
      [FALSE_VALUE >> 2] = CLASS_FalseClass, [NIL >> 2] = CLASS_NilClass,     [TRUE_VALUE >> 2] = CLASS_TrueClass,
      [UNDEFINED >> 2] = CLASS_Hidden,       [SYMBOL_TAG >> 2] = CLASS_Symbol,
  };
  if (LIKELY(is_heap(value))) return header_of(value)->class_id;
  if (value & 1) return CLASS_Integer;
  if (value & 2) return CLASS_Float;
  return specials[(uint8_t)value >> 2];
}

/* Not for the classes of immediate values. */
static inline bool has_class_id(VALUE value, uint32_t id) { return is_heap(value) && header_of(value)->class_id == id; }
