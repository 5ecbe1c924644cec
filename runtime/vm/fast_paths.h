/* Which fast paths users' code may still take. */
#pragma once

#include "object/module.h"

/* A bit for each group of instructions/fast_paths.py, set for good once one of its methods is redefined. */
extern uint64_t fast_paths_redefined;

/* Those, and the groups that are refined somewhere. */
extern uint64_t fast_paths_doubted;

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

/* A refinement has defined this name. */
void fast_paths_refine(Symbol name);

/* Ask this of a group that is doubted. */
static inline bool fast_path_holds(long group, Code *code) {
  return code_is_core(code) || (!(fast_paths_redefined >> group & 1) && code->unit->refinement_use != SEES_REFINEMENTS);
}
