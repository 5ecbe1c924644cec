/* When to collect, and from which roots. */
#include <stdlib.h>

#include "heap/mark.h"
#include "heap/pages.h"
#include "heap/statistics.h"
#include "heap/vector.h"
#include "object/symbol_collection.h"
#include "pyrope.h"
#include "vm/settings.h"

/* The young generation starts small enough to stay in the cache, and grows while much of it survives. */
#define SMALLEST_YOUNG_LIMIT (1UL << 20)
#define MODEST_YOUNG_LIMIT (2UL << 20)
#define SMALLEST_FULL_LIMIT (3UL << 20)
#define STRESSED_YOUNG_LIMIT (16UL << 10)

/* Where full collections come often and find mostly garbage, both generations get up to this many times their room. */
#define LARGEST_SLACK 4
#define LARGEST_SLACK_BYTES (48UL << 20)

size_t heap_young_limit = SMALLEST_YOUNG_LIMIT;

static size_t full_limit = SMALLEST_FULL_LIMIT;
static size_t slack = 1;
static size_t surviving_bytes, cycle_allocated_bytes; /* at the last full collection, and since it */
static size_t external_bytes; /* counted since the last full collection */
static bool is_disabled, allows_full = true;
static Vector roots, weak_tables, finalizable;
static size_t old_finalizable;

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }
static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

void heap_add_root(void *variable) { vector_push(&roots, (VALUE)variable); }
void heap_add_weak_table(void (*sweep)(bool full)) { vector_push(&weak_tables, (VALUE)sweep); }

void heap_count_external(size_t bytes) {
  heap_young_bytes += bytes;
  external_bytes += bytes / 4;
}

bool heap_disable(bool disabled) {
  bool was_disabled = is_disabled;
  is_disabled = disabled;
  return was_disabled;
}

void *foreign_new(const ForeignType *type, size_t size) {
  Foreign *foreign = allocate_cleared_object(TYPE_FOREIGN, CLASS_Hidden, size);
  foreign->type = type;
  if (type->finalize) vector_push(&finalizable, (VALUE)foreign);
  return foreign;
}

static void finalize_dead_foreigns(bool full) {
  size_t kept = full ? 0 : old_finalizable;
  for (size_t index = kept; index < finalizable.length; index++) {
    Foreign *foreign = (Foreign *)finalizable.items[index];
    if (heap_survives((VALUE)foreign)) finalizable.items[kept++] = (VALUE)foreign;
    else foreign->type->finalize(foreign);
  }
  finalizable.length = old_finalizable = kept;
}

static __attribute__((noinline)) void mark_stack(void) {
  heap_mark_conservatively(__builtin_frame_address(0), context.stack_top);
}

static void mark_roots(bool full) {
  __builtin_unwind_init(); /* spills the registers, where `mark_stack` finds them */
  mark_stack();
  heap_mark(context.pending);
  heap_mark(context.error_info);
  heap_mark(context.local_state);
  for (size_t index = 0; index < roots.length; index++) heap_mark(*(VALUE *)roots.items[index]);
  for (uint32_t id = 0; id < first_collectable_class; id++) heap_mark((VALUE)class_table[id]);
  symbols_mark(full);
}

/* A heap that is still growing, as while libraries load, gains nothing from slack: what it promotes stays alive. */
static void adjust_slack(void) {
  size_t traced_bytes = heap_old_bytes - heap_old_inert_bytes;
  bool is_steady = heap_old_bytes <= surviving_bytes + (full_limit - surviving_bytes) / 3;
  static unsigned churned; /* a bit for each of the last cycles; a program's phases may take two or three */
  bool is_churning = is_steady && cycle_allocated_bytes < 8 * traced_bytes;
  if (is_churning && (churned & 7)) slack += slack < LARGEST_SLACK;
  else if (cycle_allocated_bytes > 64 * traced_bytes) slack -= slack > 1;
  churned = churned << 1 | is_churning;
}

static void set_full_limit(void) {
  external_bytes = cycle_allocated_bytes = 0;
  surviving_bytes = heap_old_bytes;
  /* The old generation may grow in proportion to what the next full collection will cost. */
  size_t growth = (heap_old_bytes - heap_old_inert_bytes) / 2 + heap_old_inert_bytes / 4;
  growth = larger(growth, smaller(growth * (slack + 1) / 2, LARGEST_SLACK_BYTES));
  full_limit = larger(SMALLEST_FULL_LIMIT, heap_old_bytes + growth);
  pages_trim(heap_young_limit + full_limit - heap_old_bytes);
}

static void set_young_limit(size_t young_bytes, size_t promoted_bytes) {
  if (promoted_bytes > young_bytes / 16) {
    size_t largest = larger(MODEST_YOUNG_LIMIT, heap_old_bytes / 8);
    largest = larger(largest, smaller(largest * slack, LARGEST_SLACK_BYTES / 2));
    heap_young_limit = smaller(2 * heap_young_limit, largest);
  } else if (promoted_bytes < young_bytes / 256) {
    heap_young_limit = larger(SMALLEST_YOUNG_LIMIT, heap_young_limit - heap_young_limit / 8);
  }
}

static void set_limits(bool full, bool is_requested, size_t young_bytes, size_t old_bytes_before) {
  cycle_allocated_bytes += young_bytes;
  if (full) {
    if (!is_requested) adjust_slack();
    set_full_limit();
  } else {
    set_young_limit(young_bytes, heap_old_bytes - old_bytes_before);
  }
  if (settings.stress_gc) heap_young_limit = STRESSED_YOUNG_LIMIT + heap_old_bytes / 256;
}

static void collect(bool full, bool is_requested) {
  long started_at = statistics_clock();
  allocator_give_back_runs();
  size_t young_bytes = heap_young_bytes, old_bytes = heap_old_bytes;
  symbols_need_marks = full && symbols_are_due();
  marking_begin(full);
  mark_roots(full);
  marking_drain();
  long marked_at = statistics_clock();
  for (size_t index = 0; index < weak_tables.length; index++) ((void (*)(bool))weak_tables.items[index])(full);
  finalize_dead_foreigns(full);
  if (symbols_need_marks) symbols_sweep();
  symbols_need_marks = false;
  allocator_sweep(full);
  heap_young_bytes = 0;
  if (full) constant_epoch++;
  set_limits(full, is_requested, young_bytes, old_bytes);
  statistics_note((Collection){full, is_requested, young_bytes, started_at, marked_at, statistics_clock()});
}

void heap_collect(bool full) { collect(full, true); }

PRIMITIVE(writes) void heap_allow_full_collections(bool is_allowed) { allows_full = is_allowed; }

void heap_collect_when_due(void) {
  if (is_disabled) return;
  bool is_stress_due = settings.stress_gc && collection_count() % 64 == 63;
  collect(allows_full && (is_stress_due || symbols_are_due() || heap_old_bytes + external_bytes >= full_limit), false);
}

/* The objects are listed first, since `visit` may allocate. */
void heap_each_object(void (*visit)(VALUE object, void *state), void *state) {
  if (is_disabled) allocator_give_back_runs();
  else heap_collect(false);
  Vector objects = {0};
  for (Page *page = heap_pages; page < heap_pages + heap_page_count; page++) {
    if ((page->state != PAGE_SMALL && page->state != PAGE_LARGE) || page->contents != CONTENTS_OBJECTS) continue;
    for (size_t index = 0; index < page->cell_count; index++) {
      if (bit_is_set(page->live, index)) vector_push(&objects, cell_address((Cell){page, index}));
    }
  }
  bool was_disabled = heap_disable(true);
  for (size_t index = 0; index < objects.length; index++) visit(objects.items[index], state);
  heap_disable(was_disabled);
  free(objects.items);
}

static void list_object(VALUE object, void *list) {
  if (object != (VALUE)list) array_push(list, object);
}

Array *heap_objects(void) {
  Array *objects = array_new(0);
  heap_each_object(list_object, objects);
  return objects;
}

void heap_boot(void *stack_top) {
  context.stack_top = stack_top;
  pages_boot();
  if (settings.stress_gc) heap_young_limit = STRESSED_YOUNG_LIMIT;
  if (settings.stats) atexit(statistics_print);
}
