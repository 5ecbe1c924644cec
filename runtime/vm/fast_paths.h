/* Which fast paths users' code may still take. */
#pragma once

#include "object/module.h"

/* A bit for each group of instructions/fast_paths.py, set for good once one of its methods is redefined. */
extern uint64_t fast_paths_redefined;

/* A method name whose redefinition matters. A Symbol's `fast_path` is a position in the table of these, from 1. */
typedef struct FastPathName {
  const char *name;
  uint64_t groups;  /* those that it switches off */
  uint64_t classes; /* a bit for the id of each receiver's class; 0 for any receiver */
  int argument_count; /* of its own group, or -1 if it has none */
} FastPathName;

extern const FastPathName fast_path_names[];

void fast_paths_boot(void);

/* The core did not make these changes itself. */
void fast_paths_method_changed(Module *module, Symbol name);
void fast_paths_ancestors_changed(Module *module);
void fast_paths_switch_off(Symbol name);

bool find_plain_tests(Module *klass);

/* Whether `nil?` and `!` do on this value what their fast paths do. Ask this once those are switched off. */
static inline bool has_plain_tests(VALUE value) {
  return LIKELY(dispatch_class(value)->has_plain_tests) || find_plain_tests(dispatch_class(value));
}
