/* Memory outside the heap, and the collector's roots. */
#include <malloc.h>

#include "boundary.h"
#include "heap/statistics.h"
#include "heap/vector.h"

/* Other system threads allocate too. An update that is lost only moves a collection a little. */
static long uncounted;

static inline void note(long bytes) {
  long total = __atomic_load_n(&uncounted, __ATOMIC_RELAXED) + bytes;
  __atomic_store_n(&uncounted, total > 0 ? total : 0, __ATOMIC_RELAXED);
}

void capi_count_malloc(void) {
  heap_count_external(__atomic_load_n(&uncounted, __ATOMIC_RELAXED));
  __atomic_store_n(&uncounted, 0, __ATOMIC_RELAXED);
}

static void *noted(void *memory) {
  if (UNLIKELY(!memory)) rb_memerror();
  note(malloc_usable_size(memory));
  return memory;
}

static size_t product(size_t count, size_t size) {
  size_t total;
  if (UNLIKELY(__builtin_mul_overflow(count, size, &total)))
    rb_raise(rb_eArgError, "integer overflow: %zu * %zu > %zu", count, size, SIZE_MAX);
  return total;
}

API void *ruby_xmalloc(size_t size) { return noted(malloc(size ?: 1)); }
API void *ruby_xmalloc2(size_t count, size_t size) { return ruby_xmalloc(product(count, size)); }
API void *ruby_xcalloc(size_t count, size_t size) { return noted(calloc(product(count, size) ?: 1, 1)); }

API void *ruby_xrealloc(void *memory, size_t size) {
  note(-(long)malloc_usable_size(memory));
  return noted(realloc(memory, size ?: 1));
}

API void *ruby_xrealloc2(void *memory, size_t count, size_t size) { return ruby_xrealloc(memory, product(count, size)); }

API void ruby_xfree(void *memory) {
  note(-(long)malloc_usable_size(memory));
  free(memory);
}

API void rb_gc_adjust_memory_usage(ssize_t change) { note(change); }

typedef struct Scratch {
  Foreign foreign;
  void *memory;
  size_t size;
} Scratch;

/* Its owner writes with no barrier. */
static void mark_scratch(Foreign *foreign) {
  const Scratch *scratch = (Scratch *)foreign;
  if (!scratch->memory) return;
  heap_mark_conservatively(scratch->memory, (char *)scratch->memory + (scratch->size & ~7UL));
  heap_remember(&foreign->header);
}

static void free_scratch(Foreign *foreign) {
  ruby_xfree(((Scratch *)foreign)->memory);
  ((Scratch *)foreign)->memory = NULL;
}

API void *rb_alloc_tmp_buffer(volatile VALUE *holder, long size) {
  static const ForeignType type = {"scratch", mark_scratch, free_scratch};
  if (size < 0) rb_raise(rb_eArgError, "negative buffer size (or size too big)");
  capi_count_malloc();
  Scratch *scratch = foreign_new(&type, sizeof *scratch);
  *holder = (VALUE)scratch;
  scratch->size = size;
  return scratch->memory = ruby_xmalloc(size);
}

API void *rb_alloc_tmp_buffer2(volatile VALUE *holder, long count, size_t size) {
  return rb_alloc_tmp_buffer(holder, product(count, size));
}

API void *rb_alloc_tmp_buffer_with_count(volatile VALUE *holder, size_t size, size_t count) { return (void)count, rb_alloc_tmp_buffer(holder, size); }

API void rb_free_tmp_buffer(volatile VALUE *holder) {
  if (*holder) free_scratch((Foreign *)*holder);
  *holder = 0;
}

API void rb_mem_clear(VALUE *values, long count) {
  while (count-- > 0) *values++ = Qnil;
}

API VALUE rb_gc_location(VALUE value) { return value; }
API int rb_during_gc(void) { return capi_is_collecting; }
API size_t rb_gc_count(void) { return collection_count(); }

static Vector addresses;
static Hash *kept;

static void mark_addresses(Foreign *foreign) {
  for (size_t index = 0; index < addresses.length; index++) rb_gc_mark_maybe(*(VALUE *)addresses.items[index]);
  heap_remember(&foreign->header); /* so that the next collection looks again */
}

API void rb_gc_register_address(VALUE *address) { vector_push(&addresses, (VALUE)address); }
API void rb_global_variable(VALUE *address) { rb_gc_register_address(address); }

API void rb_gc_unregister_address(VALUE *address) {
  for (size_t index = addresses.length; index-- > 0;) {
    if (addresses.items[index] != (VALUE)address) continue;
    addresses.items[index] = addresses.items[--addresses.length];
    return;
  }
}

API void rb_gc_register_mark_object(VALUE value) {
  if (value != Qundef) table_set(kept, value, TRUE_VALUE);
}

API VALUE rb_gc_start(void) {
  RUBY("collect");
  capi_do_postponed_work();
  return Qnil;
}

API void rb_gc(void) { rb_gc_start(); }

void capi_roots_boot(void) {
  static const ForeignType type = {"roots", mark_addresses, NULL};
  heap_add_root(&kept);
  kept = table_new();
  rb_gc_register_mark_object((VALUE)foreign_new(&type, sizeof(Foreign)));
}
