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

#define FALSE_VALUE ((VALUE)0)
#define NIL ((VALUE)0x04)
#define UNWIND ((VALUE)0x0c)
#define TRUE_VALUE ((VALUE)0x14)
#define UNDEFINED ((VALUE)0x1c)
#define SYMBOL_TAG 0x24

#define FIXNUM_MAX (INT64_MAX >> 1)
#define FIXNUM_MIN (INT64_MIN >> 1)

typedef enum Type {
  TYPE_NONE, /* an Environment that is still on the stack; or, of a class, that it cannot be allocated */
  TYPE_OBJECT,
  TYPE_STRING,
  TYPE_ARRAY,
  TYPE_HASH,
  TYPE_BIGNUM,
  TYPE_FLOAT,
  TYPE_PROC,
  TYPE_MODULE,
  TYPE_METHOD,
  TYPE_CODE,
  TYPE_UNIT,
  TYPE_LEXICAL,
  TYPE_ENVIRONMENT,
  TYPE_JUMP,
  TYPE_FOREIGN,
} Type;

enum {
  FLAG_FROZEN = 1,
  FLAG_BARRIER = 2, /* old, and not yet in the remembered set */
  FLAG_EXTRAS = 4,  /* has instance variables outside its slots */
  FLAG_SHARED = 8,  /* an Array whose buffer others read too */
  FLAG_CHILLED = 16,     /* see string/chilled.h */
  FLAG_FROM_SYMBOL = 32, /* a String that `Symbol#to_s` made */
};

typedef struct Header {
  uint32_t class_id;
  uint8_t flags;
  uint8_t type;
  uint16_t detail; /* each type has its own use for it */
} Header;

/* The classes that C must know, with their superclasses. Each takes two ids; the second is its metaclass's. */
#define BUILTIN_CLASSES(CLASS) \
  CLASS(BasicObject, None, TYPE_OBJECT) \
  CLASS(Object, BasicObject, TYPE_OBJECT) \
  CLASS(Module, Object, TYPE_MODULE) \
  CLASS(Class, Module, TYPE_MODULE) \
  CLASS(NilClass, Object, TYPE_NONE) \
  CLASS(TrueClass, Object, TYPE_NONE) \
  CLASS(FalseClass, Object, TYPE_NONE) \
  CLASS(Numeric, Object, TYPE_OBJECT) \
  CLASS(Integer, Numeric, TYPE_NONE) \
  CLASS(Float, Numeric, TYPE_NONE) \
  CLASS(Symbol, Object, TYPE_NONE) \
  CLASS(String, Object, TYPE_STRING) \
  CLASS(Array, Object, TYPE_ARRAY) \
  CLASS(Hash, Object, TYPE_HASH) \
  CLASS(Range, Object, TYPE_OBJECT) \
  CLASS(Proc, Object, TYPE_NONE) \
  CLASS(Exception, Object, TYPE_OBJECT)

enum {
  CLASS_None,
#define CLASS_ID(name, superclass, type) CLASS_##name, METACLASS_##name,
  BUILTIN_CLASSES(CLASS_ID)
#undef CLASS_ID
  CLASS_Hidden, /* of the runtime's own objects, and of `undefined` */
  METACLASS_Hidden,
  CLASS_Internal,
  CLASS_Runtime,
  METACLASS_Runtime,
  CLASS_Main, /* the singleton class of the top level's `self` */
  FIRST_PREDICTED_CLASS,
};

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

PRIMITIVE(pure) static inline bool is_heap(VALUE value) { return (value & 7) == 0 && LIKELY(value != FALSE_VALUE); }
static inline bool has_type(VALUE value, Type type) { return is_heap(value) && header_of(value)->type == type; }

PRIMITIVE(pure) static inline bool is_truthy(VALUE value) { return value & ~NIL; }
PRIMITIVE(pure) static inline bool is_same(VALUE a, VALUE b) { return a == b; }
PRIMITIVE(pure, tests = nil) static inline bool is_nil(VALUE value) { return value == NIL; }
PRIMITIVE(pure, tests = undefined) static inline bool is_undefined(VALUE value) { return value == UNDEFINED; }
PRIMITIVE(pure, tests = long) static inline bool is_fixnum(VALUE value) { return value & 1; }
PRIMITIVE(pure, tests = Bignum) static inline bool is_bignum(VALUE value) { return has_type(value, TYPE_BIGNUM); }
PRIMITIVE(pure, tests = Integer) static inline bool is_integer(VALUE value) { return (value & 1) || is_bignum(value); }
PRIMITIVE(pure, tests = Symbol) static inline bool is_symbol(VALUE value) { return (uint8_t)value == SYMBOL_TAG; }
PRIMITIVE(pure, tests = String) static inline bool is_string(VALUE value) { return has_type(value, TYPE_STRING); }
PRIMITIVE(pure, tests = Array) static inline bool is_array(VALUE value) { return has_type(value, TYPE_ARRAY); }
PRIMITIVE(pure, tests = Hash) static inline bool is_hash(VALUE value) { return has_type(value, TYPE_HASH); }
PRIMITIVE(pure, tests = Proc) static inline bool is_proc(VALUE value) { return has_type(value, TYPE_PROC); }
PRIMITIVE(pure, tests = Module) static inline bool is_module(VALUE value) { return has_type(value, TYPE_MODULE); }

PRIMITIVE(reads) static inline bool is_frozen(VALUE value) {
  return !is_heap(value) || (header_of(value)->flags & FLAG_FROZEN);
}

PRIMITIVE(writes, result = value) static inline VALUE freeze(VALUE value) {
  if (is_heap(value)) header_of(value)->flags |= FLAG_FROZEN;
  return value;
}

static inline VALUE box_bool(bool truth) { return truth ? TRUE_VALUE : FALSE_VALUE; }

static inline bool fits_fixnum(long number) { return !__builtin_add_overflow_p(number, number, 0L); }
static inline VALUE box_fixnum(long number) { return ((VALUE)number << 1) + 1; }
static inline long unbox_fixnum(VALUE value) { return (long)value >> 1; }

VALUE bignum_from_word(Word number) COLD;
static inline VALUE box_word(Word number) {
  return LIKELY(fits_fixnum(number)) ? box_fixnum(number) : bignum_from_word(number);
}

/* Self-tagging (arXiv 2411.16544). The exponents of zero, of 1e-38 to 3e38 and of the infinities agree in two bits once
 * an offset is added. A rotation makes those bits the tag; other Floats go to the heap. */
#define FLOAT_OFFSET (0x280UL << 52)

typedef struct HeapFloat {
  Header header;
  double number;
} HeapFloat;

/* For a number that is out of that range, and for a NaN, which gets its identity here (number/nan.h). */
VALUE box_rare_float(double number) COLD;

static inline bool is_tagged_float(VALUE value) { return (value & 3) == 2; }

PRIMITIVE(pure, tests = double) static inline bool is_float(VALUE value) {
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
