#include "boundary.h"
#include "ruby/fiber/scheduler.h"

static VALUE run_thread(const Closure *body, int count, const VALUE *values, VALUE block) {
  (void)count, (void)values, (void)block;
  return ((VALUE(*)(void *))body->function)((void *)body->data);
}

API VALUE rb_thread_create(VALUE (*function)(void *), void *argument) {
  return RUBY_WITH_BLOCK(capi_closure(run_thread, function, (VALUE)argument), "start_thread");
}

API void rb_thread_wait_for(struct timeval time) { RUBY("rb_thread_sleep", rb_fiber_scheduler_make_timeout(&time)); }
