#include "heap/pages.h"

#include "heap/vector.h"
#include "platform/memory.h"
#include "vm/context.h"

#define LARGEST_HEAP (256UL << 30)

/* Under a limit on addresses, a quarter is left for malloc, stacks and the parser, or up to half to make this much. */
#define LEAST_OUTSIDE (160UL << 20)

/* An address with nothing near it, where a limited heap can be lengthened. */
#define OPEN_COUNTRY ((void *)0x200000000000)

/* This share of the heap is kept back, for the program to go on in until it can raise and rescue NoMemoryError. */
#define OVERDRAFT_SHARE 16

/* A collection that leaves less than this share free would soon be followed by another, and then by ever more. */
#define BREATHING_SHARE 64

/* Huge pages save page faults. But each takes two megabytes at once, and in a virtual machine it is likely to be memory
 * that the host has taken back, which costs several times as much to touch. */
#define HUGE_PAGES_FROM (32UL << 20)

/* Past the pages of a program's start, one for small cells is sure to be filled, and is brought in by one call. */
#define POPULATED_FROM (2UL << 20)

#define SMALLEST_HEAP (4UL << 20)

char *heap_base;
Page *heap_pages;
size_t heap_page_count;

bool heap_is_exhausted;

static size_t reserved_pages;
static size_t usable_pages, usual_usable_pages; /* the rest is the overdraft */
static size_t described_pages;                  /* how far the tables go */
static size_t used_count;
static uint64_t *used; /* a bit for each page */
static size_t lowest_free;

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

void pages_boot(void) {
  size_t allowed = smaller(memory_limit(), LARGEST_HEAP), bytes = allowed;
  if (allowed < LARGEST_HEAP) bytes -= allowed / 4 > LEAST_OUTSIDE ? allowed / 4 : smaller(LEAST_OUTSIDE, allowed / 2);
  while (!(heap_base = memory_reserve(allowed < LARGEST_HEAP ? OPEN_COUNTRY : NULL, bytes &= -PAGE_BYTES))) {
    bytes /= 2;
    if (bytes < SMALLEST_HEAP) out_of_memory();
  }
  reserved_pages = bytes >> PAGE_SHIFT;
  usable_pages = usual_usable_pages = reserved_pages - reserved_pages / OVERDRAFT_SHARE;
  described_pages = smaller(allowed, 2 * bytes) >> PAGE_SHIFT;
  heap_pages = memory_reserve(NULL, described_pages * sizeof(Page));
  used = memory_reserve(NULL, described_pages / 8 + 8);
  if (!heap_pages || !used) out_of_memory();
  memory_use_huge_pages(heap_pages, described_pages * sizeof(Page), false);
  memory_use_huge_pages(heap_base, smaller(bytes, HUGE_PAGES_FROM), false);
  if (bytes > HUGE_PAGES_FROM) memory_use_huge_pages(heap_base + HUGE_PAGES_FROM, bytes - HUGE_PAGES_FROM, true);
}

static void note_used(size_t start, size_t count) {
  for (size_t index = start; index < start + count; index++) {
    used[index / 64] |= 1UL << index % 64;
    heap_pages[index].is_resident = true;
  }
  used_count += count;
  if (start + count > heap_page_count) heap_page_count = start + count;
}

/* The lowest pages that fit, so that the young generation stays in the same cache lines. NULL if there are none. */
static Page *find_pages(size_t count, size_t limit) {
  while (bit_is_set(used, lowest_free)) lowest_free += used[lowest_free / 64] == UINT64_MAX ? 64 - lowest_free % 64 : 1;
  size_t start = lowest_free;
  for (size_t end = start; start + count <= limit; end++) {
    if (end == start + count || end >= heap_page_count) return &heap_pages[start];
    if (bit_is_set(used, end)) start = end + 1;
  }
  return NULL;
}

static Page *find_pages_or_collect(size_t count) {
  Page *page = find_pages(count, usable_pages);
  if (page || count > usable_pages) return page;
  heap_collect(true);
  return find_pages(count, usable_pages);
}

bool heap_has_room(size_t bytes) {
  if (bytes >= 64UL << 20 && bytes > memory_installed()) return false;
  return find_pages_or_collect(large_span(bytes)) != NULL;
}

void heap_report_exhaustion(void) {
  heap_is_exhausted = true;
  request_urgent_interrupt();
}

/* Takes addresses that were left for others. */
static bool lengthen_heap_to(size_t count) {
  if (count <= reserved_pages) return true;
  char *end = heap_base + (reserved_pages << PAGE_SHIFT);
  if (!memory_reserve_at(end, (count - reserved_pages) << PAGE_SHIFT)) return false;
  reserved_pages = count;
  return true;
}

/* Half of what is left each time, so that the program can rescue the error more than once. */
static Page *draw_on_overdraft(size_t count) {
  heap_report_exhaustion();
  Page *page = find_pages(count, described_pages);
  size_t end = page ? page - heap_pages + count : 0;
  if (!page || !lengthen_heap_to(end)) out_of_memory();
  if (end > usable_pages) usable_pages = end;
  lengthen_heap_to(smaller(usable_pages + usual_usable_pages / OVERDRAFT_SHARE, described_pages));
  usable_pages += (reserved_pages - usable_pages + 1) / 2;
  return page;
}

Page *pages_take(size_t count) {
  Page *page = find_pages(count, usable_pages);
  if (UNLIKELY(!page)) {
    page = find_pages_or_collect(count);
    if (!page || used_count + reserved_pages / BREATHING_SHARE > usable_pages) page = draw_on_overdraft(count);
  }
  size_t offset = page_memory(page) - heap_base;
  if (count == 1 && !page->is_resident && offset >= POPULATED_FROM && offset < HUGE_PAGES_FROM)
    memory_populate(page_memory(page), PAGE_BYTES);
  note_used(page - heap_pages, count);
  return page;
}

bool pages_take_at(Page *first, size_t count) {
  size_t start = first - heap_pages;
  if (start + count > usable_pages) return false;
  for (size_t index = start; index < start + count; index++) {
    if (bit_is_set(used, index)) return false;
  }
  note_used(start, count);
  return true;
}

void pages_release(Page *page, size_t count) {
  size_t start = page - heap_pages;
  for (size_t index = start; index < start + count; index++) {
    used[index / 64] &= ~(1UL << index % 64);
    heap_pages[index].state = PAGE_FREE;
  }
  used_count -= count;
  if (start < lowest_free) lowest_free = start;
}

static bool is_spare(size_t index) {
  return index < heap_page_count && heap_pages[index].state == PAGE_FREE && heap_pages[index].is_resident;
}

void pages_trim(size_t spare_bytes) {
  if (used_count < reserved_pages / 2) usable_pages = usual_usable_pages;
  size_t index = 0;
  for (size_t kept = 0; index < heap_page_count && kept < spare_bytes; index++)
    kept += is_spare(index) ? PAGE_BYTES : 0;
  for (; index < heap_page_count; index++) {
    size_t start = index;
    while (is_spare(index)) heap_pages[index++].is_resident = false;
    if (index > start) memory_discard(page_memory(&heap_pages[start]), (index - start) << PAGE_SHIFT);
  }
}
