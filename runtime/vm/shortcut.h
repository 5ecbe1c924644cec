/* For a core method that has Ruby, and also an Entry in C for its usual case. */
#pragma once

#include "object/caches.h"
#include "object/symbol.h"
#include "string/bytes.h"

/* The frame that such an Entry shows in backtraces. */
#define METHOD_FRAME(caller, method) (&(Frame){caller, NULL, &(Environment){.callee = method, .frame_locals = NIL}})

/* Such an Entry's head, and how it passes any other case on. */
#define SHORTCUT(name) VALUE name(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block)
#define RUN_RUBY() callee->code->entry(caller, callee, self, arguments, argv, block)

SHORTCUT(raise_shortcut);

/* The Symbol that a method's name is given as, or nil if its conversion is left to Ruby. */
static inline VALUE plain_name(VALUE name) {
  if (LIKELY(is_symbol(name))) return name;
  return is_string(name) && string_is_ascii((String *)name) ? symbol_from_string((String *)name) : NIL;
}

static inline void method_install_entry(Method *method, Entry entry) {
  code_linked(method->callable.code);
  method->callable.entry = entry;
  caches_forget_name(method->owner, method->name);
}
