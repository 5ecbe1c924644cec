/* What compiled code needs while it runs on CRuby's own objects. docs/extensions.md has the outline. */
#pragma once

#include "numbers.h"

#pragma GCC visibility push(hidden)

#define HAS_SHAPES (RUBY_API_VERSION_CODE >= 30200)

/* Where an instance variable was last found. With `change`, where it is to be added. */
typedef struct Field {
  VALUE layout;
  long index;
  VALUE change; /* to the object's flags */
  ID name;      /* until the literals are loaded, its index among them */
} Field;

/* What a call reaches. Higher numbers are the file's own methods. resolver.rb has the same list. */
enum { TARGET_RUBY, TARGET_C, TARGET_BUILT_IN, TARGET_ATTRIBUTE, TARGET_MEMBER, TARGET_OWN };

typedef struct Way {
  VALUE klass, name;
  int target;
  int member; /* of a Struct */
} Way;

#define MOST_EXPECTED 4

/* A place where compiled code may need CRuby. Its thunk is a Ruby method that does just what the source says there. */
typedef struct Site {
  VALUE expected[MOST_EXPECTED], built_in; /* a class for each of the targets that the code here expects */
  VALUE record; /* a class of Structs that hold the member inside them */
  long member;
  Way last, *ways;
  VALUE constant; /* or Qundef */
  unsigned long long constant_state;
  ID name, thunk;
  Field attribute;
  int way_count, calls;
} Site;

/* What a method that CRuby enters has saved, less what its calls back have cost, in nanoseconds. */
typedef struct Entry {
  long balance, calls_back;
  double share; /* of its time, that it is estimated to save */
} Entry;

/* The generated file defines these. `intact` has the class of each set of core methods, until one is redefined. */
extern Site sites[];
extern Field fields[];
extern Entry entries[];
extern VALUE literals[], intact[];
extern long tallies[];
extern const struct Counts {
  long sites, fields, entries, literals, intact, tallies;
} counts;
void define_entries(VALUE module);

void define_support(VALUE module);
void define_fields(void);
void define_hooks(VALUE module);
/* From any Ractor: something may have been redefined. */
void suspect_caches(void);

/* Attention. The stack is known to be safe inside a window, which is closed whenever anything else needs doing. */

#define STACK_WINDOW (32 * 1024)
extern volatile uintptr_t stack_window;
extern Entry *running_entry;
void attend(bool is_in_compiled_code);

INLINE void poll_in_loop(void) {
  if (__builtin_expect(!stack_window, 0)) attend(true);
}

INLINE void poll_in_recursion(void) {
  char here;
  if (__builtin_expect((uintptr_t)&here - stack_window > STACK_WINDOW, 0)) attend(true);
}

INLINE void resume(Entry *entry) {
  running_entry = entry;
  if (__builtin_expect(!stack_window, 0)) attend(false);
}

INLINE void enter(Entry *entry, long cost) {
  if (cost) entry->balance -= cost;
  resume(entry);
}

/* The C compiler drops a variable after its last use, but a Ruby local keeps its object until the method ends. So the
 * object is also stored in a volatile slot of the stack, where the collector finds it. A method's receiver is
 * kept in that way by its caller. A value that is expected to be a number is tested first, which is often free,
 * and listing.py drops the statement where the value is known to be one. */
#define KEEP_UNLESS_FIXNUM(slot, value) (UNLIKELY(!FIXNUM_P(value)) ? (void)(slot = (value)) : (void)0)
#define KEEP_UNLESS_NUMBER(slot, value) (UNLIKELY((value) != UNBOXED) ? KEEP_UNLESS_FIXNUM(slot, value) : (void)0)

/* For a profile. */
INLINE void observe(long *counts, VALUE value) {
  counts[value == UNBOXED || RB_FLOAT_TYPE_P(value) ? 1 : is_integer(value) ? 0 : 2]++;
}

/* Calls. `values` of `send_from` start with the receiver. */

VALUE run_thunk(Site *site, VALUE self, int count, const VALUE *values);
VALUE send_from(Site *site, VALUE self, int count, const VALUE *values);
VALUE yield_to_host(int count, const VALUE *values);
VALUE find_constant(Site *site, VALUE self);

/* A thunk that shares variables gets them in an Array, after the way in which it ended. */
enum { ENDED_BY_RETURN, ENDED_NORMALLY, ENDED_BY_NEXT, ENDED_BY_BREAK };
/* If it unwinds, the caller takes its variables back and then calls `rb_jump_tag`. */
VALUE run_fragment(Site *site, VALUE self, int count, const VALUE *values, bool with_block, int *unwinding);

/* See parts.py. */
typedef struct Part {
  VALUE (*body)(void *variables, VALUE key, VALUE value);
  void *variables;
  VALUE hash, ending;
} Part;

/* Gives the exception that ended it, or nil. */
VALUE run_part(Part *part);
VALUE result_of_stopped_loop(VALUE error);

/* The code expects `count` of the file's methods, and then perhaps an attribute. */
int find_target(Site *site, VALUE receiver, int count);

INLINE int target_among(Site *site, VALUE receiver, bool is_known_heap, int count, bool has_attribute) {
  if (LIKELY(is_known_heap || is_heap(receiver))) {
    VALUE klass = RBASIC(receiver)->klass;
#pragma GCC unroll 4
    for (int index = 0; index < count + has_attribute && index < MOST_EXPECTED; index++) {
      if (LIKELY(klass == site->expected[index])) return index < count ? TARGET_OWN + index : TARGET_ATTRIBUTE;
    }
  }
  return find_target(site, receiver, count);
}

int target_by_name(Site *site, VALUE receiver, VALUE name);

/* Whether the call reaches the method that Object, Kernel or Module has by nature. */
INLINE bool is_built_in(Site *site, VALUE receiver) {
  if (LIKELY(is_heap(receiver) && RBASIC(receiver)->klass == site->built_in)) return true;
  return receiver != UNBOXED && find_target(site, receiver, MOST_EXPECTED) == TARGET_BUILT_IN;
}

#if HAS_SHAPES
#define CONSTANT_STATE 0
#else
/* Before `const_added`, only this tells that a constant has changed. */
extern __attribute__((visibility("default"))) unsigned long long ruby_vm_global_constant_state;
#define CONSTANT_STATE ruby_vm_global_constant_state
#endif

INLINE VALUE constant_at(Site *site, VALUE self) {
  bool is_cached = site->constant != Qundef && (HAS_SHAPES || site->constant_state == CONSTANT_STATE);
  return LIKELY(is_cached) ? site->constant : find_constant(site, self);
}

/* Instance variables, and the members of Structs. */

bool holds_members_inside(VALUE klass);
INLINE VALUE *words_of(VALUE object) { return (VALUE *)(RBASIC(object) + 1); }
INLINE VALUE member_at(const Site *site, VALUE record) { return words_of(record)[site->member]; }

VALUE read_field_slowly(VALUE object, Field *field);
bool write_field_slowly(VALUE object, Field *field, VALUE value);

#if RUBY_API_VERSION_CODE >= 40000
#define SLOTS ROBJECT_FIELDS
#define SLOTS_FLAG ROBJECT_HEAP
#else
#define SLOTS ROBJECT_IVPTR
#define SLOTS_FLAG ROBJECT_EMBED
#endif

#define SHAPE_BITS (~(VALUE)0 << 32)

/* Objects with the same layout have each variable at the same index, if they have room for it. */
INLINE VALUE layout_of(VALUE object) {
#if HAS_SHAPES
  return RBASIC(object)->flags & (SHAPE_BITS | RUBY_T_MASK | RUBY_FL_FREEZE | SLOTS_FLAG);
#else
  return RBASIC(object)->klass | (RBASIC(object)->flags & RUBY_FL_FREEZE) / RUBY_FL_FREEZE;
#endif
}

INLINE bool has_field(VALUE object, const Field *field) {
#if HAS_SHAPES
  return layout_of(object) == field->layout;
#else
  return layout_of(object) == field->layout && field->index < ROBJECT_NUMIV(object);
#endif
}

INLINE void store(VALUE holder, VALUE *slot, VALUE value) {
  *slot = value;
  if (is_heap(value)) RB_OBJ_WRITTEN(holder, Qundef, value);
}

INLINE VALUE field_value(VALUE object, const Field *field) {
  VALUE value = SLOTS(object)[field->index];
  return !HAS_SHAPES && value == Qundef ? Qnil : value;
}

INLINE void fill_field(VALUE object, const Field *field, VALUE value) {
  if (HAS_SHAPES && field->change) RBASIC(object)->flags ^= field->change;
  store(object, &SLOTS(object)[field->index], value);
}

INLINE VALUE read_field(VALUE object, Field *field, bool is_known_heap) {
  bool is_cached = (is_known_heap || is_heap(object)) && has_field(object, field);
  return LIKELY(is_cached) ? field_value(object, field) : read_field_slowly(object, field);
}

/* False if the object is frozen. */
INLINE bool write_field(VALUE object, Field *field, VALUE value, bool is_known_heap) {
  bool is_cached = (is_known_heap || is_heap(object)) && has_field(object, field);
  return LIKELY(is_cached) ? fill_field(object, field, value), true : write_field_slowly(object, field, value);
}

#pragma GCC visibility pop
