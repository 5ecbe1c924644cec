/* Runs the host's calls. Ruby code runs on a stack of its own, which CRuby's collector must never be on; values are
 * copied on the host's. */
#include <stdio.h>
#include <stdlib.h>

#include "extension/pairs.h"
#include "extension/ticker.h"
#include "heap/mark.h"
#include "heap/vector.h"
#include "system/stack_pool.h"
#include "system/stack_switch.h"
#include "vm/settings.h"

#define MOST_VALUES 16
/* How deep the guest may go on the host's stack, as it does to hash a key. */
#define BORROWED_STACK (48 * 1024)
/* Copying that takes this many times as long as the method itself is slower than CRuby. */
#define WORTHLESS_RATIO 8
#define CLOCK_NANOSECONDS 40
#define LONGEST_REST (1L << 24)

/* What src/pyrope/extension/guest.rb evaluates to. */
enum { PLAN_BRIDGE, PLAN_OPAQUE, PLAN_MODULES, PLAN_OWN_COUNT, PLAN_ENTRIES, PLAN_DESCRIPTION };
enum { ENTRY_WRAPPER, ENTRY_NAME, ENTRY_LINE };

typedef struct EntryState {
  Method *wrapper;
  Symbol name;
  long line;
  uint32_t checked_class;
  long rest, next_rest; /* calls to leave to the host, now and after the next setback */
  long completed, withdrawn, unprofitable;
} EntryState;

volatile bool guest_is_busy;

static Stack stack;
static void *guest_pointer, *host_pointer;
static Frame root;
static Array *plan;
static EntryState *entries;

static struct {
  const EntryState *entry;
  int count;
  const VALUE *values;
  VALUE result;
  bool wants_interrupts, must_withdraw;
} job;

static Array *plan_part(int index) { return (Array *)array_get(plan, index); }

static void use_stack(void *top, uintptr_t limit) {
  context.stack_top = top;
  context.check_limit = context.stack_limit = limit;
}

static bool is_on_guest_stack(void) { return context.stack_top == stack.top; }

/* Stands in for `Runtime.interrupt`. */
static VALUE interrupt(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block) {
  (void)caller, (void)callee, (void)arguments, (void)argv, (void)block;
  if (!is_on_guest_stack() || !job.entry) return NIL;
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
  Code *code = (Code *)array_get(program_codes(), 0);
  return environment_run(&root, environment_new(code, main_object(), lexical_top_level(), NIL));
}

static void serve(void) {
  job.result = boot_and_load();
  for (;;) {
    stack_switch(&guest_pointer, host_pointer);
    VALUE values[MOST_VALUES];
    for (int index = 0; index < job.count; index++) values[index] = job.values[index];
    job.result = call_entry(&root, job.entry->wrapper, array_get(plan, PLAN_BRIDGE), job.count, values, NIL);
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
    fprintf(stderr, "pyrope: line %ld, %.*s: %ld completed, %ld withdrawn, %ld not worth the copying\n", entry->line,
            (int)name->length, name->bytes, entry->completed, entry->withdrawn, entry->unprofitable);
  }
}

static __attribute__((noinline)) bool start(HostValue *description) {
  guest_pointer = stack_prepare(stack.top, serve);
  VALUE result = run_job(host_list_new(0));
  if (result == UNWIND) return false;
  plan = (Array *)result;
  heap_add_root(&plan);
  pairs_boot((Module *)array_get(plan, PLAN_OPAQUE));
  long count = array_length(plan_part(PLAN_ENTRIES));
  entries = checked_calloc(count + 1, sizeof *entries);
  for (long index = 0; index < count; index++) {
    Array *entry = (Array *)array_get(plan_part(PLAN_ENTRIES), index);
    entries[index].wrapper = method_lookup(dispatch_class(array_get(plan, PLAN_BRIDGE)), array_get(entry, ENTRY_WRAPPER));
    entries[index].name = array_get(entry, ENTRY_NAME);
    entries[index].line = unbox_fixnum(array_get(entry, ENTRY_LINE));
  }
  if (settings.stats) atexit(print_tallies);
  bool has_crossed = export_all(&root, host_list_new(0), array_get(plan, PLAN_DESCRIPTION), description);
  pairs_end_call();
  return has_crossed;
}

bool guest_start(HostValue *description) {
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
  bool has_crossed = import_binding(&root, binding) && import_contents(&root, host_list_new(0));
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

/* Each setback in a row leaves more calls to the host, so that what is wasted stays a small part of the whole. */
static void note_setback(EntryState *entry) {
  entry->rest = entry->next_rest;
  if (entry->next_rest < LONGEST_REST) entry->next_rest = 4 * entry->next_rest + 1;
}

static __attribute__((noinline)) bool attempt(EntryState *entry, HostValue bindings, int count, const HostValue *values,
                                              HostValue *result) {
  long binding_count = host_list(bindings).length;
  for (long index = 0; index < binding_count; index++) {
    if (!import_binding(&root, host_list(bindings).items[index])) return false;
  }
  VALUE arguments[MOST_VALUES];
  for (int index = 0; index < count; index++) {
    arguments[index] = is_fixnum(values[index]) ? values[index] : import_value(&root, values[index]);
    if (arguments[index] == UNWIND || (index == 0 && !reaches_entry(entry, arguments[0]))) return false;
  }
  if ((binding_count > 0 || pair_count() > pairs.lasting_count) && !import_contents(&root, bindings)) return false;
  bool is_timed = pair_count() > pairs.lasting_count;
  long began = is_timed ? clock_nanoseconds() : 0;
  job.entry = entry;
  job.count = count;
  job.values = arguments;
  VALUE value = run_job(bindings);
  long running = is_timed ? clock_nanoseconds() - began - CLOCK_NANOSECONDS : 0;
  if (value == UNWIND || !export_all(&root, bindings, value, result)) return false;
  if (is_timed && clock_nanoseconds() - pairs.first_crossing_time > (WORTHLESS_RATIO + 1) * running) {
    entry->unprofitable++;
    note_setback(entry);
  } else {
    entry->next_rest = 0;
  }
  return true;
}

bool guest_call(long index, HostValue bindings, int count, const HostValue *values, HostValue *result) {
  EntryState *entry = &entries[index];
  if (entry->rest > 0) {
    entry->rest--;
    return false;
  }
  if (UNLIKELY(!ticker_is_running)) ticker_start();
  BORROW_HOST_STACK();
  bool is_complete = attempt(entry, bindings, count, values, result);
  if (pair_count() > pairs.lasting_count) pairs_end_call();
  if (LIKELY(is_complete)) {
    entry->completed++;
  } else {
    entry->withdrawn++;
    note_setback(entry);
  }
  return is_complete;
}

void guest_abandon_call(void) { pairs_end_call(); }
