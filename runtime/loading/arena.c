#include "loading/arena.h"

#include <stdint.h>
#include <string.h>

#include "platform/memory.h"

#define ARENA_BYTES (16UL << 20)

typedef struct Block {
  size_t size;
  _Alignas(16) char bytes[];
} Block;

static char *start;
static size_t extent, used;
static bool is_open;

void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size), *__real_realloc(void *memory, size_t size);
void __real_free(void *memory);

bool arena_open(void) {
  start = memory_reserve(NULL, ARENA_BYTES);
  extent = start ? ARENA_BYTES : 0;
  return is_open = start;
}

void arena_close(void) { is_open = false; }

static bool is_in_arena(const void *memory) { return (uintptr_t)memory - (uintptr_t)start < extent; }
static Block *block_of(void *memory) { return (Block *)memory - 1; }

/* Nothing is used twice, so it is all zeros. */
static void *take(size_t size) {
  if (size > extent - used - 2 * sizeof(Block)) return NULL;
  Block *block = (Block *)(start + used);
  block->size = size;
  used += sizeof(Block) + (size + sizeof(Block) - 1) / sizeof(Block) * sizeof(Block);
  return block->bytes;
}

void *__wrap_malloc(size_t size) { return is_open ? take(size) : __real_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) { return is_open ? take(count * size) : __real_calloc(count, size); }

/* Zeros take no room in the saved heap. */
void __wrap_free(void *memory) {
  if (!is_in_arena(memory)) __real_free(memory);
  else if (is_open) memset(block_of(memory), 0, sizeof(Block) + block_of(memory)->size);
}

void *__wrap_realloc(void *memory, size_t size) {
  if (!is_in_arena(memory)) return memory ? __real_realloc(memory, size) : __wrap_malloc(size);
  void *larger = __wrap_malloc(size);
  if (!larger) return NULL;
  memcpy(larger, memory, size < block_of(memory)->size ? size : block_of(memory)->size);
  __wrap_free(memory);
  return larger;
}
