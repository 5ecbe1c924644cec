/* For a core method that has Ruby, and also an Entry in C for its usual case. */
#pragma once

#include "object/caches.h"

/* The frame that such an Entry shows in backtraces. */
#define METHOD_FRAME(caller, method) (&(Frame){caller, NULL, &(Environment){.callee = method, .frame_locals = NIL}})

static inline void method_install_entry(Method *method, Entry entry) {
  code_linked(method->callable.code);
  method->callable.entry = entry;
  caches_forget_name(method->owner, method->name);
}
