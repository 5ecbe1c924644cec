#include "object/originals.h"

#include "pyrope.h"

/* The core calls these in order to reach users' code. */
static const char *const protocol[] = {
    "==", "!=", "===", "=~", "<=>", "eql?", "hash", "inspect", "coerce", "call", "respond_to?", "default",
    "to_s", "to_str", "to_a", "to_ary", "to_h", "to_hash", "to_int", "to_proc",
};

/* The core's Methods that users have replaced or removed. */
static Hash *originals;

static VALUE key_of(const Module *module, Symbol name) { return box_fixnum((long)module->id << 32 | name >> 8); }

static bool is_core_entry(VALUE entry) { return entry != UNDEFINED && ((Method *)entry)->is_core; }

void original_keep(Module *module, Symbol name) {
  VALUE entry = table_get(module->methods, name);
  if (!is_core_entry(entry)) return;
  if (!originals) {
    heap_add_root(&originals);
    originals = table_new();
  }
  if (table_get(originals, key_of(module, name)) == UNDEFINED) table_set(originals, key_of(module, name), entry);
}

VALUE original_entry(Module *module, Symbol name) {
  VALUE entry = originals ? table_get(originals, key_of(module, name)) : UNDEFINED;
  if (entry == UNDEFINED) entry = table_get(module->methods, name);
  return is_core_entry(entry) ? entry : UNDEFINED;
}

static bool is_named(Symbol name, const char *text) {
  return strlen(text) == (size_t)symbol_entry(name)->length && !memcmp(text, symbol_entry(name)->bytes, strlen(text));
}

static bool is_protocol(const CallSite *site) {
  for (size_t index = 0; index < sizeof protocol / sizeof *protocol; index++) {
    if (is_named(site->name, protocol[index])) return true;
  }
  /* As Enumerable calls it. */
  return (site->flags & CALL_FUNCTIONAL) && site->name == SYMBOL("each");
}

/* NilClass to Proc, and not their metaclasses, which have the ids between. */
static bool is_value_class(const Module *klass) {
  return klass->id >= CLASS_NilClass && klass->id <= CLASS_Proc && (klass->id - CLASS_NilClass) % 2 == 0;
}

/* Whether it is in one of those classes or in Object, or in a module that is mixed into one. */
static bool is_held_by_builtin(const Method *method) {
  return method && method->holder && (method->holder->id == CLASS_Object || is_value_class(method->holder));
}

Method *method_for_core(const CallSite *site, Module *klass, Method *found) {
  if (!(is_value_class(klass) || is_held_by_builtin(found)) || is_protocol(site)) return found;
  return method_lookup_original(klass, site->name) ?: found;
}
