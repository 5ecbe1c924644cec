#include "platform/stack_pool.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "heap/heap.h"
#include "platform/memory.h"

#define POOL_CAPACITY 1024

/* What a stack in use counts towards the next collection, which is what finds the dropped fibers. */
#define STACK_WEIGHT (16 * 1024)

/* Stacks start at staggered offsets, or their hot ends would all compete for the same lines of the cache. */
#define STAGGER_STEP 192
#define STAGGER_COUNT 8

/* Beneath a stack's stated bottom. Libraries check no limit, and GMP takes hundreds of kilobytes for large numbers. */
#define LIBRARY_ROOM (448 * 1024)

static const size_t sizes[STACK_KIND_COUNT] = {
  [STACK_FIBER] = 1536 * 1024 + LIBRARY_ROOM, [STACK_THREAD] = 4096 * 1024 + LIBRARY_ROOM,
};

static struct Pool {
  Stack stacks[POOL_CAPACITY];
  size_t count;
} pools[STACK_KIND_COUNT];

/* Once the system has refused a stack, the rest of the program needs what spare ones would hold. */
static size_t pool_limit = POOL_CAPACITY;
#define SCARCE_POOL_LIMIT 4

static void unmap(StackKind kind, Stack stack) { munmap(stack.bottom - LIBRARY_ROOM, sizes[kind]); }

/* Under a limit on addresses, stacks leave this share of it for `malloc` and the parser. */
#define SPARED_SHARE 128

static bool has_addresses_to_spare(size_t bytes) {
  size_t limit = memory_limit();
  if (limit == SIZE_MAX) return true;
  void *probe = memory_reserve(NULL, bytes += limit / SPARED_SHARE);
  return probe && munmap(probe, bytes) == 0;
}

static Stack map(StackKind kind) {
  static unsigned made;
  if (made % 4 == 0 && !has_addresses_to_spare(sizes[kind])) return (Stack){0};
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
  char *memory = mmap(NULL, sizes[kind], PROT_READ | PROT_WRITE, flags, -1, 0);
  if (memory == MAP_FAILED) return (Stack){0};
  Stack stack = {memory + LIBRARY_ROOM, memory + sizes[kind] - made++ % STAGGER_COUNT * STAGGER_STEP};
  if (kind == STACK_THREAD) memory_use_huge_pages(memory, sizes[kind], false);
  if (mprotect(memory, getpagesize(), PROT_NONE) == 0) return stack;
  unmap(kind, stack);
  errno = ENOMEM;
  return (Stack){0};
}

Stack stack_acquire(StackKind kind) {
  struct Pool *pool = &pools[kind];
  if (pool->count) return pool->stacks[--pool->count];
  heap_count_external(STACK_WEIGHT);
  Stack stack = map(kind);
  if (stack.bottom) return stack;
  pool_limit = SCARCE_POOL_LIMIT;
  heap_collect(true);
  return pool->count ? pool->stacks[--pool->count] : map(kind);
}

void stack_release(StackKind kind, Stack stack) {
  struct Pool *pool = &pools[kind];
  allow_memory(stack.bottom, stack.top - stack.bottom); /* its frames were abandoned */
  while (pool->count >= pool_limit) unmap(kind, pool->stacks[--pool->count]);
  pool->stacks[pool->count++] = stack;
}
