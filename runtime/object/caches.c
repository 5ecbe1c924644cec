#include "object/caches.h"

#include "heap/vector.h"
#include "object/heirs.h"
#include "pyrope.h"

static bool is_anything_cached;

/* If a class has caches, so has each of its ancestors. So invalidation goes no further down than a class with none. */
void caches_begin(Module *klass) {
  for (; (VALUE)klass != NIL && !klass->has_caches; klass = (Module *)klass->superclass) {
    klass->has_caches = is_anything_cached = true;
    for (long index = 0; index < klass->chain->length; index++) ((Module *)array_get(klass->chain, index))->is_searched = true;
  }
}

static VALUE finding_key(Symbol name, Finding which) { return box_fixnum((name >> 8) * 2 + which); }

VALUE finding_get(const Module *klass, Symbol name, Finding which) {
  return klass->found_methods ? table_get(klass->found_methods, finding_key(name, which)) : UNDEFINED;
}

void finding_set(Module *klass, Symbol name, Finding which, VALUE value) {
  if (!klass->found_methods) store_reference(klass, (VALUE *)&klass->found_methods, (VALUE)table_new());
  table_set(klass->found_methods, finding_key(name, which), value);
}

void dispatch_key_renew(Module *klass) {
  dispatch_keys[klass->id] = ((dispatch_keys[klass->id] >> 32) + 1) << 32 | klass->id;
  klass->plain_methods = klass->learned_methods = 0;
}

/* With a `name` of nil, everything. This allocates nothing, since the collector may call it. */
static void forget(Module *klass, Symbol name) {
  if (name == NIL) {
    klass->found_methods = NULL;
    klass->has_caches = false;
    dispatch_key_renew(klass);
  } else if (klass->found_methods) {
    if (finding_get(klass, name, FINDING_METHOD) != UNDEFINED) dispatch_key_renew(klass);
    table_delete(klass->found_methods, finding_key(name, FINDING_METHOD));
    table_delete(klass->found_methods, finding_key(name, FINDING_COPIES));
  }
}

static void forget_in_heirs(Module *module, Symbol name) {
  static Vector waiting;
  vector_push(&waiting, (VALUE)module);
  while (waiting.length > 0) {
    Module *next = (Module *)waiting.items[--waiting.length];
    forget(next, name);
    /* Chains are flat, so the includers of a module's includer are its own too. */
    if (next != module && next->kind == MODULE_MODULE) continue;
    HEIRS_EACH(next, link) {
      if (link->heir->has_caches) vector_push(&waiting, (VALUE)link->heir);
    }
  }
}

void caches_forget_name(Module *module, Symbol name) {
  if (module->is_searched && (symbol_entry(name)->flags & SYMBOL_LOOKED_UP)) forget_in_heirs(module, name);
}

void caches_forget_module(Module *module) {
  if (module->is_searched) forget_in_heirs(module, NIL);
}

void caches_invalidate(void) {
  if (!is_anything_cached) return;
  is_anything_cached = false;
  for (uint32_t id = 0; id < class_id_limit(); id++) {
    if (class_table[id] && class_table[id]->has_caches) forget(class_table[id], NIL);
  }
}
