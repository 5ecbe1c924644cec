/* Runs the host's calls. Ruby code runs on a stack of its own, which CRuby's collector must never be on; values are
 * copied on the host's. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "extension/pairs.h"
#include "heap/mark.h"
#include "heap/vector.h"
#include "system/stack_pool.h"
#include "system/stack_switch.h"
#include "vm/settings.h"

#define MOST_VALUES 16
/* How deep the guest may go on the host's stack, as it does to hash a key. */
#define BORROWED_STACK (48 * 1024)
#define MOST_WITHDRAWALS 16

/* In nanoseconds. */
#define COST_OF_CALL 150
#define MOST_DEBT (1000 * 1000L)
#define MOST_SAVINGS (200 * MOST_DEBT)

/* What the last unit evaluates to; src/pyrope/extension/guest.py writes it. */
enum { PLAN_OPAQUE, PLAN_MODULES, PLAN_OWN_COUNT, PLAN_ENTRIES, PLAN_DESCRIPTION };
enum { ENTRY_NAME, ENTRY_LINE, ENTRY_VARIANTS };
enum { VARIANT_WRAPPER, VARIANT_SHAPES };
enum { SHAPE_ANY, SHAPE_FIXNUM, SHAPE_FLOAT, SHAPE_STRING, SHAPE_FIXNUMS, SHAPE_FLOATS };

/* A wrapper that was compiled for parameters of these shapes. */
typedef struct Variant {
  Method *wrapper;
  uint8_t shapes[MOST_VALUES];
} Variant;

typedef struct EntryState {
  Variant *variants; /* the last fits any call */
  Symbol name;
  long line;
  uint32_t checked_class;
  long balance; /* in nanoseconds */
  long completed, withdrawn;
} EntryState;

volatile bool guest_is_busy;

static Stack stack;
static void *guest_pointer, *host_pointer;
static Frame root;
static Array *plan;
static EntryState *entries;

static struct {
  Method *wrapper;
  int count;
  VALUE *values;
  VALUE result;
  bool wants_interrupts, must_withdraw;
} job;

typedef struct Call {
  EntryState *entry;
  HostValue bindings;
  const HostValue *values;
  HostValue *result;
  long running; /* in nanoseconds */
} Call;

static Call call;

static Array *plan_part(int index) { return (Array *)array_get(plan, index); }

static void use_stack(void *top, uintptr_t limit) {
  context.stack_top = top;
  context.check_limit = context.stack_limit = limit;
}

static bool is_on_guest_stack(void) { return context.stack_top == stack.top; }

/* Stands in for `Runtime.interrupt`. */
static VALUE interrupt(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv,
                       VALUE block) {
  (void)caller, (void)callee, (void)arguments, (void)argv, (void)block;
  if (!is_on_guest_stack() || !job.wrapper) return NIL;
  job.wants_interrupts = !job.must_withdraw;
  if (job.wants_interrupts) stack_switch(&guest_pointer, host_pointer);
  return job.must_withdraw ? jump_throw(caller, self, NIL) : NIL;
}

static VALUE boot_and_load(void) {
  heap_boot(stack.top);
  if (!boot(&root)) return UNWIND;
  Module *runtime = dispatch_class(runtime_module());
  Method *handler = method_new(runtime, SYMBOL("interrupt"), METHOD_BUILTIN, interrupt, VISIBILITY_PUBLIC);
  method_store(runtime, SYMBOL("interrupt"), (VALUE)handler);
  Array *codes = program_codes();
  VALUE result = NIL;
  for (long index = 0; index < array_length(codes) && result != UNWIND; index++) {
    Code *code = (Code *)array_get(codes, index);
    result = environment_run(&root, environment_new(code, main_object(), lexical_top_level(), NIL));
  }
  return result;
}

static void serve(void) {
  job.result = boot_and_load();
  for (;;) {
    stack_switch(&guest_pointer, host_pointer);
    VALUE values[MOST_VALUES];
    for (int index = 0; index < job.count; index++) values[index] = job.values[index];
    job.result = call_entry(&root, job.wrapper, values[0], job.count - 1, values + 1, NIL);
  }
}

/* While the guest waits here it allocates nothing, so its stack needs no scanning. */
static ALWAYS_INLINE VALUE run_job(HostValue bindings) {
  void *top = context.stack_top;
  uintptr_t limit = context.stack_limit;
  use_stack(stack.top, (uintptr_t)stack.bottom + STACK_RESERVE);
  job.must_withdraw = false;
  for (;;) {
    job.wants_interrupts = false;
    stack_switch(&host_pointer, guest_pointer);
    if (LIKELY(!job.wants_interrupts)) break;
    uint64_t before = host_fingerprint(bindings);
    job.must_withdraw = !host_check_interrupts() || host_fingerprint(bindings) != before;
  }
  use_stack(top, limit);
  return job.must_withdraw ? UNWIND : job.result;
}

/* The collector scans the host's stack up to the frame that has this, whose callees hold the guest's values. */
#define BORROW_HOST_STACK() use_stack(__builtin_frame_address(0), stack_pointer() - BORROWED_STACK)
/* Prevents a tail call. */
#define KEEP_FRAME() __asm__ volatile("")

static void print_tallies(void) {
  for (long index = 0; index < array_length(plan_part(PLAN_ENTRIES)); index++) {
    const EntryState *entry = &entries[index];
    const SymbolEntry *name = symbol_entry(entry->name);
    fprintf(stderr, "pyrope: line %ld, %.*s: %ld completed on copies, %ld withdrawn%s\n", entry->line,
            (int)name->length, name->bytes, entry->completed, entry->withdrawn,
            guest_is_wasteful(index) ? ", and no more copies" : "");
  }
}

static Variant *read_variants(Array *list) {
  Variant *variants = checked_calloc(array_length(list), sizeof *variants);
  for (long index = 0; index < array_length(list); index++) {
    Array *variant = (Array *)array_get(list, index), *shapes = (Array *)array_get(variant, VARIANT_SHAPES);
    variants[index].wrapper = method_lookup(class_table[CLASS_Object], array_get(variant, VARIANT_WRAPPER));
    for (long at = 0; at < array_length(shapes); at++) variants[index].shapes[at] = unbox_fixnum(array_get(shapes, at));
  }
  return variants;
}

static __attribute__((noinline)) bool start(HostValue *description) {
  guest_pointer = stack_prepare(stack.top, serve);
  VALUE result = run_job(host_no_items);
  if (result == UNWIND) return false;
  plan = (Array *)result;
  heap_add_root(&plan);
  heap_add_root(&job.result);
  pairs_boot((Module *)array_get(plan, PLAN_OPAQUE));
  long count = array_length(plan_part(PLAN_ENTRIES));
  entries = checked_calloc(count + 1, sizeof *entries);
  for (long index = 0; index < count; index++) {
    Array *entry = (Array *)array_get(plan_part(PLAN_ENTRIES), index);
    entries[index].variants = read_variants((Array *)array_get(entry, ENTRY_VARIANTS));
    entries[index].name = array_get(entry, ENTRY_NAME);
    entries[index].line = unbox_fixnum(array_get(entry, ENTRY_LINE));
  }
  if (settings.stats) atexit(print_tallies);
  bool has_crossed = export_all(&root, host_no_items, array_get(plan, PLAN_DESCRIPTION), description);
  pairs_end_call();
  return has_crossed;
}

bool guest_start(HostValue *description) {
  read_settings();
  stack = stack_acquire(STACK_THREAD);
  BORROW_HOST_STACK();
  bool has_started = stack.bottom && start(description);
  KEEP_FRAME();
  return has_started;
}

static __attribute__((noinline)) void connect_modules(HostValue modules, HostValue host_main) {
  pairs_clear();
  pairs.own_count = unbox_fixnum(array_get(plan, PLAN_OWN_COUNT));
  pairs.module_count = array_length(plan_part(PLAN_MODULES));
  for (long index = 0; index < pairs.module_count; index++) {
    pairs_add(host_list(modules).items[index], array_get(plan_part(PLAN_MODULES), index));
  }
  pairs_add(host_main, main_object());
  pairs_make_lasting();
}

void guest_connect(HostValue modules, HostValue host_main) {
  BORROW_HOST_STACK();
  connect_modules(modules, host_main);
  KEEP_FRAME();
}

bool guest_adopt(HostValue binding) {
  BORROW_HOST_STACK();
  bool has_crossed = import_binding(&root, binding) && import_contents(&root, host_no_items);
  if (has_crossed) pairs_make_lasting();
  else pairs_end_call();
  return has_crossed;
}

/* Not so when the host got here by `super`, or has bound the method to something else. */
static bool reaches_entry(EntryState *entry, VALUE receiver) {
  if (LIKELY(class_id_of(receiver) == entry->checked_class)) return true;
  const Method *method = method_lookup(dispatch_class(receiver), entry->name);
  const Code *code = method ? method->callable.code : NULL;
  if (!code || (code->unit->flags & UNIT_CORE) || code_signature(code).line != entry->line) return false;
  entry->checked_class = class_id_of(receiver);
  return true;
}

static bool has_shape(VALUE value, int shape) {
  if (LIKELY(shape == SHAPE_FIXNUM)) return is_fixnum(value);
  switch (shape) {
  case SHAPE_FLOAT: return is_float(value);
  case SHAPE_STRING: return is_string(value);
  case SHAPE_FIXNUMS: return is_array(value) && is_fixnum(array_at((Array *)value, 0));
  case SHAPE_FLOATS: return is_array(value) && is_float(array_at((Array *)value, 0));
  default: return true;
  }
}

static Method *wrapper_for(const EntryState *entry, int count, const VALUE *values) {
  for (const Variant *variant = entry->variants;; variant++) {
    int index = 1;
    while (index < count && has_shape(values[index], variant->shapes[index - 1])) index++;
    if (index == count) return variant->wrapper;
  }
}

static bool cross_in(void) {
  EntryState *entry = call.entry;
  for (long index = 0; index < host_list(call.bindings).length; index++) {
    if (!import_binding(&root, host_list(call.bindings).items[index])) return false;
  }
  for (int index = 0; index < job.count; index++) {
    job.values[index] = import_value(&root, call.values[index]);
    if (job.values[index] == UNWIND || (index == 0 && !reaches_entry(entry, job.values[0]))) return false;
  }
  return import_contents(&root, call.bindings);
}

static bool cross_out(void) { return export_all(&root, call.bindings, job.result, call.result); }

static long clock_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

static __attribute__((noinline)) bool attempt(EntryState *entry, HostValue bindings, int count, const HostValue *values,
                                              HostValue *result) {
  /* It is in this frame so that the collector finds the values. */
  VALUE arguments[MOST_VALUES];
  job.values = arguments;
  job.count = count;
  call = (Call){entry, bindings ?: host_no_items, values, result, 0};
  if (!host_protect(cross_in)) return false;
  job.wrapper = wrapper_for(entry, count, arguments);
  long began = clock_nanoseconds();
  if (run_job(call.bindings) == UNWIND) return false;
  call.running = clock_nanoseconds() - began;
  return host_protect(cross_out);
}

void guest_interrupt(void) { request_interrupt(); }

/* Under stress, copying goes on however little it pays. */
bool guest_is_wasteful(long index) {
  return settings.stress_gc ? entries[index].withdrawn > MOST_WITHDRAWALS : entries[index].balance < -MOST_DEBT;
}

/* The host is taken to need twice as long as the guest. */
bool guest_call(long index, HostValue bindings, int count, const HostValue *values, HostValue *result) {
  EntryState *entry = &entries[index];
  BORROW_HOST_STACK();
  long began = clock_nanoseconds();
  bool is_complete = attempt(entry, bindings, count, values, result);
  pairs_end_call();
  long saved = (is_complete ? 2 * call.running : 0) - (clock_nanoseconds() - began) - COST_OF_CALL;
  if (saved < 0 || entry->balance < MOST_SAVINGS) entry->balance += saved;
  entry->completed += is_complete;
  entry->withdrawn += !is_complete;
  return is_complete;
}
