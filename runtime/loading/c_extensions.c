/* Finding and starting C extensions. The API that they call is in capi/, and is linked in only with one of them. */
#include <dlfcn.h>

#include "pyrope.h"
#include "string/bytes.h"

typedef void (*Initializer)(void);

/* Ends with an entry that has no feature. Only a binary that was built with extensions defines it. */
extern const struct LinkedExtension {
  const char *feature;
  Initializer initializer;
} program_extensions[] __attribute__((weak));

VALUE capi_run_initializer(Frame *frame, Initializer initializer) __attribute__((weak));
VALUE capi_shared_references(VALUE object) __attribute__((weak));

/* The address of a function in a shared object; or else what went wrong. */
PRIMITIVE(writes, result = long, result = String) VALUE extension_open(String *path, String *function) {
  void *handle = dlopen(string_to_c(path), RTLD_NOW | RTLD_GLOBAL);
  void *address = handle ? dlsym(handle, string_to_c(function)) : NULL;
  return address ? box_fixnum((long)address) : (VALUE)string_from_c(dlerror(), ENCODING_UTF8);
}

/* The address of the `Init_` function of an extension in this binary, or nil. */
PRIMITIVE(reads, result = long, result = nil) VALUE extension_linked(String *feature) {
  for (const struct LinkedExtension *each = program_extensions; each && each->feature; each++) {
    bool is_found = (long)strlen(each->feature) == feature->length && !memcmp(each->feature, feature->bytes, feature->length);
    if (is_found) return box_fixnum((long)each->initializer);
  }
  return NIL;
}

PRIMITIVE(calls, result = nil) VALUE extension_run(Frame *frame, long address) {
  if (capi_run_initializer) return capi_run_initializer(frame, (Initializer)address);
  ((Initializer)address)();
  return NIL;
}

/* Whether it wraps an extension's data. */
PRIMITIVE(pure) bool is_c_data(VALUE value) { return has_type(value, TYPE_OBJECT) && (header_of(value)->flags & FLAG_C_ACCESS); }

/* What such data refers to; or nil, unless its type says that Ractors may share it once it is frozen. */
PRIMITIVE(allocates, result = Array, result = nil) VALUE c_data_shared_references(VALUE object) {
  return capi_shared_references(object);
}

PRIMITIVE(reads) bool class_allocates_in_c(Module *klass) { return klass->instance_type == TYPE_FOREIGN; }
