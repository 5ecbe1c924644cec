/* What CRuby calls when it loads an extension. The generated file that includes this defines `bridge_name`,
 * `bridge_source` and INIT_NAME. */
#include <dlfcn.h>

#include "support.h"

__attribute__((weak, visibility("hidden"))) void pyrope_define_snippets(VALUE module);
extern const char bridge_name[], bridge_source[];

/* A file's name need not be an identifier. clang quotes it for the assembler, but gcc does not. */
#ifdef __clang__
#define INIT_SYMBOL INIT_NAME
#else
#define INIT_SYMBOL "\"" INIT_NAME "\""
#endif

__attribute__((visibility("default"))) void initialize_extension(void) __asm__(INIT_SYMBOL);

void initialize_extension(void) {
  if (ruby_api_version[0] != RUBY_API_VERSION_MAJOR || ruby_api_version[1] != RUBY_API_VERSION_MINOR) {
    rb_raise(rb_eLoadError, "this extension was built for Ruby %d.%d; build it again with `pyrope ext`",
             RUBY_API_VERSION_MAJOR, RUBY_API_VERSION_MINOR);
  }
  bridge = rb_define_module_under(rb_define_module("PyropeExtensions"), bridge_name);
  define_support(bridge);
  if (pyrope_define_snippets) pyrope_define_snippets(bridge);
  Dl_info library;
  dladdr(bridge_name, &library);
  VALUE source = rb_utf8_str_new_cstr(bridge_source);
  rb_funcall(bridge, rb_intern("module_eval"), 2, source, rb_str_new_cstr("<internal:pyrope>"));
  rb_funcall(bridge, rb_intern("load_source"), 1, rb_filesystem_str_new_cstr(library.dli_fname));
}
