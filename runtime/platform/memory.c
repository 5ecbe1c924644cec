#include "platform/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define LARGEST_MAIN_STACK (8UL << 20)
#define SMALLEST_MAIN_STACK (256UL << 10)

static void *mapped(void *memory) { return memory == MAP_FAILED ? NULL : memory; }

static void *map(void *place, size_t bytes, int flags) {
  return mapped(mmap(place, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0));
}

#define MOST_PLACED 8
#define PLACE_ALIGNMENT (2UL << 20)

static Reservation placed[MOST_PLACED + 1];
static size_t placed_count;
static char *next_place;

void memory_place_from(char *place) { next_place = place; }
const Reservation *memory_placed(void) { return placed; }

bool memory_stop_placing(void) {
  bool were_all_placed = next_place;
  next_place = NULL;
  return were_all_placed;
}

void *memory_reserve(void *place, size_t bytes) {
  char *memory = map(next_place ?: place, bytes, 0);
  if (!next_place || memory != next_place || placed_count == MOST_PLACED) return next_place = NULL, memory;
  placed[placed_count++] = (Reservation){memory, bytes};
  next_place += (bytes + PLACE_ALIGNMENT - 1) & -PLACE_ALIGNMENT;
  return memory;
}

bool memory_reserve_at(void *place, size_t bytes) { return map(place, bytes, MAP_FIXED_NOREPLACE); }

void *memory_reserve_forbidden(size_t bytes) {
  return mapped(mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

bool memory_allow(void *start, size_t bytes) { return mprotect(start, bytes, PROT_READ | PROT_WRITE) == 0; }

void *memory_map_file(int descriptor, long offset, size_t bytes, bool is_writable, bool is_shared) {
  int flags = (is_shared ? MAP_SHARED : MAP_PRIVATE) | (descriptor < 0 ? MAP_ANONYMOUS : 0);
  return mapped(mmap(NULL, bytes, is_writable ? PROT_READ | PROT_WRITE : PROT_READ, flags, descriptor, offset));
}

void memory_release(void *start, size_t bytes) { munmap(start, bytes); }

void memory_use_huge_pages(void *start, size_t bytes, bool is_wanted) {
  madvise(start, bytes, is_wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

void memory_populate(void *start, size_t bytes) {
  enum { POPULATE_WRITE = 23 }; /* which older C libraries have no name for */
  madvise(start, bytes, POPULATE_WRITE);
}

/* On arm64 the kernel's pages may be larger than the heap's, and it would round the size up into a neighbour. */
void memory_discard(void *start, size_t bytes) {
  size_t unit = getpagesize(), head = -(size_t)start % unit;
  if (head > bytes) head = bytes;
  size_t tail = (bytes - head) % unit;
  memset(start, 0, head);
  madvise((char *)start + head, bytes - head - tail, MADV_DONTNEED);
  memset((char *)start + bytes - tail, 0, tail);
}

static size_t limit_on(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

size_t memory_limit(void) {
  size_t addresses = limit_on(RLIMIT_AS), data = limit_on(RLIMIT_DATA);
  return addresses < data ? addresses : data;
}

size_t memory_installed(void) {
  struct sysinfo system;
  return sysinfo(&system) == 0 ? (system.totalram + system.totalswap) * system.mem_unit : SIZE_MAX;
}

/* Has the kernel write there. If the stack cannot grow so far, that is an error, where our own write would be SIGSEGV. */
static bool grow_stack_to(char *place) { return syscall(SYS_uname, place) == 0; }

/* The main stack grows on demand, which fails once the process has used up its addresses or has lowered its limits.
 * The arguments and the environment may take a quarter of it. Libraries check no limit, so a sixteenth more is claimed. */
size_t memory_claim_main_stack(char *top) {
  size_t size = limit_on(RLIMIT_STACK) < LARGEST_MAIN_STACK ? limit_on(RLIMIT_STACK) : LARGEST_MAIN_STACK;
  while (size > SMALLEST_MAIN_STACK && !grow_stack_to(top - size / 16 * 13)) size -= size / 8;
  return size / 4 * 3;
}
