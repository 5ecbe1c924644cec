/* Restoring the saved heap. */
#include "loading/saved_heap.h"

#include <sys/mman.h>
#include <unistd.h>

#include "heap/pages.h"
#include "heap/vector.h"
#include "loading/arena.h"
#include "loading/blocks.h"
#include "platform/executable.h"
#include "platform/memory.h"
#include "pyrope.h"

/* Up to this many bytes are quicker to copy than to map. */
#define MOST_COPIED 12288

static int descriptor;
static off_t file_size;
static Trailer trailer;

bool saved_heap_find(void) {
  if (IS_SANITIZED || memory_limit() != SIZE_MAX || (descriptor = executable_open()) < 0) return false;
  file_size = lseek(descriptor, 0, SEEK_END);
  bool is_there = pread(descriptor, &trailer, sizeof trailer, file_size - sizeof trailer) == sizeof trailer &&
                  trailer.magic == SAVED_HEAP_MAGIC && trailer.owner == &trailer && trailer.page_size == (size_t)getpagesize();
  if (is_there) saved_heap_prepare();
  else close(descriptor);
  return is_there;
}

void saved_heap_prepare(void) {
  memory_place_from(SAVED_HEAP_PLACE);
  arena_open();
}

const void *saved_heap_owner(void) { return &trailer; }

void rehash_saved(Stretch tables) {
  interned_strings_rehash();
  for (Hash **table = (Hash **)tables.start; (char *)table < tables.start + tables.size; table++) hash_recode(*table);
}

static void load(Stretch stretch, off_t offset) {
  bool is_mapped = stretch.size > MOST_COPIED &&
                   mmap(stretch.start, stretch.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, descriptor, offset) != MAP_FAILED;
  if (!is_mapped && pread(descriptor, stretch.start, stretch.size, offset) != (ssize_t)stretch.size) out_of_memory();
}

static void map_pages(const Stretch *stretches, off_t offset) {
  for (size_t index = 0; index < trailer.stretch_count; offset += stretches[index++].size) load(stretches[index], offset);
}

static void expand_pages(const Stretch *stretches, off_t offset) {
  uint8_t *blocks = memory_map_file(descriptor, offset, trailer.page_bytes, false, false), *next = blocks;
  if (!blocks) out_of_memory();
  for (size_t index = 0; index < trailer.stretch_count; index++, next += sizeof(Block) + block_at(next).stored_size) {
    memory_populate(stretches[index].start, stretches[index].size);
    block_expand(next, stretches[index].start);
  }
  memory_release(blocks, trailer.page_bytes);
}

static void load_variables(const char *next, const char *end) {
  while (next < end) {
    Stretch stretch;
    memcpy(&stretch, next, sizeof stretch);
    memcpy(stretch.start, next += sizeof stretch, stretch.size);
    next += stretch.size;
  }
}

bool saved_heap_restore(void) {
  size_t list_bytes = trailer.stretch_count * sizeof(Stretch) + trailer.variable_bytes;
  off_t offset = file_size - sizeof trailer - list_bytes;
  size_t slack = offset % trailer.page_size;
  char *mapping = memory_stop_placing() ? memory_map_file(descriptor, offset - slack, slack + list_bytes, false, false) : NULL;
  if (mapping) {
    Stretch stretches[trailer.stretch_count];
    memcpy(stretches, mapping + slack, sizeof stretches);
    (trailer.is_compressed ? expand_pages : map_pages)(stretches, offset - trailer.page_bytes);
    load_variables(mapping + slack + sizeof stretches, mapping + slack + list_bytes);
    memory_release(mapping, slack + list_bytes);
    rehash_saved(trailer.tables);
  }
  arena_close();
  close(descriptor);
  return mapping;
}
