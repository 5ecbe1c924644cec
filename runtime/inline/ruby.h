/* What inline C in a user's file sees: CRuby's familiar names, and none of the runtime's. See docs/inline-c.md.
 *
 * A VALUE here is the runtime's, and PYROPE_FAILED is its UNWIND.
 * In an optimized build the functions of inline/values.c are inlined at link time.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long VALUE;
typedef unsigned long ID;
typedef struct Frame rb_execution_context_t;

#define Qfalse ((VALUE)0)
#define Qnil ((VALUE)0x04)
#define Qtrue ((VALUE)0x14)
#define PYROPE_FAILED ((VALUE)0x0c)

/* Where a helper's exception goes: to the snippet that called the helper. */
typedef struct PyropeGuard {
  rb_execution_context_t *ec;
  void *jump[5];
} PyropeGuard;

#pragma GCC visibility push(default)

extern PyropeGuard *pyrope_guard;

/* These cannot raise. None takes the symbol of CRuby's own function, which an extension needs. */
bool FIXNUM_P(VALUE value);
bool SYMBOL_P(VALUE value);
bool RB_INTEGER_TYPE_P(VALUE value);
bool RB_FLOAT_TYPE_P(VALUE value);
long FIX2LONG(VALUE fixnum);
VALUE LONG2NUM(long number);
VALUE ULONG2NUM(unsigned long number);
VALUE DBL2NUM(double number);
VALUE ID2SYM(ID id);
ID rb_intern(const char *name) __asm__("pyrope_intern");
VALUE rb_obj_class(VALUE value) __asm__("pyrope_obj_class");
VALUE rb_obj_frozen_p(VALUE value) __asm__("pyrope_obj_frozen_p");
VALUE rb_ary_new(void) __asm__("pyrope_ary_new");
VALUE rb_hash_new(void) __asm__("pyrope_hash_new");
VALUE pyrope_builtin_class(const char *name);

/* These return PYROPE_FAILED when they raise. Use them through the macros below. */
VALUE pyrope_to_long(rb_execution_context_t *ec, VALUE value, long *result);
VALUE pyrope_to_unsigned_long(rb_execution_context_t *ec, VALUE value, unsigned long *result);
VALUE pyrope_to_int(rb_execution_context_t *ec, VALUE value, int *result);
VALUE pyrope_to_unsigned_int(rb_execution_context_t *ec, VALUE value, unsigned *result);
VALUE pyrope_to_double(rb_execution_context_t *ec, VALUE value, double *result);
VALUE pyrope_to_id(rb_execution_context_t *ec, VALUE value, ID *result);
VALUE pyrope_to_string(rb_execution_context_t *ec, VALUE value);
VALUE pyrope_c_string(rb_execution_context_t *ec, VALUE value, char **result);
VALUE pyrope_string_new(rb_execution_context_t *ec, const char *bytes, long length, bool is_utf8);
VALUE pyrope_string_from_c(rb_execution_context_t *ec, const char *text, bool is_utf8);
char *pyrope_terminate(VALUE string);
VALUE pyrope_bytes_of(rb_execution_context_t *ec, VALUE string, char **result);
VALUE pyrope_string_length(rb_execution_context_t *ec, VALUE string, long *result);
VALUE pyrope_string_modify(rb_execution_context_t *ec, VALUE string);
VALUE pyrope_array_length(rb_execution_context_t *ec, VALUE array, long *result);
VALUE pyrope_array_entry(rb_execution_context_t *ec, VALUE array, long index);
VALUE pyrope_array_store(rb_execution_context_t *ec, VALUE array, long index, VALUE value);
VALUE pyrope_array_push(rb_execution_context_t *ec, VALUE array, VALUE value);
VALUE pyrope_path_to_class(rb_execution_context_t *ec, const char *path);
VALUE pyrope_send(rb_execution_context_t *ec, VALUE receiver, ID name, int count, const VALUE *arguments);
VALUE pyrope_raise(rb_execution_context_t *ec, VALUE error_class, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#pragma GCC visibility pop

__attribute__((noinline, noreturn, cold, unused)) static void pyrope_jump(PyropeGuard *guard) {
  __builtin_longjmp(guard->jump, 1);
}

/* In a snippet that cannot reach a raising helper, a failure just returns. */
#define PYROPE_BY_RETURN(function, ...) \
  ({ \
    VALUE pyrope_status = function(ec, __VA_ARGS__); \
    if (__builtin_expect(pyrope_status == PYROPE_FAILED, 0)) return PYROPE_FAILED; \
    pyrope_status; \
  })

/* Elsewhere it jumps. The call may run other snippets, or other fibers, so the guard is put back after it.
 * __COUNTER__ tells the code after a file's helpers whether any of them can raise. */
#define PYROPE_BY_JUMP(function, ...) \
  ({ \
    (void)__COUNTER__; \
    PyropeGuard *pyrope_own_guard = pyrope_guard; \
    VALUE pyrope_status = function(pyrope_own_guard->ec, __VA_ARGS__); \
    pyrope_guard = pyrope_own_guard; \
    if (__builtin_expect(pyrope_status == PYROPE_FAILED, 0)) pyrope_jump(pyrope_own_guard); \
    pyrope_status; \
  })

#define PYROPE_TRY PYROPE_BY_JUMP

#ifdef PYROPE_INLINE
#define PYROPE_HOT inline __attribute__((always_inline))
#else
#define PYROPE_HOT
#endif

#define PYROPE_GET(type, function, value) \
  ({ \
    VALUE pyrope_operand = (value); \
    type pyrope_result; \
    PYROPE_TRY(function, pyrope_operand, &pyrope_result); \
    pyrope_result; \
  })

static inline bool RTEST(VALUE value) { return value & ~Qnil; }
#define NIL_P(value) ((value) == Qnil)
#define RBOOL(truth) ((truth) ? Qtrue : Qfalse)
#define RB_GC_GUARD(value) ({ __asm__ volatile("" : : "r"(value)); })

#define INT2FIX LONG2NUM
#define LONG2FIX LONG2NUM
#define INT2NUM LONG2NUM
#define LL2NUM LONG2NUM
#define UINT2NUM ULONG2NUM
#define ULL2NUM ULONG2NUM
#define SIZET2NUM ULONG2NUM
#define rb_float_new DBL2NUM

#define NUM2LONG(value) PYROPE_GET(long, pyrope_to_long, value)
#define NUM2ULONG(value) PYROPE_GET(unsigned long, pyrope_to_unsigned_long, value)
#define NUM2INT(value) PYROPE_GET(int, pyrope_to_int, value)
#define NUM2UINT(value) PYROPE_GET(unsigned, pyrope_to_unsigned_int, value)
#define NUM2DBL(value) PYROPE_GET(double, pyrope_to_double, value)
#define NUM2LL NUM2LONG
#define NUM2ULL NUM2ULONG
#define NUM2SIZET NUM2ULONG
#define SYM2ID(value) PYROPE_GET(ID, pyrope_to_id, value)

#define rb_str_new(bytes, length) PYROPE_TRY(pyrope_string_new, bytes, length, false)
#define rb_utf8_str_new(bytes, length) PYROPE_TRY(pyrope_string_new, bytes, length, true)
#define rb_str_new_cstr(text) PYROPE_TRY(pyrope_string_from_c, text, false)
#define rb_utf8_str_new_cstr(text) PYROPE_TRY(pyrope_string_from_c, text, true)
#define rb_str_modify(string) ((void)PYROPE_TRY(pyrope_string_modify, string))
#define StringValue(variable) ((variable) = PYROPE_TRY(pyrope_to_string, variable))
#define StringValueCStr(value) PYROPE_GET(char *, pyrope_c_string, value)
#define RSTRING_PTR(string) PYROPE_GET(char *, pyrope_bytes_of, string)
#define RSTRING_LEN(string) PYROPE_GET(long, pyrope_string_length, string)

#define RARRAY_LEN(array) PYROPE_GET(long, pyrope_array_length, array)
#define rb_ary_entry(array, index) PYROPE_TRY(pyrope_array_entry, array, index)
#define rb_ary_store(array, index, value) ((void)PYROPE_TRY(pyrope_array_store, array, index, value))
#define rb_ary_push(array, value) PYROPE_TRY(pyrope_array_push, array, value)
#define RARRAY_AREF rb_ary_entry
#define RARRAY_ASET rb_ary_store

#define rb_funcallv(receiver, name, count, arguments) PYROPE_TRY(pyrope_send, receiver, name, count, arguments)
#define rb_funcall(receiver, name, count, ...) \
  ({ \
    const VALUE pyrope_arguments[] = {__VA_ARGS__}; \
    _Static_assert(sizeof pyrope_arguments == (count) * sizeof(VALUE), "rb_funcall has the wrong count"); \
    rb_funcallv(receiver, name, count, pyrope_arguments); \
  })
#define rb_hash_aref(hash, key) rb_funcall(hash, rb_intern("[]"), 1, key)
#define rb_hash_aset(hash, key, value) rb_funcall(hash, rb_intern("[]="), 2, key, value)
#define rb_path2class(path) PYROPE_TRY(pyrope_path_to_class, path)
#define rb_raise(...) \
  ({ \
    PYROPE_TRY(pyrope_raise, __VA_ARGS__); \
    __builtin_unreachable(); \
  })

#define rb_cObject pyrope_builtin_class("Object")
#define rb_cInteger pyrope_builtin_class("Integer")
#define rb_cFloat pyrope_builtin_class("Float")
#define rb_cString pyrope_builtin_class("String")
#define rb_cSymbol pyrope_builtin_class("Symbol")
#define rb_cArray pyrope_builtin_class("Array")
#define rb_cHash pyrope_builtin_class("Hash")
#define rb_eStandardError pyrope_builtin_class("StandardError")
#define rb_eArgError pyrope_builtin_class("ArgumentError")
#define rb_eIndexError pyrope_builtin_class("IndexError")
#define rb_eIOError pyrope_builtin_class("IOError")
#define rb_eKeyError pyrope_builtin_class("KeyError")
#define rb_eNotImpError pyrope_builtin_class("NotImplementedError")
#define rb_eRangeError pyrope_builtin_class("RangeError")
#define rb_eRuntimeError pyrope_builtin_class("RuntimeError")
#define rb_eTypeError pyrope_builtin_class("TypeError")
#define rb_eZeroDivError pyrope_builtin_class("ZeroDivisionError")
