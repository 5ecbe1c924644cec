/* A class variable is an instance variable of the module that holds it. Adding or removing one invalidates that
 * module's caches, as a change of its ancestors does. */
#include "object/caches.h"
#include "pyrope.h"

#define RECENT_HOLDER_COUNT 128

static VALUE find_holder(Module *module, Symbol name) {
  VALUE found = NIL;
  for (; (VALUE)module != NIL; module = (Module *)module->superclass) {
    for (long index = 0; index < module->chain->length; index++) {
      const Module *each = (Module *)array_get(module->chain, index);
      if (!each->extras || (VALUE)each == found || table_get(each->extras, name) == UNDEFINED) continue;
      if (found != NIL) return FALSE_VALUE;
      found = (VALUE)each;
    }
  }
  return found;
}

/* The one ancestor that holds it; nil if none does, or false if several do or this is a module's singleton class, which
 * shares that module's. */
PRIMITIVE(reads) VALUE class_variable_holder(Module *module, Symbol name) {
  static struct { uint64_t key; Symbol name; VALUE holder; } recent[RECENT_HOLDER_COUNT];
  if (is_module(module->attached)) return FALSE_VALUE;
  __auto_type known = &recent[cache_index(module->id, name, RECENT_HOLDER_COUNT)];
  if (UNLIKELY(known->key != dispatch_keys[module->id] || known->name != name)) {
    caches_begin(module);
    *known = (typeof(*known)){dispatch_keys[module->id], name, find_holder(module, name)};
  }
  return known->holder;
}
