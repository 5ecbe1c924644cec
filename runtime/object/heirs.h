/* Each module's direct heirs: its subclasses, singleton classes included, or the modules that have it in their chains.
 * The collector does not follow these lists: a module leaves them when it dies. */
#pragma once

#include "object/module.h"

#define HEIRS_EACH(module, link) for (const HeirLink *link = (module)->first_heir; link; link = link->next)

/* Call these whenever a module gets a superclass, or another chain. */
void heirs_join_superclass(Module *klass);
void heirs_join_chain(Module *module);

void heirs_leave(Module *module);

/* Both are newest first, and may hold garbage that is not yet collected. The first leaves singleton classes out. */
PRIMITIVE(allocates, result.elements = Module) Array *class_subclasses(Module *klass);
PRIMITIVE(allocates, result.elements = Module) Array *module_heirs(Module *module);
