/* The collector's interface.
 *
 * Objects never move. Stacks are scanned conservatively, so C code registers nothing for its locals, and a pointer
 * into the middle of an object or a buffer keeps it alive. Marks are sticky: what survives one collection is old, and
 * a young collection looks inside an old object only if `store_reference` has remembered it. Of a long Array or Hash it
 * remembers only the fields that were written.
 */
#pragma once

#include "heap/poison.h"
#include "value.h"

/* What a page's cells hold. The contents of a buffer are traced by the object that owns it. */
typedef enum Contents { CONTENTS_OBJECTS, CONTENTS_VALUES, CONTENTS_BYTES, CONTENTS_COUNT } Contents;

/* Sizes up to this have a class for each multiple of 8, so a constant size needs no lookup. */
#define EXACT_SIZE_LIMIT 128
#define SIZE_CLASS_COUNT 53

/* Up to 64 free cells of one size, a bit for each. Survivors leave the free cells scattered, and a bitmap hands them out
 * with no branch that depends on where the gaps are. */
typedef struct Run {
  uint64_t cells;
  char *start;
} Run;

extern Run heap_runs[CONTENTS_COUNT][SIZE_CLASS_COUNT];

void *heap_refill(Contents contents, size_t size_class) __attribute__((returns_nonnull));
void *heap_allocate_large(Contents contents, size_t size) __attribute__((returns_nonnull));

static ALWAYS_INLINE void *run_take_cell(Run *run, size_t cell_size) {
  uint64_t cells = run->cells;
  run->cells = cells & (cells - 1);
  return run->start + (unsigned)__builtin_ctzl(cells) * (unsigned)cell_size;
}

static ALWAYS_INLINE void *heap_take_cell(Contents contents, size_t size) {
  if (size > EXACT_SIZE_LIMIT) return heap_allocate_large(contents, size);
  size_t size_class = size < 16 ? 2 : (size + 7) / 8;
  Run *run = &heap_runs[contents][size_class];
  return LIKELY(run->cells) ? run_take_cell(run, size_class * 8) : heap_refill(contents, size_class);
}

/* The memory is not cleared. Fill in an object's references before allocating anything else. */
static ALWAYS_INLINE void *heap_allocate(Contents contents, size_t size) {
  void *cell = heap_take_cell(contents, size);
  allow_memory(cell, size);
  return cell;
}

static ALWAYS_INLINE void *allocate_object(Type type, uint32_t class_id, size_t size) {
  Header *header = heap_allocate(CONTENTS_OBJECTS, size);
  *header = (Header){.class_id = class_id, .type = type};
  return header;
}

static inline void *allocate_cleared_object(Type type, uint32_t class_id, size_t size) {
  Header *header = allocate_object(type, class_id, size);
  memset(header + 1, 0, size - sizeof *header);
  return header;
}

static inline VALUE *allocate_values(size_t count) { return heap_allocate(CONTENTS_VALUES, count * sizeof(VALUE)); }
static inline void *allocate_bytes(size_t size) { return heap_allocate(CONTENTS_BYTES, size); }

/* What an allocation of this size really gets, so that growing buffers can use all of it. */
size_t heap_rounded_size(size_t size);

/* Allocation cannot fail. When the heap is full it draws on an overdraft, and the next call or loop header raises
 * NoMemoryError. What does not fit even there ends the process, so ask first about a size that may be very large. */
#define SURELY_ALLOCATED (1UL << 20)
bool heap_has_room(size_t bytes);

PRIMITIVE(reads) static inline bool heap_can_allocate(long bytes) {
  return LIKELY((size_t)bytes < SURELY_ALLOCATED) || (bytes > 0 && heap_has_room(bytes));
}

extern bool heap_is_exhausted;

static inline void heap_forget_running_out(void) { heap_is_exhausted = false; }

void heap_remember(Header *holder) COLD;
void heap_remember_store(Header *holder, VALUE value) COLD;
void heap_remember_field(Header *holder, VALUE *field) COLD;

/* Call this after writing a reference into `holder` or into its buffer, where `store_reference` does not serve. */
static ALWAYS_INLINE void write_barrier(void *holder, VALUE value) {
  if (is_heap(value) && UNLIKELY(((Header *)holder)->flags & FLAG_BARRIER)) heap_remember_store(holder, value);
}

/* Call this after writing many references, or after giving `holder` a new buffer. */
static inline void write_barrier_all(void *holder) {
  if (UNLIKELY(((Header *)holder)->flags & FLAG_BARRIER)) heap_remember(holder);
}

static ALWAYS_INLINE void store_reference(void *holder, VALUE *field, VALUE value) {
  *field = value;
  if (is_heap(value) && UNLIKELY(((Header *)holder)->flags & FLAG_BARRIER)) heap_remember_field(holder, field);
}

void heap_promote_remembered_fields(void);

/* Call this before moving references within `holder`'s buffer, since the remembered fields would not follow them. */
static inline void move_barrier(const void *holder) {
  if (((const Header *)holder)->flags & FLAG_BARRIER) heap_promote_remembered_fields();
}

/* Keeps an object alive until the next full collection, for a cache that the collector does not see. */
void heap_promote(VALUE value);

/* Keeps alive whatever the variable at this address refers to, for good. */
void heap_add_root(void *variable);

/* Counts memory that a Foreign holds outside the heap towards the next collection. */
void heap_count_external(size_t bytes);

/* State that belongs to C. `mark` calls the functions below; `finalize` must not touch the heap. Either may be NULL.
 * Call write_barrier_all after anything that `mark` would find has changed. */
typedef struct ForeignType {
  const char *name;
  void (*mark)(Foreign *);
  void (*finalize)(Foreign *);
} ForeignType;

struct Foreign {
  Header header;
  const ForeignType *type;
};

/* `size` is that of a struct that starts with a Foreign. The rest is cleared. */
void *foreign_new(const ForeignType *type, size_t size);

void heap_mark(VALUE value);
void heap_mark_buffer(const void *pointer);
void heap_mark_conservatively(const void *start, const void *end);

/* Marks what the C data of an object with FLAG_C_ACCESS refers to. The C API sets it. It may call `heap_remember`, to
 * have the object traced again at the next young collection. */
extern void (*heap_trace_c_data)(VALUE object);

/* A table whose entries do not keep objects alive. `sweep` runs after each marking, and drops what did not survive. */
void heap_add_weak_table(void (*sweep)(bool full));
bool heap_survives(VALUE value);

PRIMITIVE(writes) void heap_collect(bool full);

/* Turns the automatic collections off or on, and returns whether they were off. */
PRIMITIVE(writes) bool heap_disable(bool disabled);

/* Every object that the last collection left, or that was made since; the runtime's own included. */
PRIMITIVE(allocates) Array *heap_objects(void);
void heap_each_object(void (*visit)(VALUE object, void *state), void *state);
