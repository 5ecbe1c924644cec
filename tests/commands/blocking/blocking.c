#include <ruby.h>
#include <ruby/io.h>
#include <ruby/thread.h>

typedef struct { int input, wake[2]; VALUE result; } Wait;

static void *read_byte(void *data) {
  char byte;
  return (void *)(read(((Wait *)data)->input, &byte, 1) == 1 ? (long)byte : -1L);
}

static VALUE read_with(int flags, VALUE io) {
  Wait wait = {rb_io_descriptor(io)};
  long byte = (long)rb_nogvl(read_byte, &wait, RUBY_UBF_IO, NULL, flags);
  return byte < 0 ? rb_syserr_new(errno, NULL) : LONG2NUM(byte);
}

static VALUE plain_read(VALUE self, VALUE io) { return read_with(0, io); }
static VALUE offloaded_read(VALUE self, VALUE io) { return read_with(RB_NOGVL_OFFLOAD_SAFE, io); }

static void unblock(void *data) { (void)!write(((Wait *)data)->wake[1], "u", 1); }

static VALUE until_unblocked(VALUE self) {
  Wait wait;
  if (pipe(wait.wake)) rb_sys_fail("pipe");
  wait.input = wait.wake[0];
  return LONG2NUM((long)rb_thread_call_without_gvl(read_byte, &wait, unblock, &wait));
}

static void *yield_lock(void *data) { return (void *)rb_yield(ruby_thread_has_gvl_p() ? Qtrue : Qfalse); }

static void *call_back_twice(void *data) {
  if (ruby_thread_has_gvl_p()) return (void *)Qfalse;
  rb_thread_call_with_gvl(yield_lock, NULL);
  return rb_thread_call_with_gvl(yield_lock, NULL);
}

static VALUE call_back(VALUE self) { return (VALUE)rb_thread_call_without_gvl(call_back_twice, NULL, NULL, NULL); }

static VALUE is_readable(VALUE self, VALUE io, VALUE seconds) {
  rb_io_t *state;
  GetOpenFile(io, state);
  struct timeval timeout = {NUM2INT(seconds), 0};
  return rb_wait_for_single_fd(state->fd, RB_WAITFD_IN, &timeout) == RB_WAITFD_IN ? Qtrue : Qfalse;
}

void Init_blocking(void) {
  rb_define_global_function("plain_read", plain_read, 1);
  rb_define_global_function("offloaded_read", offloaded_read, 1);
  rb_define_global_function("until_unblocked", until_unblocked, 0);
  rb_define_global_function("call_back", call_back, 0);
  rb_define_global_function("readable?", is_readable, 2);
}
