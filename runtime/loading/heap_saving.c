/* Making the saved heap. */
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "collection/hash_code.h"
#include "heap/pages.h"
#include "heap/statistics.h"
#include "heap/vector.h"
#include "loading/saved_heap.h"
#include "platform/executable.h"
#include "platform/memory.h"
#include "pyrope.h"

#define UNITS_BETWEEN_COLLECTIONS 6

/* Boot uses only the start of what it reserves. */
#define MOST_SAVED_BYTES (32UL << 20)
#define MOST_STRETCHES 2048

static bool is_saving;

static void put(const void *bytes, size_t size) {
  for (ssize_t written; size > 0; size -= written, bytes = (const char *)bytes + written) {
    if ((written = write(STDOUT_FILENO, bytes, size)) < 0) _exit(1);
  }
}

static bool is_zero(const char *bytes, size_t size) { return size == 0 || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0); }

/* So no leftovers lie in the unused part of a later cell, to take up room or to differ between runs. */
static void clear_dead_cells(void) {
  for (const Page *page = heap_pages; page < heap_pages + heap_page_count; page++) {
    char *memory = page_memory(page);
    if (page->state == PAGE_FREE) memory_discard(memory, PAGE_BYTES);
    for (size_t index = 0; page->state == PAGE_SMALL && index < page->cell_count; index++, memory += page->cell_size) {
      if (!bit_is_set(page->live, index) && !is_zero(memory, page->cell_size)) memset(memory, 0, page->cell_size);
    }
  }
}

static void collect(void) {
  heap_collect(true);
  clear_dead_cells();
}

void saved_heap_tidy(void) {
  static long count;
  if (is_saving && ++count % UNITS_BETWEEN_COLLECTIONS == 0) collect();
}

/* Laying a class out would otherwise write to the Code of each of its methods. */
static void note_ivars(VALUE object, void *names) {
  Code *code = has_type(object, TYPE_METHOD) ? ((Method *)object)->callable.code : NULL;
  if (code) code_collect_ivars(code, names);
}

static void note_table(VALUE object, void *tables) {
  if (is_hash(object) && ((Hash *)object)->end > 0 && !(header_of(object)->detail & HASH_UNKEYED)) vector_push(tables, object);
}

/* Gives the tables the codes for a secret that is the same in every run. */
static Stretch list_tables(void) {
  Vector tables = {0};
  heap_each_object(note_table, &tables);
  Stretch list = {(char *)tables.items, tables.length * sizeof(VALUE)};
  hash_secret[0] = hash_secret[1] = HASH_MULTIPLIER;
  symbols_rehash();
  rehash_saved(list);
  return list;
}

/* Adds the pages that are not all zeros. */
static size_t find_stretches(Stretch *stretches, size_t count, Reservation reserved, size_t page_size) {
  size_t size = reserved.size < MOST_SAVED_BYTES ? reserved.size : MOST_SAVED_BYTES;
  unsigned char is_resident[size / page_size + 1];
  if (mincore(reserved.start, size, is_resident) < 0) _exit(1);
  for (char *page = reserved.start; page < reserved.start + size; page += page_size) {
    if (!(is_resident[(page - reserved.start) / page_size] & 1) || is_zero(page, page_size)) continue;
    if (count == MOST_STRETCHES || page + page_size == reserved.start + MOST_SAVED_BYTES) _exit(1);
    if (count == 0 || stretches[count - 1].start + stretches[count - 1].size + page_size < page) stretches[count++].start = page;
    stretches[count - 1].size = page + page_size - stretches[count - 1].start;
  }
  return count;
}

/* Only the bytes that changed, as their neighbours may be the process's own. */
static size_t put_variables(const char *before) {
  size_t size, total = 0;
  char *now = executable_variables(&size);
  for (size_t start = 0, end; start < size; start = end + 1) {
    for (end = start; end < size && now[end] != before[end];) end++;
    if (end == start) continue;
    put(&(Stretch){now + start, end - start}, sizeof(Stretch));
    put(now + start, end - start);
    total += sizeof(Stretch) + end - start;
  }
  return total;
}

static __attribute__((noinline)) void put_everything(Trailer trailer, const char *before) {
  Stretch stretches[MOST_STRETCHES];
  for (const Reservation *each = memory_placed(); each->start; each++)
    trailer.stretch_count = find_stretches(stretches, trailer.stretch_count, *each, trailer.page_size);
  for (size_t index = 0; index < trailer.stretch_count; trailer.page_bytes += stretches[index++].size)
    put(stretches[index].start, stretches[index].size);
  put(stretches, trailer.stretch_count * sizeof(Stretch));
  trailer.variable_bytes = put_variables(before);
  put(&trailer, sizeof trailer);
}

void saved_heap_write(Frame *root) {
  if (IS_SANITIZED || memory_limit() != SIZE_MAX || !memory_stop_placing()) _exit(1);
  uint64_t secret[] = {hash_secret[0], hash_secret[1]};
  size_t size;
  char *variables = executable_variables(&size), *before = memory_reserve(NULL, size);
  environ = process_argv = (char **)sizeof(char *);
  clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0}); /* musl's first call stores an address of this process's */
  memcpy(before, variables, size);
  Trailer trailer = {.page_size = getpagesize(), .owner = saved_heap_owner(), .magic = SAVED_HEAP_MAGIC};
  forbid_system_calls();
  is_saving = true;
  heap_disable(true);
  if (!boot(root) || CALL_RUNTIME(root, "warm_up") == UNWIND) _exit(1);
  heap_each_object(note_ivars, table_new());
  collect();
  heap_disable(is_saving = false);
  trailer.tables = list_tables();
  memcpy(hash_secret, secret, sizeof secret);
  statistics_reset();
  set_stack_limit(context.stack_limit);
  put_everything(trailer, before);
  _exit(0);
}
