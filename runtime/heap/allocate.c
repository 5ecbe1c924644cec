/* Hands out runs of free cells, and after a collection finds out which pages have any. Dead cells are never touched. */
#include "heap/pages.h"
#include "heap/vector.h"
#include "vm/settings.h"

/* A page with fewer free cells than this share of them is not worth allocating in. */
#define REUSE_SHARE 8
#define STRESSED_RUN_CELLS 8
#define POISON 0xf8

Run heap_runs[CONTENTS_COUNT][SIZE_CLASS_COUNT];
size_t heap_young_bytes, heap_old_bytes;

/* For each kind of cell, the page being allocated in and then others with room. */
static Page *open_pages[CONTENTS_COUNT][SIZE_CLASS_COUNT];
static Vector young_pages;

/* Beyond the exact sizes there are four classes to each doubling. */
static size_t size_class_of(size_t size) {
  int power = 63 - __builtin_clzl(size - 1);
  return EXACT_SIZE_LIMIT / 8 + 4 * (power - 7) + ((size - 1) >> (power - 2)) - 3;
}

static size_t cell_size_of(size_t size_class) {
  if (size_class <= EXACT_SIZE_LIMIT / 8) return size_class * 8;
  size_t step = size_class - EXACT_SIZE_LIMIT / 8 - 1;
  return (5 + step % 4) << (5 + step / 4);
}

size_t heap_rounded_size(size_t size) {
  if (size <= EXACT_SIZE_LIMIT) return size < 16 ? 16 : (size + 7) & ~7UL;
  if (size <= LARGEST_SMALL_CELL) return cell_size_of(size_class_of(size));
  return (size + PAGE_BYTES - 1) & ~(PAGE_BYTES - 1);
}

static Page *new_pages(size_t count, PageState state, Contents contents, size_t cell_size) {
  Page *page = pages_take(count);
  if (!page) {
    heap_collect(true);
    if (!(page = pages_take(count))) out_of_memory();
  }
  *page = (Page){.state = state, .contents = contents, .is_resident = true, .cell_size = cell_size, .span = count, .cell_count = 1};
  return page;
}

/* The first index from `index` on whose bit is `wanted`, or `limit`. */
static size_t find_bit(const uint64_t *bitmap, size_t index, size_t limit, bool wanted) {
  while (index < limit) {
    uint64_t word = (wanted ? bitmap[index / 64] : ~bitmap[index / 64]) >> index % 64;
    if (word) return index + __builtin_ctzl(word) < limit ? index + __builtin_ctzl(word) : limit;
    index += 64 - index % 64;
  }
  return limit;
}

static void flip_bits(uint64_t *bitmap, size_t start, size_t end) {
  while (start < end) {
    size_t count = end - start < 64 - start % 64 ? end - start : 64 - start % 64;
    bitmap[start / 64] ^= UINT64_MAX >> (64 - count) << start % 64;
    start += count;
  }
}

static bool take_run(Page *page, Run *run) {
  if (page->cursor == 0) vector_push(&young_pages, (VALUE)page);
  size_t start = find_bit(page->live, page->cursor, page->cell_count, false);
  size_t end = find_bit(page->live, start, page->cell_count, true);
  if (UNLIKELY(settings.stress_gc) && end > start + STRESSED_RUN_CELLS) end = start + STRESSED_RUN_CELLS;
  page->cursor = end;
  flip_bits(page->live, start, end);
  *run = (Run){page_memory(page) + start * page->cell_size, page_memory(page) + end * page->cell_size};
  heap_young_bytes += run->end - run->next;
  return start < end;
}

void *heap_refill(Contents contents, size_t size_class) {
  if (heap_young_bytes >= heap_young_limit) heap_collect_when_due();
  Run *run = &heap_runs[contents][size_class];
  Page **open = &open_pages[contents][size_class];
  size_t cell_size = cell_size_of(size_class);
  for (;; *open = (*open)->next) {
    if (!*open) {
      Page *page = new_pages(1, PAGE_SMALL, contents, cell_size);
      page->size_class = size_class;
      page->cell_count = PAGE_BYTES / cell_size;
      page->reciprocal = ((1UL << 32) + cell_size - 1) / cell_size;
      page->next = *open;
      *open = page;
    }
    if (take_run(*open, run)) break;
  }
  run->next += cell_size;
  return run->next - cell_size;
}

void *heap_allocate_large(Contents contents, size_t size) {
  if (size <= LARGEST_SMALL_CELL) {
    size_t size_class = size_class_of(size);
    Run *run = &heap_runs[contents][size_class];
    if (run->next == run->end) return heap_refill(contents, size_class);
    char *cell = run->next;
    run->next += cell_size_of(size_class);
    return cell;
  }
  if (heap_young_bytes >= heap_young_limit) heap_collect_when_due();
  size = heap_rounded_size(size);
  Page *page = new_pages(size >> PAGE_SHIFT, PAGE_LARGE, contents, size);
  page->live[0] = 1;
  for (size_t distance = 1; distance < page->span; distance++) {
    page[distance].state = PAGE_CONTINUED;
    page[distance].span = distance;
  }
  vector_push(&young_pages, (VALUE)page);
  heap_young_bytes += size;
  return page_memory(page);
}

/* What is left of each run holds no objects, so a stray pointer must not find it live. */
void allocator_give_back_runs(void) {
  for (int contents = 0; contents < CONTENTS_COUNT; contents++) {
    for (int size_class = 0; size_class < SIZE_CLASS_COUNT; size_class++) {
      Run *run = &heap_runs[contents][size_class];
      Page **open = &open_pages[contents][size_class];
      if (run->next != run->end) flip_bits((*open)->live, cell_index(*open, run->next - heap_base), (*open)->cursor);
      heap_young_bytes -= run->end - run->next;
      *run = (Run){0};
      if (*open && (*open)->cursor > 0) *open = (*open)->next;
    }
  }
}

static void poison_dead_cells(const Page *page) {
  for (size_t index = 0; index < page->cell_count; index++) {
    if (bit_is_set(page->live, index) && !bit_is_set(page->marks, index))
      memset(page_memory(page) + index * page->cell_size, POISON, page->cell_size);
  }
}

static void sweep_page(Page *page) {
  if (UNLIKELY(settings.stress_gc)) poison_dead_cells(page);
  size_t survivors = 0;
  for (size_t word = 0; word * 64 < page->cell_count; word++) {
    page->live[word] = page->marks[word];
    if (page->marks[word]) survivors += __builtin_popcountl(page->marks[word]);
  }
  heap_old_bytes += survivors * page->cell_size - page->old_bytes;
  page->old_bytes = survivors * page->cell_size;
  page->cursor = 0;
  if (survivors == 0) {
    pages_release(page, page->span);
  } else if ((page->cell_count - survivors) * REUSE_SHARE >= page->cell_count) {
    Page **open = &open_pages[page->contents][page->size_class];
    page->next = *open;
    *open = page;
  }
}

void allocator_sweep(bool full) {
  if (full) {
    memset(open_pages, 0, sizeof open_pages);
    for (Page *page = heap_pages + heap_page_count; page-- > heap_pages;) {
      if (page->state == PAGE_SMALL || page->state == PAGE_LARGE) sweep_page(page);
    }
  } else {
    for (size_t index = 0; index < young_pages.length; index++) sweep_page((Page *)young_pages.items[index]);
  }
  young_pages.length = 0;
}
