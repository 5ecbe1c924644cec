/* What a class has cached, and forgetting it.
 *
 * Every cache of a lookup holds the class's `dispatch_key`, and the class gets a new key when one may have become wrong.
 * Each class has a table of the names that were looked up in it. So a changed method costs only those heirs of its
 * module that have looked its name up, and a changed chain only that module's heirs.
 */
#pragma once

#include "object/module.h"

/* Call this before caching anything that depends on the class's ancestors. */
void caches_begin(Module *klass);

/* The entries of a class's table, for each name. Neither keeps the Symbol alive. */
typedef enum Finding {
  FINDING_METHOD, /* the Method, nil for none, or true if only `super` or the core has looked for the name */
  FINDING_COPIES, /* an Array of each Method that lookup has copied for this holder, followed by the copy */
} Finding;

VALUE finding_get(const Module *klass, Symbol name, Finding which);
void finding_set(Module *klass, Symbol name, Finding which, VALUE value);

/* A method of this name has changed in the module. */
void caches_forget_name(Module *module, Symbol name);

/* The module's ancestors have changed. */
void caches_forget_module(Module *module);

/* For a class that has just taken its id. */
void dispatch_key_renew(Module *klass);
