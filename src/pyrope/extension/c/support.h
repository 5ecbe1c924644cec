/* What the optimizer's C is written in when it runs in CRuby, beside the primitives. docs/extensions.md has the outline. */
#pragma once

#include "fields.h"
#include "primitives.h"

#pragma GCC visibility push(hidden)

/* A class of the model. Its `likes` are other classes, such as subclasses, of which all that is assumed of it holds too. */
#define MOST_LIKES 8
typedef struct Class {
  VALUE exact, likes[MOST_LIKES];
} Class;

/* What a generic call reaches. linking.rb has the same list. */
enum { TARGET_RUBY, TARGET_C, TARGET_BUILT_IN, TARGET_ATTRIBUTE, TARGET_MEMBER };

typedef struct Way {
  VALUE klass;
  int target;
  int member; /* of a Struct */
} Way;

/* A place where compiled code may need CRuby. Its thunk is a Ruby method that does just what the source says there. */
typedef struct Site {
  VALUE built_in, attribute; /* the last class for each of those targets */
  Field field;
  Way last, *ways;
  ID name, thunk;
  int way_count, calls;
} Site;

/* A method that CRuby enters. Its balance is what it has saved, less what it has cost, in nanoseconds. */
typedef struct Entry {
  long balance, calls_back, exits, declined_calls;
  VALUE declined; /* the class of the last receiver for which it had no function */
} Entry;

/* The generated file defines these. */
extern Class classes[];
extern Site sites[];
extern Entry entries[];
extern VALUE literals[], constants[]; /* a constant is `undefined` unless it has the value that was expected */
extern bool is_valid[]; /* for each function, whether its assumptions hold */
extern const struct Counts {
  long classes, sites, fields, entries, literals, constants, functions;
} counts;
void define_entries(VALUE module);

#define main_object_value literals[0]
#define FLATTENED static __attribute__((flatten, noinline))
#define COLD_LABEL __attribute__((cold))

/* To Ruby, this module stands for `undefined`. */
extern VALUE bridge;
INLINE VALUE to_ruby(VALUE value) { return value == Qundef ? bridge : value; }
INLINE VALUE from_ruby(VALUE value) { return value == bridge ? Qundef : value; }

void define_support(VALUE module);
void define_hooks(VALUE module);
/* From any Ractor: something may have been redefined. */
void suspect_caches(void);

bool is_like(const Class *model, VALUE klass);

INLINE bool is_class(VALUE klass, const Class *model) {
  return LIKELY(klass == model->exact) || (model->likes[0] && is_like(model, klass));
}

/* What a compiled function is told by its caller. */
typedef struct Frame {
  long generation; /* at which its assumptions were last known to hold */
  int clauses;     /* those that wait in compiled code, which CRuby must not jump over */
} Frame;

enum { RESCUE = 1, ENSURE = 2 };
#define PROTECTED(frame, clause) (&(Frame){(frame)->generation, (frame)->clauses | (clause)})

/* A call that ends abnormally makes its caller exit. It has raised, or else its result is of an unexpected type or
 * comes after an assumption has stopped holding. For a `throw`, a `break` or a thread's end, the error is the fixnum
 * of CRuby's state, and no Ruby may run before the jump is taken up again. */
extern struct Abnormality {
  VALUE result, error;
} abnormal;

typedef struct { VALUE value; bool is_normal; } ValueOutcome;
typedef struct { Word value; bool is_normal; } WordOutcome;
typedef struct { double value; bool is_normal; } FloatOutcome;

/* The script has the exit's number, `!` for a `rescue` or `*` for an `ensure`, a letter for the representation of each
 * live value, and `;`. */
VALUE run_exit(Frame *frame, const char *script, const VALUE *live) __attribute__((cold));

INLINE bool fits(VALUE result, bool is_fitting) { return result != Qundef && (is_fitting || (abnormal.result = result, false)); }
INLINE ValueOutcome value_outcome(VALUE result) { return (ValueOutcome){result, result != Qundef}; }
INLINE WordOutcome word_outcome(VALUE result) { return (WordOutcome){unbox_fixnum(result), fits(result, is_fixnum(result))}; }
INLINE FloatOutcome float_outcome(VALUE result) { return (FloatOutcome){is_float(result) ? unbox_float(result) : 0, fits(result, is_float(result))}; }

/* Attention. The stack is known to be safe inside a window, which is closed whenever anything else needs doing. */

#define STACK_WINDOW (32 * 1024)
extern volatile uintptr_t stack_window;
extern Entry *running_entry;
extern long generation; /* it grows when an assumption stops holding */

#if RUBY_API_VERSION_CODE >= 30200
#define CONSTANT_STATE 0
#else
/* Before `const_added`, only this tells that a constant has changed. */
extern __attribute__((visibility("default"))) unsigned long long ruby_vm_global_constant_state;
#define CONSTANT_STATE ruby_vm_global_constant_state
#endif
extern unsigned long long linked_constant_state;

void attend(bool is_in_compiled_code) __attribute__((cold));
bool attend_at_poll(Frame *frame) __attribute__((cold));

INLINE bool needs_attention(void) { return !stack_window || (CONSTANT_STATE && CONSTANT_STATE != linked_constant_state); }
INLINE uintptr_t stack_position(void) { return (uintptr_t)__builtin_dwarf_cfa(); }
#define POLL_IN_LOOP(frame) (!FAILS(!stack_window) || attend_at_poll(frame))
#define POLL_AT_ENTRY(frame) (!FAILS(stack_position() - stack_window > STACK_WINDOW) || attend_at_poll(frame))

/* Entering and leaving. `leave` and `decline` give what the guard in the method gets. */

INLINE Entry *enter(Entry *entry, long cost) {
  Entry *outer = running_entry;
  running_entry = entry;
  if (cost) entry->balance -= cost;
  if (FAILS(needs_attention())) attend(false);
  return outer;
}

VALUE decline(Entry *outer, VALUE self);

INLINE VALUE leave(Entry *outer, bool is_normal, VALUE result) {
  if (UNLIKELY(!is_normal)) result = abnormal.result, abnormal.result = 0;
  if (FAILS(!stack_window)) attend(true); /* so that a tick is credited to it */
  if (outer) running_entry = outer;
  return result;
}

/* Calls back. Each gives `undefined` if it ends abnormally. The `values` of `send_from` start with the receiver. */

VALUE run_thunk(Frame *frame, Site *site, VALUE self, int count, const VALUE *values);
VALUE send_from(Frame *frame, Site *site, VALUE self, int count, const VALUE *values);
VALUE yield_to(Frame *frame, VALUE block, int count, const VALUE *values);
bool has_built_in_way(Site *site, VALUE klass);
INLINE bool reaches_built_in(Site *site, VALUE klass) { return LIKELY(klass == site->built_in) || has_built_in_way(site, klass); }
VALUE stringify(Frame *frame, VALUE value);

/* The block that CRuby passed to the entered method is this, until something needs it as a Proc. */
#define HOST_BLOCK ((VALUE)RUBY_SYMBOL_FLAG) /* the Symbol of no ID */
INLINE VALUE as_proc(VALUE block) { return block == HOST_BLOCK ? rb_block_proc() : block; }

/* Virtual objects that escape. Only Ruby can make Procs and Enumerators. */

VALUE make_in_ruby(Site *site, VALUE self, int count, const VALUE *values);
VALUE stand_in_for(VALUE klass);
VALUE copy_literal(VALUE literal, bool is_chilled);

/* ruby_code.py has its layout. */
VALUE new_environment(long size, VALUE outer, VALUE self);

INLINE VALUE hash_from(long count, const VALUE *pairs) {
  VALUE hash = rb_hash_new();
  rb_hash_bulk_insert(count, pairs, hash);
  return hash;
}

INLINE bool word_multiply_modulo(Word a, Word b, Word addend, Word modulus, Word *result) {
  Word narrow;
  if (LIKELY(word_multiply(a, b, &narrow) && word_add(narrow, addend, &narrow))) return word_modulo(narrow, modulus, result);
  if (modulus <= 0) return false;
  Word rest = ((__int128)a * b + addend) % modulus;
  *result = rest < 0 ? rest + modulus : rest;
  return true;
}

#pragma GCC visibility pop
