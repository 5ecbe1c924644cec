/* What the C API's functions share: the running call, and the ways into Ruby and back.
 *
 * The runtime unwinds by returning UNWIND, and extensions expect a jump. So each entry into an extension's C makes a
 * Call, and an API function that gets UNWIND jumps to that Call's guard, which returns it.
 */
#pragma once

#include "number/integer.h"
#include "platform/escape.h"
#include "pyrope.h"
#include "string/bytes.h"

#include "ruby.h"
#include "ruby/encoding.h"
#include "ruby/pyrope/inline_c.h"

#undef RUBY

/* Marks a definition as exported. The build generates its declaration. */
#define API

_Static_assert(Qnil == NIL && Qtrue == TRUE_VALUE && Qundef == UNDEFINED && RUBY_SYMBOL_FLAG == SYMBOL_TAG, "values");
_Static_assert(PYROPE_FLOAT_OFFSET == FLOAT_OFFSET && PYROPE_FAILED == UNWIND, "bits");
_Static_assert(PYROPE_FROZEN == FLAG_FROZEN && PYROPE_BARRIER == FLAG_BARRIER && PYROPE_SHARED == FLAG_SHARED &&
               PYROPE_CHILLED == FLAG_CHILLED, "flags");
_Static_assert(+PYROPE_STRING == +TYPE_STRING && +PYROPE_ARRAY == +TYPE_ARRAY && +PYROPE_HASH == +TYPE_HASH &&
               +PYROPE_BIGNUM == +TYPE_BIGNUM && +PYROPE_FLOAT == +TYPE_FLOAT, "types");
#define SAME_PLACE(ours, theirs, field) (offsetof(ours, field) == offsetof(struct theirs, field))
_Static_assert(SAME_PLACE(Header, pyrope_header, flags) && SAME_PLACE(Header, pyrope_header, type), "Header");
_Static_assert(SAME_PLACE(String, pyrope_string, bytes) && SAME_PLACE(String, pyrope_string, length) &&
               SAME_PLACE(String, pyrope_string, capacity), "String");
_Static_assert(SAME_PLACE(Array, pyrope_array, items) && SAME_PLACE(Array, pyrope_array, length), "Array");

typedef struct Closure Closure;

typedef struct Call {
  Frame *frame;
  Method *method; /* NULL outside a method, as in an `Init_` function */
  VALUE self, block;
  Closure *closure;  /* the block in C that is running, or NULL */
  VALUE caught;      /* the jump that `rb_protect` last stopped, or false */
  VALUE outer_error; /* `$!` when it began, which unwinding puts back */
  VALUE passed_block; /* what `rb_iterate` has for the next `rb_funcall`, or false */
  bool has_keywords;
  struct Call *volatile running; /* itself, until it ends */
  Escape guard;
} Call;

/* Ruby code may enter other Calls, or other fibers, and does not put this back. So whatever runs Ruby must use CHECKED. */
extern Call *pyrope_call;

/* Call this first when a guard is reached. See overflow.c. */
void capi_reach_guard(Call *call) COLD;

/* A Call begins once its guard is set, and ends with a result or by being abandoned. */
static inline void capi_begin(Call *call) { call->running = pyrope_call = call; }

static inline VALUE capi_end(Call *call, VALUE result) {
  call->running = NULL;
  return result;
}

static inline VALUE capi_abandon(Call *call) {
  capi_reach_guard(call);
  context.error_info = call->outer_error;
  return UNWIND;
}

/* Goes on with the unwinding that `context.pending` describes. */
void capi_unwind(void) PYROPE_NEVER;

/* Calls a function of the runtime that takes a Frame and may give UNWIND. The operands may run Ruby too. */
#define CHECKED(function, ...) \
  ({ \
    Call *call_ = pyrope_call; \
    VALUE result_ = function(call_->frame __VA_OPT__(,) __VA_ARGS__); \
    pyrope_call = call_; \
    if (UNLIKELY(result_ == UNWIND)) capi_unwind(); \
    result_; \
  })

VALUE capi_call_ruby(Symbol *cache, const char *name, VALUE receiver, int count, const VALUE *values, VALUE block);

#define SEND_WITH_BLOCK(block, receiver, name, ...) \
  ({ \
    static Symbol symbol_; \
    const VALUE operands_[] = {__VA_ARGS__}; \
    capi_call_ruby(&symbol_, name, receiver, sizeof operands_ / sizeof(VALUE), operands_, block); \
  })

/* SEND calls any method, and RUBY one of Internal::CAPI. */
#define SEND(receiver, name, ...) SEND_WITH_BLOCK(NIL, receiver, name, __VA_ARGS__)
#define RUBY_WITH_BLOCK(block, name, ...) SEND_WITH_BLOCK(block, capi_module, name, __VA_ARGS__)
#define RUBY(name, ...) RUBY_WITH_BLOCK(NIL, name, __VA_ARGS__)

extern VALUE capi_module;

/* Runs a function as a new Call, which starts as a copy of `call`. UNWIND if it raised. */
VALUE capi_enter(const Call *call, VALUE (*function)(VALUE), VALUE argument);

/* The same from outside any Call. It starts the API first, if need be. */
VALUE capi_run(Frame *frame, VALUE self, VALUE (*function)(VALUE), VALUE argument);

/* Runs a function under a guard of its own. False if it raised or jumped: see `context.pending`. */
bool capi_attempt(VALUE (*function)(VALUE), VALUE argument, VALUE *result);

/* The arguments of a call from C. With RB_PASS_KEYWORDS the last of `values`, which is changed, gives the keywords. */
Arguments capi_arguments(int count, VALUE *values, int keywords);

#define COPY_OF(values, count) capi_copy((count) <= 64 ? alloca((count) * sizeof(VALUE)) : allocate_values(count), values, count)

static inline VALUE *capi_copy(VALUE *target, const VALUE *values, long count) {
  for (long index = 0; index < count; index++) target[index] = values[index];
  return target;
}

/* Declares `values`, the `count` VALUEs that follow the parameter `last`. */
#define VARIADIC_VALUES(values, count, last) \
  VALUE values[(count) > 0 ? (count) : 1]; \
  { \
    va_list list_; \
    va_start(list_, last); \
    for (long index_ = 0; index_ < (count); index_++) values[index_] = va_arg(list_, VALUE); \
    va_end(list_); \
  }

/* The String that the printf-like arguments from `format` on describe. */
#define FORMATTED(format) \
  ({ \
    va_list list_; \
    va_start(list_, format); \
    VALUE text_ = rb_vsprintf(format, list_); \
    va_end(list_); \
    text_; \
  })

/* A block that is written in C. `run` gets the block's arguments, and the block that it was given itself. */
struct Closure {
  Foreign foreign;
  VALUE (*run)(const Closure *closure, int count, const VALUE *values, VALUE block);
  void *function;
  VALUE data; /* any word */
  Method *method; /* these three are the Call's that made it */
  VALUE self, block;
};

VALUE capi_closure(VALUE (*run)(const Closure *, int, const VALUE *, VALUE), void *function, VALUE data);
VALUE capi_callback(rb_block_call_func_t function, VALUE data);
VALUE capi_action(VALUE (*function)(VALUE), VALUE data); /* which ignores its arguments */

/* A UTF-8 String, or nil for NULL. */
VALUE capi_text(const char *text);
Symbol capi_symbol(const char *name);
/* With NULL for `bytes`, it is filled with NULs. */
VALUE capi_string_new(const char *bytes, long length, int encoding);
/* The bytes of a String or a Symbol, kept for good; NULL for nil. */
const char *capi_lasting_text(VALUE text);

/* Between an rb_encoding and its number as an Integer, with nil for NULL. */
VALUE capi_encoding_number(rb_encoding *encoding);
rb_encoding *capi_encoding_at(VALUE number);

static inline String *capi_string(VALUE value) { return (String *)pyrope_as_string(value); }
static inline Array *capi_array(VALUE value) { return (Array *)pyrope_as_array(value); }

static inline Module *capi_as_module(VALUE value) {
  if (UNLIKELY(!is_module(value))) rb_unexpected_type(value, T_CLASS);
  return (Module *)value;
}

/* Data whose `dfree` may use the API is freed after the collection, at the next call into C. */
extern bool capi_has_postponed_work;
void capi_do_postponed_work(void);

/* Whether an extension's `dmark` or `dfree` is running within a collection. */
extern bool capi_is_collecting;

/* Tells the collector what extensions have allocated, less what they have freed. */
void capi_count_malloc(void);

void capi_data_boot(void);
void capi_overflow_boot(void);
void capi_roots_boot(void);

typedef struct Variable {
  const char *name;
  VALUE *address;
} Variable;

extern const Variable capi_variables[];
