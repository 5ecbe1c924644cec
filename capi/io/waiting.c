/* Waiting for one descriptor. Other threads run meanwhile, or the fiber scheduler's other fibers. */
#include "boundary.h"
#include "ruby/fiber/scheduler.h"
#include "ruby/io.h"

API int rb_wait_for_single_fd(int descriptor, int events, struct timeval *timeout) {
  return FIX2INT(RUBY("wait_for_descriptor", INT2FIX(descriptor), INT2FIX(events), rb_fiber_scheduler_make_timeout(timeout)));
}

API int rb_thread_wait_for_single_fd(int descriptor, int events, struct timeval *timeout) {
  return rb_wait_for_single_fd(descriptor, events, timeout);
}

/* Whether the call that has just failed should be tried again. */
static bool await_retry(int descriptor, int events) {
  int error = errno;
  if (descriptor < 0) rb_raise(rb_eIOError, "closed stream");
  if (error == EINTR) rb_thread_check_ints();
  if (error == EAGAIN) rb_wait_for_single_fd(descriptor, events, NULL);
  errno = error;
  return error == EINTR || error == EAGAIN;
}

API int rb_io_wait_readable(int descriptor) { return await_retry(descriptor, POLLIN); }
API int rb_io_wait_writable(int descriptor) { return await_retry(descriptor, POLLOUT); }

API VALUE rb_io_maybe_wait(int error, VALUE io, VALUE events, VALUE timeout) {
  rb_io_descriptor(io);
  rb_thread_check_ints();
  return error == EINTR ? events : error == EAGAIN ? rb_io_wait(io, events, timeout) : Qnil;
}

static int maybe_wait_for(int event, const char *state, int error, VALUE io, VALUE timeout) {
  VALUE result = rb_io_maybe_wait(error, io, INT2FIX(event), timeout);
  if (result == Qfalse) rb_raise(rb_eIOTimeoutError, "Timed out waiting for IO to become %s!", state);
  return NIL_P(result) ? 0 : NUM2INT(result);
}

API int rb_io_maybe_wait_readable(int error, VALUE io, VALUE timeout) { return maybe_wait_for(POLLIN, "readable", error, io, timeout); }
API int rb_io_maybe_wait_writable(int error, VALUE io, VALUE timeout) { return maybe_wait_for(POLLOUT, "writable", error, io, timeout); }
