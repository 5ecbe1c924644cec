/* ObjectSpace.memsize_of. */
#include "heap/pages.h"

/* The page of the cell that an address lies in, or NULL if it is not in a live one. */
static const Page *page_around(VALUE address) {
  size_t offset = address - (VALUE)heap_base;
  if (offset >> PAGE_SHIFT >= heap_page_count || heap_pages[offset >> PAGE_SHIFT].state == PAGE_FREE) return NULL;
  Cell cell = cell_at(offset);
  return cell.index < cell.page->cell_count && bit_is_set(cell.page->live, cell.index) ? cell.page : NULL;
}

/* The end of a cell may be slack, which a sanitizer forbids reading. */
__attribute__((no_sanitize_address)) static VALUE word_of(VALUE object, size_t index) {
  return ((const VALUE *)object)[index];
}

/* What a C extension says of its data. */
size_t capi_data_size(VALUE object) __attribute__((weak));

/* The object's own cell, and the buffers of bytes or values that it points to. Other objects do not count. */
PRIMITIVE(reads) long object_memory_size(VALUE object) {
  const Page *page = is_heap(object) ? page_around(object) : NULL;
  if (!page) return 0;
  size_t size = page->cell_size + (capi_data_size ? capi_data_size(object) : 0);
  for (size_t index = 1; index < page->cell_size / sizeof(VALUE); index++) {
    const Page *buffer = page_around(word_of(object, index));
    if (buffer && buffer->contents != CONTENTS_OBJECTS) size += buffer->cell_size;
  }
  return size;
}
