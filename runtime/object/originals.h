/* The core's own calls and constants reach the core's own definitions, as CRuby's C does, whatever users redefine. */
#pragma once

#include "vm/call.h"

/* To be called before users change a module's entry. */
void original_keep(Module *module, Symbol name);

/* The module's entry as the core left it, or UNDEFINED. */
VALUE original_entry(Module *module, Symbol name);

Method *method_lookup_original(Module *klass, Symbol name);

/* Where the core's call goes, when an ordinary lookup has `found` one of users' methods or nothing. */
Method *method_for_core(const CallSite *site, Module *klass, Method *found);

bool frame_runs_core(const Frame *frame);

/* The `to_s` of an interpolation, or the `to_proc` of `&`. The core's get the original for a small Integer, a Symbol and
 * their like. */
Method *method_for_conversion(const Frame *frame, VALUE value, Symbol name);

/* Whether CRuby's C calls methods of this name as a user's code would, and so with a frame in backtraces. */
PRIMITIVE(pure) bool is_protocol_name(Symbol name);

/* To be called before users replace or remove a constant. */
void original_constant_keep(Module *module, Symbol name);

/* Holds the core's constants that users have replaced in this module, or removed from it. NULL while there are none. */
Module *displaced_constants(const Module *module);

/* One of those, or UNDEFINED. */
VALUE displaced_constant(const Module *module, Symbol name);

/* Where the core's own `module::name` leads, which may not be where a user's does. */
Module *scoped_constant_holder_for_core(Module *module, Symbol name);
