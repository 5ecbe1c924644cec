/* The core's own calls on built-in objects reach the core's own methods, as CRuby's C does, whatever users redefine. */
#pragma once

#include "vm/call.h"

/* To be called before users change a module's entry. */
void original_keep(Module *module, Symbol name);

/* The module's entry as the core left it, or UNDEFINED. */
VALUE original_entry(Module *module, Symbol name);

Method *method_lookup_original(Module *klass, Symbol name);

/* Where the core's call goes, when an ordinary lookup has `found` one of users' methods or nothing. */
Method *method_for_core(const CallSite *site, Module *klass, Method *found);
