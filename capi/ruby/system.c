/* The interpreter's version, other extensions' symbols, and the way in for inline C. */
#include <dlfcn.h>

#include "boundary.h"
#include "ruby/version.h"

API const int ruby_api_version[3] = {RUBY_API_VERSION_MAJOR, RUBY_API_VERSION_MINOR, RUBY_API_VERSION_TEENY};
API const char ruby_version[] = STRINGIZE(RUBY_API_VERSION_MAJOR) "." STRINGIZE(RUBY_API_VERSION_MINOR) "." STRINGIZE(RUBY_API_VERSION_TEENY);
API const char ruby_engine[] = "ruby";
API const char ruby_platform[] = RUBY_PLATFORM;

API unsigned long ruby_strtoul(const char *text, char **end, int base) { return strtoul(text, end, base); }

API size_t ruby_strlcpy(char *target, const char *source, size_t size) { return snprintf(target, size, "%s", source); }

API size_t ruby_strlcat(char *target, const char *source, size_t size) {
  size_t used = strnlen(target, size);
  return used + ruby_strlcpy(target + used, source, size - used);
}

API bool ruby_free_at_exit_p(void) { return false; }

API rb_pid_t rb_waitpid(rb_pid_t pid, int *status, int flags) {
  VALUE outcome = RUBY("wait_for_child", box_fixnum(pid), box_fixnum(flags));
  if (FIXNUM_P(outcome)) return errno = FIX2INT(outcome), -1;
  if (status) *status = FIX2INT(RARRAY_AREF(outcome, 1));
  return FIX2INT(RARRAY_AREF(outcome, 0));
}

API void *rb_ext_resolve_symbol(const char *feature, const char *name) { return rb_provided(feature) ? dlsym(RTLD_DEFAULT, name) : NULL; }

API VALUE pyrope_run_guarded(struct Frame *frame, VALUE self, VALUE (*function)(VALUE), VALUE argument) {
  return capi_run(frame, self, function, argument);
}
