/* `rb_io_t`, and the functions that take one. */
#include <fcntl.h>

#include "boundary.h"
#include "ruby/io.h"

typedef struct FileView {
  struct RFile file;
  rb_io_t state;
} FileView;

/* The view lies in a String that the IO holds, so it lasts as long. */
API struct RFile *pyrope_file(VALUE io) {
  const VALUE *fact = RARRAY_CONST_PTR(RUBY("io_facts", io, LONG2FIX(sizeof(FileView))));
  FileView *view = (FileView *)RSTRING_PTR(fact[0]);
  view->state = (rb_io_t){io, view->state.stdio_file, FIX2INT(fact[1]), FIX2INT(fact[2]), fact[3], FIX2INT(fact[4]), FIX2INT(fact[5]), fact[6]};
  view->file.fptr = &view->state;
  return &view->file;
}

API void rb_io_check_initialized(rb_io_t *state) {
  if (!state) rb_raise(rb_eIOError, "uninitialized stream");
}

API void rb_io_check_closed(rb_io_t *state) {
  rb_io_check_initialized(state);
  state->fd = rb_io_descriptor(state->self);
}

API void rb_io_check_char_readable(rb_io_t *state) { RUBY("io_check_readable", state->self); }
API void rb_io_check_byte_readable(rb_io_t *state) { rb_io_check_char_readable(state); }
API void rb_io_check_readable(rb_io_t *state) { rb_io_check_char_readable(state); }
API void rb_io_check_writable(rb_io_t *state) { RUBY("io_check_writable", state->self); }
API int rb_io_read_pending(rb_io_t *state) { return FIX2INT(RUBY("io_unread", state->self)); }

API void rb_io_read_check(rb_io_t *state) {
  if (!rb_io_read_pending(state)) rb_io_wait(state->self, INT2FIX(RUBY_IO_READABLE), Qnil);
}

API void rb_io_synchronized(rb_io_t *state) {
  SEND(state->self, "sync=", Qtrue);
  state->mode |= FMODE_SYNC;
}

API void rb_io_set_nonblock(rb_io_t *state) {
  int flags = fcntl(state->fd, F_GETFL);
  if (flags < 0 || (!(flags & O_NONBLOCK) && fcntl(state->fd, F_SETFL, flags | O_NONBLOCK) < 0)) rb_sys_fail_str(state->pathv);
}

/* It shares the descriptor with the IO. It has no buffer, since nothing would flush that when the IO is closed. */
API FILE *rb_io_stdio_file(rb_io_t *state) {
  FILE *standard[] = {stdin, stdout, stderr};
  if (state->fd >= 0 && state->fd <= STDERR_FILENO) return standard[state->fd];
  if (state->stdio_file) return state->stdio_file;
  const char *mode = (state->mode & FMODE_READWRITE) == FMODE_READWRITE ? "r+" : state->mode & FMODE_WRITABLE ? "w" : "r";
  if (!(state->stdio_file = fdopen(state->fd, mode))) rb_sys_fail("fdopen");
  setvbuf(state->stdio_file, NULL, _IONBF, 0);
  return state->stdio_file;
}

API VALUE rb_io_open_descriptor(VALUE klass, int descriptor, int mode, VALUE path, VALUE timeout, struct rb_io_encoding *encodings) {
  VALUE first = encodings && encodings->enc ? rb_enc_from_encoding(encodings->enc) : Qnil;
  VALUE second = encodings && encodings->enc2 ? rb_enc_from_encoding(encodings->enc2) : Qnil;
  VALUE external = NIL_P(second) ? first : second, internal = NIL_P(second) ? Qnil : first;
  return RUBY("io_open_descriptor", klass, INT2FIX(descriptor), INT2FIX(mode), path, timeout, external, internal);
}
