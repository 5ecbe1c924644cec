#include "native/native.h"
#include "object/originals.h"
#include "pyrope.h"

uint64_t constant_epoch = 1;

/* Counts of the epoch's steps that concerned one name: in all, and for each group of names. */
#define NAME_GROUP_COUNT 1024
static uint64_t named_steps, steps_by_name[NAME_GROUP_COUNT];

static uint64_t *steps_of(Symbol name) { return &steps_by_name[(name >> 8) % NAME_GROUP_COUNT]; }
static uint64_t version_of(Symbol name) { return constant_epoch - named_steps + *steps_of(name); }

static void forget_name(Symbol name) { constant_epoch++, named_steps++, ++*steps_of(name); }

static bool revalidate(ConstantCache *cache, VALUE scope, Symbol name) {
  if (cache->scope != scope || cache->version != version_of(name)) return false;
  cache->epoch = constant_epoch;
  return true;
}

void constants_forget_all_of(const Module *module) {
  if (module->constants->size > NAME_GROUP_COUNT / 8) constant_epoch++;
  else HASH_EACH(module->constants, entry) forget_name(entry->key);
}

static void constants_changed(Symbol name) {
  forget_name(name);
  native_recheck(name);
}

long constant_flags(Module *module, Symbol name) {
  VALUE flags = module->constant_flags ? table_get(module->constant_flags, name) : UNDEFINED;
  return flags == UNDEFINED ? 0 : unbox_fixnum(flags);
}

static void store_flags(Module *module, Symbol name, long flags) {
  if (!module->constant_flags) store_reference(module, (VALUE *)&module->constant_flags, (VALUE)table_new());
  table_set(module->constant_flags, name, box_fixnum(flags));
}

void constant_set_flags(Module *module, Symbol name, long flags) {
  store_flags(module, name, flags);
  constants_changed(name);
}

void constant_store(Module *module, Symbol name, VALUE value) {
  bool is_from_user = has_booted && module->is_core && module->id != CLASS_Internal;
  if (is_from_user) original_constant_keep(module, name);
  table_set(module->constants, name, value);
  if (constant_flags(module, name) & CONSTANT_CORE_AUTOLOAD) table_delete(module->constant_flags, name);
  if (is_from_user) store_flags(module, name, constant_flags(module, name) | CONSTANT_FROM_USER);
  if (is_module(value)) class_name_assigned((Module *)value, module, name);
  constants_changed(name);
}

void constant_remove(Module *module, Symbol name) {
  if (has_booted) original_constant_keep(module, name);
  table_delete(module->constants, name);
  if (module->constant_flags) table_delete(module->constant_flags, name);
  constants_changed(name);
}

/* What a lookup wants. It passes over the modules whose autoload has not given the constant, if there are any. */
typedef struct Query {
  Symbol name;
  Hash *tried;
  bool wants_core; /* it sees the core's modules as they were before users added, replaced or removed constants */
} Query;

/* A constant that waits to be autoloaded is there, though its value is `undefined`. */
static bool holds(Module *module, Query query) {
  bool found;
  if (query.tried && table_get(query.tried, (VALUE)module) != UNDEFINED) return false;
  if (!hash_try_has_key(module->constants, query.name, &found) || !found) return false;
  return !query.wants_core || !(constant_flags(module, query.name) & CONSTANT_FROM_USER);
}

/* The module itself, the keeper of its displaced constants, or NULL. */
static Module *holder_in(Module *module, Query query) {
  if (holds(module, query)) return module;
  Module *keeper = query.wants_core ? displaced_constants(module) : NULL;
  return keeper && holds(keeper, query) ? keeper : NULL;
}

static void pass_over(Query *query, Module *holder) {
  if (!query->tried) query->tried = table_new();
  table_set(query->tried, (VALUE)holder, TRUE_VALUE);
}

/* The own constants of the module where a search starts come before those of the modules prepended to it. */
static Module *search_ancestors(Module *module, Query query, bool through_object) {
  Module *holder = holder_in(module, query);
  if (holder) return holder;
  for (Module *klass = module; (VALUE)klass != NIL; klass = (Module *)klass->superclass) {
    for (long index = 0; index < klass->chain->length; index++) {
      Module *ancestor = (Module *)array_get(klass->chain, index);
      /* Users may also mix one of the core's own modules into Object, as in `include OpenSSL`. */
      bool is_users_mixin = klass->is_core && ancestor != klass && (!ancestor->is_core || klass->id == CLASS_Object);
      if (!(holder = holder_in(ancestor, query)) || (query.wants_core && is_users_mixin)) continue;
      return ancestor->id == CLASS_Object && !through_object ? NULL : holder;
    }
  }
  return through_object && module->kind == MODULE_MODULE ? search_ancestors(class_table[CLASS_Object], query, true)
                                                         : NULL;
}

VALUE scoped_constant_holder(Module *module, Symbol name, bool through_object) {
  return (VALUE)search_ancestors(module, (Query){.name = name}, through_object) ?: NIL;
}

/* A native library may also use the constants of its Ruby half, which count as users'. */
static Module *search_scoped(Module *module, Query query, bool is_from_core) {
  Module *holder = is_from_core ? search_ancestors(module, (Query){query.name, query.tried, true}, false) : NULL;
  return holder ?: search_ancestors(module, query, false);
}

Module *scoped_constant_holder_for_core(Module *module, Symbol name) {
  return search_scoped(module, (Query){.name = name}, true);
}

static Lexical *lexical_for_constants(Lexical *lexical) {
  while (lexical->skips_constants) lexical = lexical->parent;
  return lexical;
}

/* A string given to `instance_eval` sees the singleton class, if its object has one, and the class. */
static Module *module_of(const Lexical *scope) {
  return scope->is_instance_eval ? dispatch_class(scope->module) : (Module *)scope->module;
}

static Module *search_scopes_once(Lexical *lexical, Query query) {
  for (const Lexical *scope = lexical; scope->parent; scope = scope->parent) {
    if (scope->skips_constants) continue;
    Module *holder = holder_in(module_of(scope), query);
    if (holder) return holder;
    if (scope->is_instance_eval && holds(class_of(scope->module), query)) return class_of(scope->module);
  }
  if (lexical->is_core && holds(class_table[CLASS_Internal], query)) return class_table[CLASS_Internal];
  lexical = lexical_for_constants(lexical);
  Module *module = module_of(lexical);
  /* Inside `class << Foo`, Foo's constants are in sight. */
  VALUE attached = lexical->is_instance_eval ? lexical->module : module->attached;
  Module *holder = is_module(attached)
                       ? search_ancestors(module, query, false) ?: search_ancestors((Module *)attached, query, true)
                       : NULL;
  return holder ?: search_ancestors(module, query, true);
}

/* As in `search_scoped`, the core falls back on users' constants. */
static Module *search_scopes(Lexical *lexical, Query query) {
  Module *holder = lexical->is_core ? search_scopes_once(lexical, (Query){query.name, query.tried, true}) : NULL;
  return holder ?: search_scopes_once(lexical, query);
}

VALUE constant_holder(Lexical *lexical, Symbol name) {
  return (VALUE)search_scopes(lexical, (Query){.name = name}) ?: NIL;
}

/* What `const_get` gives, or `undefined` unless the constant is there, loaded and not deprecated. */
PRIMITIVE(reads) VALUE constant_try_get(Module *module, Symbol name, bool through_object) {
  Module *holder = search_ancestors(module, (Query){.name = name}, through_object);
  if (!holder || (constant_flags(holder, name) & CONSTANT_DEPRECATED)) return UNDEFINED;
  return table_get(holder->constants, name);
}

VALUE constant_read(Frame *frame, Module *holder, Symbol name) {
  VALUE value = table_get(holder->constants, name);
  if (value != UNDEFINED || !holds(holder, (Query){.name = name})) return value;
  if (constant_flags(holder, name) & CONSTANT_CORE_AUTOLOAD) {
    if (core_autoload(frame, holder, name) == UNWIND) return UNWIND;
    /* The unit may have left an ordinary autoload in its place. */
    if ((value = table_get(holder->constants, name)) != UNDEFINED || !has_booted) return value;
  }
  VALUE loaded = CALL_RUNTIME(frame, "autoload_constant", (VALUE)holder, name);
  return loaded != UNDEFINED ? loaded : table_get(holder->constants, name);
}

static VALUE missing(Frame *frame, VALUE module, Symbol name) {
  if (!has_booted)
    return raise_error(frame, "NameError", "uninitialized constant %.*s", symbol_entry(name)->length,
                       symbol_entry(name)->bytes);
  return CALL_RUNTIME(frame, "missing_constant", module, name);
}

static VALUE found(Frame *frame, Module *holder, Query query, VALUE value, ConstantCache *cache, VALUE scope) {
  if (value == UNWIND) return UNWIND;
  if (constant_flags(holder, query.name) & CONSTANT_DEPRECATED)
    return CALL_RUNTIME(frame, "deprecated_constant", (VALUE)holder, query.name) == UNWIND ? UNWIND : value;
  /* While an autoload runs, other threads must get another answer. */
  if (query.tried || table_get(holder->constants, query.name) == UNDEFINED) return value;
  heap_promote(scope);
  *cache = (ConstantCache){constant_epoch, scope, value, version_of(query.name)};
  return value;
}

VALUE constant_get_slowly(Frame *frame, Lexical *lexical, Symbol name, ConstantCache *cache) {
  lexical = lexical_for_constants(lexical);
  if (revalidate(cache, (VALUE)lexical, name)) return cache->value;
  Query query = {.name = name};
  for (Module *holder; (holder = search_scopes(lexical, query)); pass_over(&query, holder)) {
    VALUE value = constant_read(frame, holder, name);
    if (value != UNDEFINED) return found(frame, holder, query, value, cache, (VALUE)lexical);
  }
  return missing(frame, (VALUE)module_of(lexical), name);
}

static bool is_private(Module *holder, Symbol name) { return constant_flags(holder, name) & CONSTANT_PRIVATE; }

VALUE scoped_constant_get_slowly(Frame *frame, VALUE scope, Symbol name, ConstantCache *cache) {
  if (revalidate(cache, scope, name)) return cache->value;
  VALUE module = is_undefined(scope) ? (VALUE)class_table[CLASS_Object] : scope;
  if (!is_module(module)) return CALL_RUNTIME(frame, "not_a_module", module);
  Query query = {.name = name};
  bool is_from_core = frame_runs_core(frame);
  for (Module *holder; (holder = search_scoped((Module *)module, query, is_from_core)); pass_over(&query, holder)) {
    VALUE value = is_private(holder, name) ? UNDEFINED : constant_read(frame, holder, name);
    /* An autoload may have just made it private. */
    if (value != UNWIND && is_private(holder, name))
      return CALL_RUNTIME(frame, "private_constant", (VALUE)holder, name, module);
    if (value != UNDEFINED) return found(frame, holder, query, value, cache, scope);
  }
  return missing(frame, module, name);
}

PRIMITIVE(reads)
bool is_core_autoload(Module *module, Symbol name) { return constant_flags(module, name) & CONSTANT_CORE_AUTOLOAD; }
