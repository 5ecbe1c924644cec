/* The collector's figures, for `GC.stat`, `GC::Profiler` and PYROPE_STATS. */
#include "heap/statistics.h"

#include <stdio.h>
#include <time.h>

#include "heap/pages.h"
#include "heap/vector.h"
#include "pyrope.h"

static struct {
  long young, full, allocated_bytes, marking_time, sweeping_time;
  bool was_full, was_requested;
} totals;

static bool is_logging;
static Vector collection_log;

/* A clock of processor time takes a system call, at which a busy machine often switches to another process. */
long statistics_clock(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

void statistics_reset(void) { memset(&totals, 0, sizeof totals); }

long collection_count(void) { return totals.young + totals.full; }

typedef struct Census {
  long pages, empty_pages, cells, live, marked;
} Census;

static Census take_census(void) {
  Census census = {.live = -allocator_unused_objects()};
  for (const Page *page = heap_pages; page < heap_pages + heap_page_count; page++) {
    ++*(page->state == PAGE_FREE ? &census.empty_pages : &census.pages);
    if ((page->state != PAGE_SMALL && page->state != PAGE_LARGE) || page->contents != CONTENTS_OBJECTS) continue;
    census.cells += page->cell_count;
    for (size_t word = 0; word * 64 < page->cell_count; word++) {
      census.live += __builtin_popcountl(page->live[word]);
      census.marked += __builtin_popcountl(page->marks[word]);
    }
  }
  return census;
}

void statistics_note(Collection collection) {
  ++*(collection.is_full ? &totals.full : &totals.young);
  totals.allocated_bytes += collection.young_bytes;
  totals.marking_time += collection.marked_at - collection.started_at;
  totals.sweeping_time += collection.ended_at - collection.marked_at;
  totals.was_full = collection.is_full;
  totals.was_requested = collection.is_requested;
  if (!is_logging) return;
  Census census = take_census();
  const long row[] = {collection.is_full, collection.is_requested, collection.started_at, collection.ended_at - collection.started_at,
                      heap_old_bytes, census.pages * PAGE_BYTES, census.cells};
  for (size_t index = 0; index < sizeof row / sizeof *row; index++) vector_push(&collection_log, box_fixnum(row[index]));
}

void statistics_print(void) {
  fprintf(stderr, "collector: %ld young and %ld full collections in %.1f ms; %.1f MB allocated, %.1f MB old\n",
          totals.young, totals.full, (totals.marking_time + totals.sweeping_time) / 1e6,
          (totals.allocated_bytes + heap_young_bytes) / 1e6, heap_old_bytes / 1e6);
}

/* What is known without looking at the heap. `GC.__totals` names the figures. */
PRIMITIVE(allocates) Array *heap_totals(void) {
  const VALUE figures[] = {
    box_fixnum(totals.young), box_fixnum(totals.full), box_fixnum(totals.marking_time), box_fixnum(totals.sweeping_time),
    box_fixnum(heap_objects_taken - allocator_unused_objects()), box_fixnum(totals.allocated_bytes + heap_young_bytes),
    box_fixnum(heap_young_bytes), box_fixnum(heap_young_limit), box_fixnum(heap_old_bytes),
    box_bool(totals.was_full), box_bool(totals.was_requested),
  };
  return array_from(figures, sizeof figures / sizeof(VALUE));
}

/* The fields of a Census, which takes time in proportion to the heap. */
PRIMITIVE(allocates, result.elements = long) Array *heap_census(void) {
  Census census = take_census();
  const VALUE figures[] = {box_fixnum(census.pages), box_fixnum(census.empty_pages), box_fixnum(census.cells),
                           box_fixnum(census.live), box_fixnum(census.marked)};
  return array_from(figures, sizeof figures / sizeof(VALUE));
}

PRIMITIVE(writes) void heap_log_collections(bool is_on) { is_logging = is_on; }

/* The rows that were logged since the last call, one after another. */
PRIMITIVE(writes, result.elements = long) Array *heap_take_log(void) {
  Array *rows = array_new(0);
  for (size_t index = 0; index < collection_log.length; index++) array_push(rows, collection_log.items[index]);
  collection_log.length = 0;
  return rows;
}
