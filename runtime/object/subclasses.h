/* Each class's list of its direct subclasses. The collector does not follow it: a class leaves when it dies. */
#pragma once

#include "object/module.h"

/* Call this whenever a class gets its superclass. */
void subclasses_join(Module *klass);
void subclasses_leave(Module *klass);

/* Newest first. Those that are garbage but not yet collected are there too. */
PRIMITIVE(allocates, result.elements = Module) Array *class_subclasses(Module *klass);
