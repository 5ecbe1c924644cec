#include "heap/pages.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include "heap/vector.h"

#define LARGEST_HEAP (256UL << 30)

/* Huge pages save page faults, but a small program should not pay two megabytes for its first object. */
#define HUGE_PAGES_FROM (4UL << 20)

char *heap_base;
Page *heap_pages;
size_t heap_page_count;

static size_t reserved_pages;
static uint64_t *used; /* a bit for each page */
static size_t lowest_free;

static void *reserve(size_t bytes) {
  void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

void pages_boot(void) {
  size_t bytes = LARGEST_HEAP;
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / 4 * 3 < bytes) bytes = limit.rlim_cur / 4 * 3;
  while (!(heap_base = reserve(bytes))) {
    bytes /= 2;
    if (bytes < HUGE_PAGES_FROM) out_of_memory();
  }
  reserved_pages = bytes >> PAGE_SHIFT;
  heap_pages = reserve(reserved_pages * sizeof(Page));
  used = reserve(reserved_pages / 8 + 8);
  if (!heap_pages || !used) out_of_memory();
  madvise(heap_pages, reserved_pages * sizeof(Page), MADV_NOHUGEPAGE);
  madvise(heap_base, HUGE_PAGES_FROM, MADV_NOHUGEPAGE);
  madvise(heap_base + HUGE_PAGES_FROM, bytes - HUGE_PAGES_FROM, MADV_HUGEPAGE);
}

bool heap_can_allocate(long bytes) {
  if (bytes < 64L << 20) return bytes >= 0;
  struct sysinfo system;
  if (sysinfo(&system) == 0 && (size_t)bytes / system.mem_unit > system.totalram + system.totalswap) return false;
  return (size_t)bytes + heap_old_bytes < reserved_pages << PAGE_SHIFT;
}

static void note_used(size_t start, size_t count) {
  for (size_t index = start; index < start + count; index++) {
    used[index / 64] |= 1UL << index % 64;
    heap_pages[index].is_resident = true;
  }
  if (start + count > heap_page_count) heap_page_count = start + count;
}

/* The lowest pages that fit, so that the young generation stays in the same cache lines. NULL if there are none. */
Page *pages_take(size_t count) {
  while (bit_is_set(used, lowest_free)) lowest_free += used[lowest_free / 64] == UINT64_MAX ? 64 - lowest_free % 64 : 1;
  size_t start = lowest_free;
  for (size_t end = start; end < start + count; end++) {
    if (start + count > reserved_pages) return NULL;
    if (bit_is_set(used, end)) start = end + 1;
  }
  note_used(start, count);
  return &heap_pages[start];
}

bool pages_take_at(Page *first, size_t count) {
  size_t start = first - heap_pages;
  if (start + count > reserved_pages) return false;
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
  if (start < lowest_free) lowest_free = start;
}

static bool is_spare(size_t index) {
  return index < heap_page_count && heap_pages[index].state == PAGE_FREE && heap_pages[index].is_resident;
}

void pages_trim(size_t spare_bytes) {
  size_t index = 0;
  for (size_t kept = 0; index < heap_page_count && kept < spare_bytes; index++)
    kept += is_spare(index) ? PAGE_BYTES : 0;
  for (; index < heap_page_count; index++) {
    size_t start = index;
    while (is_spare(index)) heap_pages[index++].is_resident = false;
    if (index > start) madvise(page_memory(&heap_pages[start]), (index - start) << PAGE_SHIFT, MADV_DONTNEED);
  }
}
