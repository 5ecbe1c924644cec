/* The heap's memory: one reserved range of addresses, cut into pages. A small page holds cells of one size; for long
 * buffers it goes on over a few more pages. A large allocation is one cell that spans whole pages. */
#pragma once

#include "heap/heap.h"

#define PAGE_SHIFT 15
#define PAGE_BYTES (1UL << PAGE_SHIFT)
#define LARGEST_SMALL_OBJECT 8192
#define LARGEST_SMALL_BUFFER 65536
#define BITMAP_WORDS (PAGE_BYTES / 16 / 64)

typedef enum PageState { PAGE_FREE, PAGE_SMALL, PAGE_LARGE, PAGE_CONTINUED } PageState;

typedef struct Page {
  uint8_t state, contents, size_class;
  bool is_resident;
  uint16_t cell_count;
  uint16_t cursor;     /* the allocator has looked at the cells before it */
  uint32_t reciprocal; /* 2**32 / cell_size, rounded up; 0 for a large cell */
  uint32_t span;       /* of a first page, how many there are; of a continued one, the distance back to the first */
  size_t cell_size;
  size_t old_bytes;
  struct Page *next;
  uint64_t marks[BITMAP_WORDS];
  uint64_t live[BITMAP_WORDS]; /* marked by the last collection, or allocated since */
} Page;

extern char *heap_base;
extern Page *heap_pages;
extern size_t heap_page_count; /* of those that were ever used */

static inline char *page_memory(const Page *page) { return heap_base + ((size_t)(page - heap_pages) << PAGE_SHIFT); }
static inline size_t cell_index(const Page *page, size_t offset) {
  return (offset & (PAGE_BYTES - 1)) * page->reciprocal >> 32;
}

typedef struct Cell {
  Page *page;
  size_t index;
} Cell;

/* Where an offset into pages in use lies. The index may be that of the slack after the last cell. */
static ALWAYS_INLINE Cell cell_at(size_t offset) {
  Page *page = &heap_pages[offset >> PAGE_SHIFT];
  if (LIKELY(page->state != PAGE_CONTINUED)) return (Cell){page, cell_index(page, offset)};
  page -= page->span;
  return (Cell){page, (heap_base + offset - page_memory(page)) / page->cell_size};
}

static inline VALUE cell_address(Cell cell) {
  return (VALUE)page_memory(cell.page) + cell.index * cell.page->cell_size;
}

static inline bool bit_is_set(const uint64_t *bitmap, size_t index) { return bitmap[index / 64] >> index % 64 & 1; }

/* The pages for a large allocation. A very large one gets a spare page, for `heap_extend`'s last resort. */
static inline size_t large_span(size_t size) {
  return ((size + PAGE_BYTES - 1) >> PAGE_SHIFT) + (size >= SURELY_ALLOCATED);
}

void pages_boot(void);
/* Collects if it has to. */
Page *pages_take(size_t count);
/* False if any of them is in use. */
bool pages_take_at(Page *first, size_t count);
void pages_release(Page *page, size_t count);

/* Gives free memory back to the system, but for this many bytes. */
void pages_trim(size_t spare_bytes);

/* Makes the next call or loop header raise NoMemoryError. */
void heap_report_exhaustion(void) COLD;

/* Between the allocator and the collector. */
extern size_t heap_young_bytes, heap_old_bytes, heap_young_limit;
extern size_t heap_old_inert_bytes; /* the old bytes that cost nothing to mark */
extern size_t heap_objects_taken;   /* cells for objects that were ever put in runs, and not given back */
size_t allocator_unused_objects(void); /* those of them that are still waiting there */
void heap_collect_when_due(void);
void allocator_give_back_runs(void);
void allocator_sweep(bool full);
