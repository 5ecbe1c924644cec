/* Raising, rescuing and warning. */
#include "boundary.h"

enum { TAG_RETURN = 1, TAG_BREAK = 2, TAG_RAISE = 6, TAG_THROW = 7 };

/* The last jump that was stopped, for an `rb_jump_tag` in another Call than its `rb_protect`. */
static VALUE last_caught;

/* The last value that C gave to `$!`. */
static VALUE own_error;

static void set_error(VALUE error) {
  if (!own_error) heap_add_root(&own_error);
  own_error = context.error_info = error;
}

static bool is_exception_pending(void) { return !has_type(context.pending, TYPE_JUMP); }

API VALUE rb_protect(VALUE (*function)(VALUE), VALUE argument, int *state) {
  VALUE result = NIL;
  int tag = 0;
  if (capi_attempt(function, argument, &result)) {
  } else if (is_exception_pending()) {
    set_error(context.pending);
    tag = TAG_RAISE;
  } else {
    if (!last_caught) heap_add_root(&last_caught);
    last_caught = pyrope_call->caught = context.pending;
    JumpKind kind = header_of(context.pending)->detail;
    tag = kind == JUMP_RETURN ? TAG_RETURN : kind == JUMP_BREAK ? TAG_BREAK : TAG_THROW;
  }
  if (state) *state = tag;
  return result;
}

API PYROPE_NEVER void rb_jump_tag(int tag) {
  VALUE pending = tag == TAG_RAISE ? context.error_info : tag == 0 ? NIL : pyrope_call->caught ?: last_caught;
  if (!RTEST(pending)) rb_raise(tag == TAG_RAISE ? rb_eRuntimeError : rb_eLocalJumpError, "unhandled exception");
  unwind_with(pending);
  capi_unwind();
}

API VALUE rb_ensure(VALUE (*body)(VALUE), VALUE argument, VALUE (*cleanup)(VALUE), VALUE other) {
  VALUE result, outer_error = context.error_info;
  if (capi_attempt(body, argument, &result)) {
    cleanup(other);
    return result;
  }
  VALUE pending = context.pending;
  if (is_exception_pending()) set_error(pending);
  bool is_clean = capi_attempt(cleanup, other, &result);
  context.error_info = outer_error;
  if (is_clean) unwind_with(pending);
  capi_unwind();
}

static VALUE run_handler(VALUE parts) {
  const VALUE *handling = (const VALUE *)parts;
  return ((VALUE(*)(VALUE, VALUE))handling[0])(handling[1], handling[2]);
}

API VALUE rb_vrescue2(VALUE (*body)(VALUE), VALUE argument, VALUE (*handler)(VALUE, VALUE), VALUE other, va_list classes) {
  VALUE result = NIL, outer_error = context.error_info;
  if (capi_attempt(body, argument, &result)) return result;
  if (!is_exception_pending()) capi_unwind();
  VALUE error = context.pending, klass;
  while ((klass = va_arg(classes, VALUE)) && !rb_obj_is_kind_of(error, klass)) {}
  if (!klass) capi_unwind();
  set_error(error);
  bool is_handled = !handler || capi_attempt(run_handler, (VALUE)(VALUE[]){(VALUE)handler, other, error}, &result);
  context.error_info = outer_error;
  if (!is_handled) capi_unwind();
  return result;
}

API VALUE rb_rescue2(VALUE (*body)(VALUE), VALUE argument, VALUE (*handler)(VALUE, VALUE), VALUE other, ...) {
  va_list classes;
  va_start(classes, other);
  VALUE result = rb_vrescue2(body, argument, handler, other, classes);
  va_end(classes);
  return result;
}

API VALUE rb_rescue(VALUE (*body)(VALUE), VALUE argument, VALUE (*handler)(VALUE, VALUE), VALUE other) {
  return rb_rescue2(body, argument, handler, other, rb_eStandardError, (VALUE)0);
}

/* It does not see the exception that a `rescue` clause in Ruby is handling. */
API VALUE rb_errinfo(void) {
  return context.error_info == own_error || context.error_info != pyrope_call->outer_error ? context.error_info : NIL;
}

API void rb_set_errinfo(VALUE error) {
  if (error != NIL && !rb_obj_is_kind_of(error, rb_eException)) rb_raise(rb_eTypeError, "assigning non-exception to $!");
  set_error(error);
}

API VALUE rb_exc_new_str(VALUE klass, VALUE message) {
  StringValue(message);
  VALUE error = rb_obj_alloc(klass);
  SEND(error, "initialize", message);
  return error;
}

API VALUE rb_exc_new(VALUE klass, const char *bytes, long length) { return rb_exc_new_str(klass, rb_str_new(bytes, length)); }
API VALUE rb_exc_new_cstr(VALUE klass, const char *text) { return rb_exc_new_str(klass, rb_str_new_cstr(text)); }

API PYROPE_NEVER void rb_raise(VALUE klass, const char *format, ...) { rb_exc_raise(rb_exc_new_str(klass, FORMATTED(format))); }
API PYROPE_NEVER void rb_fatal(const char *format, ...) { rb_exc_raise(rb_exc_new_str(rb_eFatal, FORMATTED(format))); }
API PYROPE_NEVER void rb_loaderror(const char *format, ...) { rb_exc_raise(rb_exc_new_str(rb_eLoadError, FORMATTED(format))); }

API PYROPE_NEVER void rb_loaderror_with_path(VALUE path, const char *format, ...) {
  rb_exc_raise(RUBY("load_error", FORMATTED(format), path));
}

API PYROPE_NEVER void rb_name_error(ID id, const char *format, ...) {
  rb_exc_raise(SEND(rb_eNameError, "new", FORMATTED(format), ID2SYM(id)));
}

API PYROPE_NEVER void rb_name_error_str(VALUE name, const char *format, ...) {
  rb_exc_raise(SEND(rb_eNameError, "new", FORMATTED(format), name));
}

API PYROPE_NEVER void rb_frozen_error_raise(VALUE object, const char *format, ...) {
  rb_exc_raise(RUBY("frozen_error", object, FORMATTED(format)));
}

API PYROPE_NEVER void rb_notimplement(void) {
  rb_raise(rb_eNotImpError, "%s() function is unimplemented on this machine", rb_id2name(rb_frame_this_func()));
}

API PYROPE_NEVER void rb_memerror(void) {
  CHECKED(raise_no_memory);
  abort();
}

/* It may be called while the heap is in no state to be used. */
API PYROPE_NEVER void rb_bug(const char *format, ...) {
  va_list values;
  va_start(values, format);
  fputs("[BUG] ", stderr);
  vfprintf(stderr, format, values);
  va_end(values);
  fputs("\n", stderr);
  abort();
}

API PYROPE_NEVER void rb_bug_errno(const char *message, int number) { rb_bug("%s: %s", message, strerror(number)); }

API int rb_errno(void) { return errno; }
API int *rb_errno_ptr(void) { return &errno; }
API void rb_errno_set(int number) { errno = number; }

/* In these `errno` is read before anything can change it. */
API PYROPE_NEVER void rb_sys_fail(const char *message) { rb_syserr_fail(errno, message); }
API PYROPE_NEVER void rb_sys_fail_str(VALUE message) { rb_syserr_fail_str(errno, message); }
API PYROPE_NEVER void rb_mod_sys_fail(VALUE module, const char *message) { rb_mod_syserr_fail(module, errno, message); }
API PYROPE_NEVER void rb_mod_sys_fail_str(VALUE module, VALUE message) { rb_mod_syserr_fail_str(module, errno, message); }

API PYROPE_NEVER void rb_readwrite_syserr_fail(enum rb_io_wait_readwrite which, int number, const char *message) {
  rb_exc_raise(RUBY("waiting_error", box_bool(which == RB_IO_WAIT_WRITABLE), box_fixnum(number), capi_text(message)));
}

API PYROPE_NEVER void rb_readwrite_sys_fail(enum rb_io_wait_readwrite which, const char *message) {
  rb_readwrite_syserr_fail(which, errno, message);
}

static void warn(bool is_verbose, rb_warning_category_t category, VALUE message) {
  RUBY("warn", box_bool(is_verbose), box_fixnum(category), message);
}

API void rb_warn(const char *format, ...) { warn(false, RB_WARN_CATEGORY_NONE, FORMATTED(format)); }
API void rb_warning(const char *format, ...) { warn(true, RB_WARN_CATEGORY_NONE, FORMATTED(format)); }
API void rb_category_warn(rb_warning_category_t category, const char *format, ...) { warn(false, category, FORMATTED(format)); }
API void rb_category_warning(rb_warning_category_t category, const char *format, ...) { warn(true, category, FORMATTED(format)); }

API void rb_sys_warning(const char *format, ...) {
  int number = errno;
  warn(true, RB_WARN_CATEGORY_NONE, rb_str_catf(FORMATTED(format), ": %s", strerror(number)));
  errno = number;
}

API void rb_compile_warn(const char *path, int line, const char *format, ...) {
  RUBY("warn_at", capi_text(path), box_fixnum(line), FORMATTED(format));
}

API void rb_compile_warning(const char *path, int line, const char *format, ...) {
  if (RTEST(ruby_verbose)) RUBY("warn_at", capi_text(path), box_fixnum(line), FORMATTED(format));
}

static VALUE evaluate(VALUE source) { return rb_eval_string((const char *)source); }
API VALUE rb_eval_string_protect(const char *source, int *state) { return rb_protect(evaluate, (VALUE)source, state); }

static VALUE load(VALUE operands) {
  rb_load(((VALUE *)operands)[0], ((VALUE *)operands)[1]);
  return NIL;
}

API void rb_load_protect(VALUE path, int wraps, int *state) { rb_protect(load, (VALUE)(VALUE[]){path, wraps}, state); }

API int ruby_stack_check(void) { return stack_pointer() < context.stack_limit; }
