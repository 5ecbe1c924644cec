#ifndef RUBY_FIBER_SCHEDULER_H
#define RUBY_FIBER_SCHEDULER_H 1

#include "ruby/io.h"

#define RUBY_FIBER_SCHEDULER_VERSION 3

#include "ruby/declarations/scheduler.h"

PYROPE_INLINE VALUE rb_fiber_scheduler_io_result(ssize_t result, int error) { return result == -1 ? INT2NUM(-error) : SIZET2NUM(result); }

PYROPE_INLINE ssize_t rb_fiber_scheduler_io_result_apply(VALUE result) {
  if (!FIXNUM_P(result) || FIX2LONG(result) >= 0) return NUM2SIZET(result);
  errno = (int)-FIX2LONG(result);
  return -1;
}

#endif
