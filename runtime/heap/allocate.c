/* Hands out free cells, and after a collection finds out which pages have any. Dead cells are never touched. */
#include "heap/extend.h"
#include "heap/pages.h"
#include "heap/vector.h"
#include "vm/settings.h"

/* A page with fewer free cells than this share of them is not worth allocating in. */
#define REUSE_SHARE 8
#define STRESSED_CELLS 0xffUL
#define POISON 0xf8
#define CACHE_LINE_BYTES 64
#define LARGEST_PREFETCHED_CELL 1024

Run heap_runs[CONTENTS_COUNT][SIZE_CLASS_COUNT];
size_t heap_young_bytes, heap_old_bytes, heap_old_inert_bytes, heap_objects_taken;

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
  if (size <= LARGEST_SMALL_BUFFER) return cell_size_of(size_class_of(size));
  return (size + PAGE_BYTES - 1) & ~(PAGE_BYTES - 1);
}

/* For long cells, the fewest pages that they fill exactly. */
static size_t span_for(size_t cell_size) {
  if (cell_size <= LARGEST_SMALL_OBJECT) return 1;
  int shared_bits = __builtin_ctzl(cell_size | PAGE_BYTES);
  return cell_size >> shared_bits;
}

static void continue_pages(Page *first, size_t distance) {
  for (; distance < first->span; distance++) {
    first[distance].state = PAGE_CONTINUED;
    first[distance].span = distance;
  }
}

static void set_old_bytes(Page *page, size_t bytes) {
  heap_old_bytes += bytes - page->old_bytes;
  if (page->contents == CONTENTS_BYTES) heap_old_inert_bytes += bytes - page->old_bytes;
  page->old_bytes = bytes;
}

static Page *new_pages(size_t count, PageState state, Contents contents, size_t cell_size) {
  Page *page = pages_take(count);
  *page = (Page){
    .state = state, .contents = contents, .is_resident = true, .cell_size = cell_size, .span = count, .cell_count = 1,
  };
  continue_pages(page, 1);
  forbid_memory(page_memory(page), count << PAGE_SHIFT);
  return page;
}

/* With no call of the compiler's library, where the processor is not known to have an instruction for it. */
static ALWAYS_INLINE size_t count_bits(uint64_t bits) {
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

/* Free cells were last touched a collection ago, and lie scattered among survivors where the processor does not foresee
 * them. Fetching a run's cells together overlaps the waits. */
static ALWAYS_INLINE void prefetch_run(Run run, size_t cell_size) {
  while (cell_size <= LARGEST_PREFETCHED_CELL && run.cells) {
    char *cell = run_take_cell(&run, cell_size);
    __builtin_prefetch(cell, 1);
    if (cell_size > CACHE_LINE_BYTES) __builtin_prefetch(cell + CACHE_LINE_BYTES, 1);
  }
}

/* Takes the free cells among the page's next 64 that has any. */
static ALWAYS_INLINE bool take_from_page(Page *page, Run *run) {
  while (page->cursor < page->cell_count) {
    size_t first = page->cursor, count = page->cell_count - first < 64 ? page->cell_count - first : 64;
    uint64_t cells = ~page->live[first / 64] & UINT64_MAX >> (64 - count);
    page->cursor += count;
    if (!cells) continue;
    if (UNLIKELY(settings.stress_gc)) cells &= STRESSED_CELLS << __builtin_ctzl(cells);
    page->live[first / 64] |= cells;
    *run = (Run){cells, page_memory(page) + first * page->cell_size};
    prefetch_run(*run, page->cell_size);
    size_t taken = count_bits(cells);
    heap_young_bytes += taken * page->cell_size;
    if (page->contents == CONTENTS_OBJECTS) heap_objects_taken += taken;
    return true;
  }
  return false;
}

static __attribute__((noinline)) void *find_free_cells(Contents contents, size_t size_class) {
  if (heap_young_bytes >= heap_young_limit) heap_collect_when_due();
  Run *run = &heap_runs[contents][size_class];
  for (Page **open = &open_pages[contents][size_class];; *open = (*open)->next) {
    if (!*open) {
      size_t cell_size = cell_size_of(size_class);
      Page *page = new_pages(span_for(cell_size), PAGE_SMALL, contents, cell_size);
      page->size_class = size_class;
      page->cell_count = page->span * PAGE_BYTES / cell_size;
      page->reciprocal = ((1UL << 32) + cell_size - 1) / cell_size;
      page->next = *open;
      *open = page;
    }
    if ((*open)->cursor == 0) vector_push(&young_pages, (VALUE)*open);
    if (take_from_page(*open, run)) return run_take_cell(run, (*open)->cell_size);
  }
}

void *heap_refill(Contents contents, size_t size_class) {
  Page *page = open_pages[contents][size_class];
  Run *run = &heap_runs[contents][size_class];
  bool can_go_on = page && page->cursor > 0 && heap_young_bytes < heap_young_limit;
  return can_go_on && take_from_page(page, run) ? run_take_cell(run, page->cell_size) : find_free_cells(contents, size_class);
}

void *heap_allocate_large(Contents contents, size_t size) {
  if (size <= (contents == CONTENTS_OBJECTS ? LARGEST_SMALL_OBJECT : LARGEST_SMALL_BUFFER)) {
    size_t size_class = size_class_of(size);
    Run *run = &heap_runs[contents][size_class];
    return run->cells ? run_take_cell(run, cell_size_of(size_class)) : heap_refill(contents, size_class);
  }
  size = large_span(size) << PAGE_SHIFT;
  if (heap_young_bytes + size >= heap_young_limit) heap_collect_when_due();
  Page *page = new_pages(size >> PAGE_SHIFT, PAGE_LARGE, contents, size);
  page->live[0] = 1;
  vector_push(&young_pages, (VALUE)page);
  heap_young_bytes += size;
  heap_objects_taken += contents == CONTENTS_OBJECTS;
  return page_memory(page);
}

static bool extend_pages(Page *page, char *buffer, size_t size) {
  size_t span = large_span(size), old_span = page->span;
  if (buffer != page_memory(page) || span <= old_span) return false;
  if (!pages_take_at(page + old_span, span - old_span)) return false;
  page->span = span;
  page->cell_size = span << PAGE_SHIFT;
  continue_pages(page, old_span);
  allow_memory(buffer, size);
  if (page->old_bytes) set_old_bytes(page, page->cell_size);
  heap_young_bytes += (span - old_span) << PAGE_SHIFT;
  return true;
}

size_t heap_extend(void *buffer, size_t needed, size_t wanted) {
  size_t offset = (char *)buffer - heap_base;
  if (wanted <= LARGEST_SMALL_BUFFER || offset >> PAGE_SHIFT >= heap_page_count) return 0;
  Page *page = cell_at(offset).page;
  if (page->state != PAGE_LARGE) return 0;
  if (extend_pages(page, buffer, wanted)) return wanted;
  if (heap_can_allocate(wanted)) return 0;
  size_t modest = heap_rounded_size(needed + (wanted - needed) / 8);
  if (extend_pages(page, buffer, modest)) return modest;
  if ((char *)buffer + needed > page_memory(page) + page->cell_size) return 0;
  heap_report_exhaustion();
  allow_memory(buffer, needed);
  return needed;
}

static void give_back(Page *page, Run *run) {
  if (run->cells) {
    size_t count = count_bits(run->cells);
    page->live[(page->cursor - 1) / 64] &= ~run->cells;
    if (page->contents == CONTENTS_OBJECTS) heap_objects_taken -= count;
    heap_young_bytes -= count * page->cell_size;
  }
  *run = (Run){0};
}

/* What is left of each run holds no objects, so a stray pointer must not find it live. */
void allocator_give_back_runs(void) {
  for (int contents = 0; contents < CONTENTS_COUNT; contents++) {
    for (int size_class = 0; size_class < SIZE_CLASS_COUNT; size_class++) {
      Run *run = &heap_runs[contents][size_class];
      Page **open = &open_pages[contents][size_class];
      give_back(*open, run);
      if (*open && (*open)->cursor > 0) *open = (*open)->next;
    }
  }
}

size_t allocator_unused_objects(void) {
  size_t count = 0;
  for (int size_class = 0; size_class < SIZE_CLASS_COUNT; size_class++)
    count += count_bits(heap_runs[CONTENTS_OBJECTS][size_class].cells);
  return count;
}

static void poison_dead_cells(const Page *page) {
  for (size_t index = 0; index < page->cell_count; index++) {
    if (!bit_is_set(page->live, index) || bit_is_set(page->marks, index)) continue;
    char *cell = page_memory(page) + index * page->cell_size;
    allow_memory(cell, page->cell_size);
    memset(cell, POISON, page->cell_size);
    forbid_memory(cell, page->cell_size);
  }
}

static void sweep_page(Page *page) {
  if (IS_SANITIZED || UNLIKELY(settings.stress_gc)) poison_dead_cells(page);
  size_t survivors = 0;
  for (size_t word = 0; word * 64 < page->cell_count; word++) {
    page->live[word] = page->marks[word];
    survivors += count_bits(page->marks[word]);
  }
  set_old_bytes(page, survivors * page->cell_size);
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
