#include "boundary.h"
#include "ruby/io/buffer.h"

static void *bytes_of(VALUE buffer, VALUE is_for_writing, size_t *size) {
  VALUE place = RUBY("buffer_place", buffer, is_for_writing);
  *size = FIX2LONG(RARRAY_AREF(place, 1));
  return (void *)FIX2LONG(RARRAY_AREF(place, 0));
}

API void rb_io_buffer_get_bytes_for_reading(VALUE buffer, const void **base, size_t *size) { *base = bytes_of(buffer, Qfalse, size); }
API void rb_io_buffer_get_bytes_for_writing(VALUE buffer, void **base, size_t *size) { *base = bytes_of(buffer, Qtrue, size); }
