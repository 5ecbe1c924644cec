/* Finding methods, through a cache that all call sites share. */
#include "native/native.h"
#include "object/originals.h"
#include "pyrope.h"
#include "vm/fast_paths.h"

#define CACHE_SIZE 1024
#define SUPER_CACHE_SIZE 64

uint64_t method_epoch = 1UL << 32;

static struct {
  uint64_t key;
  Symbol name;
  Method *method;
} cache[CACHE_SIZE];

static struct {
  uint64_t key;
  Symbol name;
  uint32_t owner, holder;
  Method *method;
} super_cache[SUPER_CACHE_SIZE];

void caches_invalidate(void) { method_epoch += 1UL << 32; }

/* A place in the ancestors of a class. */
typedef struct Place {
  Module *holder;
  long index;
} Place;

/* In the detail of a module's Method that lookup found behind its holder: the module may be prepended to that too. */
#define METHOD_BEHIND_HOLDER 0x100

/* Its holder is NULL if `module` is not among the ancestors from `start` on. */
static Place place_from(Place start, const Module *module) {
  for (; (VALUE)start.holder != NIL; start = (Place){(Module *)start.holder->superclass, 0}) {
    for (; start.index < start.holder->chain->length; start.index++) {
      if (array_get(start.holder->chain, start.index) == (VALUE)module) return start;
    }
  }
  return (Place){0};
}

static Place place_of(Module *klass, const Module *module) { return place_from((Place){klass, 0}, module); }

/* Caches do not keep a Method alive, so a copy is kept by the class, for as long as they may refer to it. */
static Method *keep_copy(Module *klass, Method *method, Module *holder, long visibility, bool is_behind) {
  if (!klass->found_methods || klass->found_epoch != method_epoch) {
    store_reference(klass, (VALUE *)&klass->found_methods, (VALUE)table_new());
    klass->found_epoch = method_epoch;
  }
  Hash *copies = klass->found_methods;
  VALUE key = box_fixnum(hash_code_combine((long)method, holder->id * 8L + visibility * 2 + is_behind));
  if (table_get(copies, key) == UNDEFINED) {
    Method *copy = method_copy(method, method->owner, visibility);
    copy->holder = holder;
    if (is_behind) copy->callable.header.detail |= METHOD_BEHIND_HOLDER;
    table_set(copies, key, (VALUE)copy);
  }
  return (Method *)table_get(copies, key);
}

typedef VALUE (*EntryReader)(Module *module, Symbol name);

static VALUE current_entry(Module *module, Symbol name) { return table_get(module->methods, name); }

static Method *search_with(EntryReader entry_of, Module *klass, Place place, Symbol name) {
  symbol_entry(name)->flags |= SYMBOL_LOOKED_UP;
  klass->is_searched = true;
  long visibility = -1;
  for (; (VALUE)place.holder != NIL; place = (Place){(Module *)place.holder->superclass, 0}) {
    place.holder->is_searched = true;
    for (; place.index < place.holder->chain->length; place.index++) {
      Module *module = (Module *)array_get(place.holder->chain, place.index);
      module->is_searched = true;
      Method *method = (Method *)entry_of(module, name);
      if ((VALUE)method == UNDEFINED) continue;
      if (method->kind == METHOD_UNDEFINED) return NULL;
      if (visibility < 0) visibility = method->visibility;
      if (method->kind == METHOD_INHERITED) continue;
      bool has_holder = method->holder && method->holder->kind != MODULE_MODULE;
      if (has_holder && visibility == method->visibility) return method;
      if (has_holder) return keep_copy(klass, method, method->holder, visibility, false);
      bool is_behind = module == method->owner && place.index > place_of(place.holder, place.holder).index;
      return keep_copy(klass, method, place.holder, visibility, is_behind);
    }
  }
  return NULL;
}

static Method *search(Module *klass, Place place, Symbol name) {
  return search_with(current_entry, klass, place, name);
}

Method *method_lookup_original(Module *klass, Symbol name) {
  return search_with(original_entry, klass, (Place){klass, 0}, name);
}

Method *method_lookup(Module *klass, Symbol name) {
  size_t index = (klass->id * 157 ^ name >> 8) % CACHE_SIZE;
  if (UNLIKELY(cache[index].key != method_epoch + klass->id || cache[index].name != name)) {
    Method *method = search(klass, (Place){klass, 0}, name);
    cache[index].key = method_epoch + klass->id;
    cache[index].name = name;
    cache[index].method = method;
  }
  return cache[index].method;
}

/* A refinement's `super` goes to what it refines. A method that was bound to an unrelated object starts over. */
static Place place_after(Module *klass, const Method *current) {
  VALUE refined = ivar_get((VALUE)current->owner, SYMBOL("@%refined"));
  if (is_class(refined)) return (Place){(Module *)refined, 0};
  if (is_module(refined))
    return place_of(klass, (Module *)refined).holder ? place_of(klass, (Module *)refined) : (Place){klass, 0};
  bool is_held = current->holder && current->holder->kind != MODULE_MODULE && module_inherits(klass, current->holder);
  Place start = {is_held ? current->holder : klass, 0};
  if (is_held && (current->callable.header.detail & METHOD_BEHIND_HOLDER)) start = place_of(start.holder, start.holder);
  Place place = place_from(start, current->owner);
  return place.holder ? (Place){place.holder, place.index + 1} : (Place){klass, 0};
}

/* The entry that the refinements active in `scope` have for `target`, the latest first; or NULL. */
static Method *refined_entry(const Lexical *scope, VALUE target, Symbol name, const Module *excluded) {
  for (; scope; scope = scope->parent) {
    for (long index = 0; scope->refinements != NIL && index < ((Array *)scope->refinements)->length; index++) {
      VALUE refinement = table_get((Hash *)array_get((Array *)scope->refinements, index), target);
      if (refinement == UNDEFINED || refinement == (VALUE)excluded) continue;
      ((Module *)refinement)->is_searched = true;
      VALUE entry = current_entry((Module *)refinement, name);
      if (entry != UNDEFINED) return (Method *)entry;
    }
  }
  return NULL;
}

/* The first refinement's entry from `place` on, or NULL if an ordinary one comes before it. A class's refinements come
 * before the modules that are prepended to it. Those of `passed` are not looked at. */
static Method *search_refined(const Lexical *scope, Place place, Symbol name, VALUE passed) {
  for (; (VALUE)place.holder != NIL; place = (Place){(Module *)place.holder->superclass, 0}) {
    bool is_entered = place.index == 0 && (VALUE)place.holder != passed;
    Method *entry = is_entered ? refined_entry(scope, (VALUE)place.holder, name, NULL) : NULL;
    for (; !entry && place.index < place.holder->chain->length; place.index++) {
      VALUE module = array_get(place.holder->chain, place.index);
      if (module != (VALUE)place.holder && module != passed) entry = refined_entry(scope, module, name, NULL);
      if (!entry && current_entry((Module *)module, name) != UNDEFINED) return NULL;
    }
    if (entry) return entry;
  }
  return NULL;
}

/* The Method that the refinements active in `scope` give for a call, or nil. */
PRIMITIVE(allocates) VALUE method_find_refined(Lexical *scope, Module *klass, Symbol name) {
  Method *entry = search_refined(scope, (Place){klass, 0}, name, NIL);
  if (!entry) return NIL;
  if (entry->kind == METHOD_UNDEFINED) return (VALUE)method_new_missing(klass, name);
  if (entry->kind != METHOD_INHERITED) return (VALUE)entry;
  Method *method = method_lookup(klass, name);
  return method ? (VALUE)method_copy(method, method->owner, entry->visibility) : NIL;
}

/* A `super` sees the refinements that are active where it is written: first the others of the module that `current`
 * refines, if it does, and then those of the ancestors. */
static Method *refined_super(const Method *current, Place place) {
  if (!(symbol_entry(current->name)->flags & SYMBOL_REFINED)) return NULL;
  const Lexical *scope = current->callable.lexical;
  VALUE target = ivar_get((VALUE)current->owner, SYMBOL("@%refined"));
  Method *entry = target == UNDEFINED ? NULL : refined_entry(scope, target, current->name, current->owner);
  entry = entry ?: search_refined(scope, place, current->name, target);
  return entry && entry->kind != METHOD_UNDEFINED && entry->kind != METHOD_INHERITED ? entry : NULL;
}

Method *method_lookup_super(Module *klass, const Method *current) {
  uint32_t owner = current->owner->id, holder = current->holder ? current->holder->id : CLASS_None;
  holder = 2 * holder + !!(current->callable.header.detail & METHOD_BEHIND_HOLDER);
  __auto_type entry = &super_cache[(klass->id * 7 + owner * 29 + (current->name >> 8)) % SUPER_CACHE_SIZE];
  if (entry->key != method_epoch + klass->id || entry->name != current->name || entry->owner != owner ||
      entry->holder != holder) {
    current->owner->is_searched = true;
    Place place = place_after(klass, current);
    symbol_entry(current->name)->flags |= SYMBOL_LOOKED_UP;
    Method *method = refined_super(current, place) ?: search(klass, place, current->name);
    *entry = (typeof(*entry)){method_epoch + klass->id, current->name, owner, holder, method};
  }
  return entry->method;
}

VALUE method_find(Module *klass, Symbol name) { return (VALUE)method_lookup(klass, name) ?: NIL; }
PRIMITIVE(reads) VALUE method_find_original(Module *klass, Symbol name) { return (VALUE)method_lookup_original(klass, name) ?: NIL; }
VALUE method_find_super(Module *klass, Method *current) { return (VALUE)method_lookup_super(klass, current) ?: NIL; }

void method_store(Module *module, Symbol name, VALUE method) {
  if (has_booted) original_keep(module, name);
  if (method == NIL) table_delete(module->methods, name);
  else table_set(module->methods, name, method);
  if (module->is_searched && (symbol_entry(name)->flags & SYMBOL_LOOKED_UP)) caches_invalidate();
  if (has_booted) fast_paths_method_changed(module, name);
  if (module->is_searched) native_recheck(name);
}

void method_name_refined(Symbol name) {
  symbol_entry(name)->flags |= SYMBOL_REFINED;
  caches_invalidate();
  fast_paths_switch_off(name);
}

/* Passes over the modules that are prepended to `module`. */
PRIMITIVE(reads) VALUE method_find_from_origin(Module *module, Symbol name) {
  Place place = place_of(module, module);
  return (VALUE)(place.index ? search(module, place, name) : method_lookup(module, name)) ?: NIL;
}

PRIMITIVE(writes) void refinements_changed(void) { caches_invalidate(); }

/* The first of the ancestors whose table has an entry of this name, or nil. */
PRIMITIVE(reads) VALUE method_holder(Module *klass, Symbol name) {
  for (; (VALUE)klass != NIL; klass = (Module *)klass->superclass) {
    for (long index = 0; index < klass->chain->length; index++) {
      if (table_get(((Module *)array_get(klass->chain, index))->methods, name) != UNDEFINED)
        return array_get(klass->chain, index);
    }
  }
  return NIL;
}
