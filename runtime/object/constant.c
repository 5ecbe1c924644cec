#include "native/native.h"
#include "pyrope.h"

uint64_t constant_epoch = 1;

static void constants_changed(Symbol name) {
  constant_epoch++;
  native_recheck(name);
}

long constant_flags(Module *module, Symbol name) {
  VALUE flags = module->constant_flags ? table_get(module->constant_flags, name) : UNDEFINED;
  return flags == UNDEFINED ? 0 : unbox_fixnum(flags);
}

void constant_set_flags(Module *module, Symbol name, long flags) {
  if (!module->constant_flags) store_reference(module, (VALUE *)&module->constant_flags, (VALUE)table_new());
  table_set(module->constant_flags, name, box_fixnum(flags));
  constants_changed(name);
}

void constant_store(Module *module, Symbol name, VALUE value) {
  table_set(module->constants, name, value);
  if (constant_flags(module, name) & CONSTANT_CORE_AUTOLOAD) table_delete(module->constant_flags, name);
  if (is_module(value)) class_name_assigned((Module *)value, module, name);
  constants_changed(name);
}

void constant_remove(Module *module, Symbol name) {
  table_delete(module->constants, name);
  if (module->constant_flags) table_delete(module->constant_flags, name);
  constants_changed(name);
}

/* A constant that waits to be autoloaded is there, though its value is `undefined`. */
static bool holds(const Module *module, Symbol name) {
  bool found;
  return hash_try_has_key(module->constants, name, &found) && found;
}

/* A module's own constants come before those of the modules prepended to it. */
static Module *search_ancestors(Module *module, Symbol name, bool through_object) {
  for (Module *holder = module; (VALUE)holder != NIL; holder = (Module *)holder->superclass) {
    if (holds(holder, name)) return holder->id == CLASS_Object && holder != module && !through_object ? NULL : holder;
    for (long index = 0; index < holder->chain->length; index++) {
      if (holds((Module *)holder->chain->items[index], name)) return (Module *)holder->chain->items[index];
    }
  }
  return through_object && module->kind == MODULE_MODULE ? search_ancestors(class_table[CLASS_Object], name, true) : NULL;
}

VALUE scoped_constant_holder(Module *module, Symbol name, bool through_object) { return (VALUE)search_ancestors(module, name, through_object) ?: NIL; }

static Lexical *innermost_scope(Lexical *lexical) {
  while (lexical->skips_constants) lexical = lexical->parent;
  return lexical;
}

VALUE constant_holder(Lexical *lexical, Symbol name) {
  for (const Lexical *scope = lexical; scope->parent; scope = scope->parent) {
    if (!scope->skips_constants && is_module(scope->module) && holds((Module *)scope->module, name)) return scope->module;
  }
  if (lexical->is_core && holds(class_table[CLASS_Internal], name)) return (VALUE)class_table[CLASS_Internal];
  Module *module = (Module *)innermost_scope(lexical)->module;
  /* Inside `class << Foo`, Foo's constants are in sight. */
  if (module->kind == MODULE_SINGLETON && is_module(module->attached)) {
    Module *holder = search_ancestors(module, name, false);
    return holder ? (VALUE)holder : scoped_constant_holder((Module *)module->attached, name, true);
  }
  return scoped_constant_holder(module, name, true);
}

VALUE constant_read(Frame *frame, Module *holder, Symbol name) {
  VALUE value = table_get(holder->constants, name);
  if (value != UNDEFINED || !holds(holder, name)) return value;
  bool is_core = constant_flags(holder, name) & CONSTANT_CORE_AUTOLOAD;
  VALUE loaded = is_core ? core_autoload(frame, holder, name) : CALL_RUNTIME(frame, "autoload_constant", (VALUE)holder, name);
  return loaded == UNWIND ? UNWIND : table_get(holder->constants, name);
}

static VALUE missing(Frame *frame, VALUE module, Symbol name) {
  if (!has_booted) return raise_error(frame, "NameError", "uninitialized constant %.*s", symbol_entry(name)->length, symbol_entry(name)->bytes);
  return CALL_RUNTIME(frame, "missing_constant", module, name);
}

static VALUE found(Frame *frame, VALUE holder, Symbol name, VALUE value, ConstantCache *cache, VALUE scope) {
  if (value == UNWIND) return UNWIND;
  if (constant_flags((Module *)holder, name) & CONSTANT_DEPRECATED)
    return CALL_RUNTIME(frame, "deprecated_constant", holder, name) == UNWIND ? UNWIND : value;
  heap_promote(scope);
  *cache = (ConstantCache){constant_epoch, scope, value};
  return value;
}

/* An autoload that defines nothing may remove its constant, and so uncover another. */
VALUE constant_get_slowly(Frame *frame, Lexical *lexical, Symbol name, ConstantCache *cache) {
  lexical = innermost_scope(lexical);
  if (cache->epoch == constant_epoch && cache->scope == (VALUE)lexical) return cache->value;
  for (VALUE tried = NIL, holder; (holder = constant_holder(lexical, name)) != NIL && holder != tried; tried = holder) {
    VALUE value = constant_read(frame, (Module *)holder, name);
    if (value != UNDEFINED) return found(frame, holder, name, value, cache, (VALUE)lexical);
  }
  return missing(frame, lexical->module, name);
}

VALUE scoped_constant_get_slowly(Frame *frame, VALUE scope, Symbol name, ConstantCache *cache) {
  VALUE module = scope ?: (VALUE)class_table[CLASS_Object];
  if (!is_module(module)) return CALL_RUNTIME(frame, "not_a_module", module);
  for (VALUE tried = NIL, holder; (holder = scoped_constant_holder((Module *)module, name, false)) != NIL && holder != tried; tried = holder) {
    if (constant_flags((Module *)holder, name) & CONSTANT_PRIVATE) return CALL_RUNTIME(frame, "private_constant", holder, name);
    VALUE value = constant_read(frame, (Module *)holder, name);
    if (value != UNDEFINED) return found(frame, holder, name, value, cache, scope);
  }
  return missing(frame, module, name);
}

PRIMITIVE(reads) bool is_core_autoload(Module *module, Symbol name) { return constant_flags(module, name) & CONSTANT_CORE_AUTOLOAD; }
