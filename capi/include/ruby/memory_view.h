/* Lending an object's memory, as an array of any number of dimensions, to another extension. */
#ifndef RUBY_MEMORY_VIEW_H
#define RUBY_MEMORY_VIEW_H 1

#include "ruby/ruby.h"

enum ruby_memory_view_flags {
  RUBY_MEMORY_VIEW_SIMPLE = 0,
  RUBY_MEMORY_VIEW_WRITABLE = 1 << 0,
  RUBY_MEMORY_VIEW_FORMAT = 1 << 1,
  RUBY_MEMORY_VIEW_MULTI_DIMENSIONAL = 1 << 2,
  RUBY_MEMORY_VIEW_STRIDES = 1 << 3 | RUBY_MEMORY_VIEW_MULTI_DIMENSIONAL,
  RUBY_MEMORY_VIEW_ROW_MAJOR = 1 << 4 | RUBY_MEMORY_VIEW_STRIDES,
  RUBY_MEMORY_VIEW_COLUMN_MAJOR = 1 << 5 | RUBY_MEMORY_VIEW_STRIDES,
  RUBY_MEMORY_VIEW_ANY_CONTIGUOUS = RUBY_MEMORY_VIEW_ROW_MAJOR | RUBY_MEMORY_VIEW_COLUMN_MAJOR,
  RUBY_MEMORY_VIEW_INDIRECT = 1 << 6 | RUBY_MEMORY_VIEW_STRIDES
};

/* One directive of an item's format, which is written as for `pack`. */
typedef struct {
  char format;
  bool native_size_p, little_endian_p;
  size_t offset, size, repeat;
} rb_memory_view_item_component_t;

typedef struct {
  VALUE obj;
  void *data;
  ssize_t byte_size;
  bool readonly;
  const char *format; /* NULL for unsigned bytes */
  ssize_t item_size;
  struct {
    const rb_memory_view_item_component_t *components;
    size_t length;
  } item_desc;
  ssize_t ndim;
  const ssize_t *shape, *strides, *sub_offsets;
  void *private_data;
  const struct rb_memory_view_entry *_memory_view_entry;
} rb_memory_view_t;

typedef bool (*rb_memory_view_get_func_t)(VALUE object, rb_memory_view_t *view, int flags);
typedef bool (*rb_memory_view_release_func_t)(VALUE object, rb_memory_view_t *view);
typedef bool (*rb_memory_view_available_p_func_t)(VALUE object);

typedef struct rb_memory_view_entry {
  rb_memory_view_get_func_t get_func;
  rb_memory_view_release_func_t release_func;
  rb_memory_view_available_p_func_t available_p_func;
} rb_memory_view_entry_t;

#include "ruby/declarations/memory_view.h"

#define rb_memory_view_is_contiguous(view) \
  (rb_memory_view_is_row_major_contiguous(view) || rb_memory_view_is_column_major_contiguous(view))

#endif
