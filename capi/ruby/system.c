/* The interpreter's version, other extensions' symbols, and the way in for inline C. */
#include <dlfcn.h>

#include "boundary.h"

API const int ruby_api_version[3] = {4, 0, 0};
API const char ruby_engine[] = "ruby";
API const char ruby_platform[] = RUBY_PLATFORM;

API unsigned long ruby_strtoul(const char *text, char **end, int base) { return strtoul(text, end, base); }

API void *rb_ext_resolve_symbol(const char *feature, const char *name) { return rb_provided(feature) ? dlsym(RTLD_DEFAULT, name) : NULL; }

API VALUE pyrope_run_guarded(struct Frame *frame, VALUE self, VALUE (*function)(VALUE), VALUE argument) {
  return capi_run(frame, self, function, argument);
}
