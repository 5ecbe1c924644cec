/* Finding methods: in a cache that all classes share, then in the class's own table, and then among its ancestors. */
#include "native/native.h"
#include "object/caches.h"
#include "object/originals.h"
#include "pyrope.h"
#include "vm/fast_paths.h"

FoundMethod recent_methods[RECENT_METHOD_COUNT];

#define FOUND_SUPER_COUNT 256

static struct {
  FoundMethod found;
  uint64_t origin;
} found_supers[FOUND_SUPER_COUNT];

/* A place in the ancestors of a class. */
typedef struct Place {
  Module *holder;
  long index;
} Place;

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

/* Caches do not keep a Method alive, so a copy is kept by the class whose chain has it. Its heirs share the copy. */
static Method *keep_copy(Module *keeper, Symbol name, Method *method, Module *holder, long visibility, bool is_behind) {
  Array *copies = (Array *)finding_get(keeper, name, FINDING_COPIES);
  if ((VALUE)copies == UNDEFINED) finding_set(keeper, name, FINDING_COPIES, (VALUE)(copies = array_new(2)));
  for (long index = 0; index < copies->length; index += 2) {
    Method *copy = (Method *)array_get(copies, index + 1);
    bool is_alike = copy->visibility == visibility && !!(copy->callable.header.detail & METHOD_BEHIND_HOLDER) == is_behind;
    if (array_get(copies, index) == (VALUE)method && is_alike) return copy;
  }
  Method *copy = method_copy(method, method->owner, visibility);
  copy->holder = holder;
  if (is_behind) copy->callable.header.detail |= METHOD_BEHIND_HOLDER;
  array_push(copies, (VALUE)method);
  array_push(copies, (VALUE)copy);
  return copy;
}

typedef VALUE (*EntryReader)(Module *module, Symbol name);

static VALUE current_entry(Module *module, Symbol name) { return table_get(module->methods, name); }

static Method *walk(EntryReader entry_of, Place place, Symbol name) {
  long visibility = -1;
  for (; (VALUE)place.holder != NIL; place = (Place){(Module *)place.holder->superclass, 0}) {
    for (; place.index < place.holder->chain->length; place.index++) {
      Module *module = (Module *)array_get(place.holder->chain, place.index);
      Method *method = (Method *)entry_of(module, name);
      if ((VALUE)method == UNDEFINED) continue;
      if (method->kind == METHOD_UNDEFINED) return NULL;
      if (visibility < 0) visibility = method->visibility;
      if (method->kind == METHOD_INHERITED) continue;
      bool has_holder = method->holder && method->holder->kind != MODULE_MODULE;
      if (has_holder && visibility == method->visibility) return method;
      if (has_holder) return keep_copy(place.holder, name, method, method->holder, visibility, false);
      bool is_behind = module == method->owner && place.index > place_of(place.holder, place.holder).index;
      return keep_copy(place.holder, name, method, place.holder, visibility, is_behind);
    }
  }
  return NULL;
}

/* A collection could invalidate the class's caches halfway, so there is none. */
static Method *search_with(EntryReader entry_of, Module *klass, Place place, Symbol name) {
  bool was_disabled = heap_disable(true);
  SymbolEntry *symbol = symbol_entry(name);
  if (!(symbol->flags & SYMBOL_LOOKED_UP)) symbol->flags |= SYMBOL_LOOKED_UP; /* a needless store may copy a saved page */
  caches_begin(klass);
  caches_begin(place.holder);
  Method *method = walk(entry_of, place, name);
  if (entry_of == current_entry && place.holder == klass && place.index == 0) finding_set(klass, name, FINDING_METHOD, (VALUE)method ?: NIL);
  else if (finding_get(klass, name, FINDING_METHOD) == UNDEFINED) finding_set(klass, name, FINDING_METHOD, TRUE_VALUE);
  heap_disable(was_disabled);
  return method;
}

static Method *search(Module *klass, Place place, Symbol name) {
  return search_with(current_entry, klass, place, name);
}

Method *method_lookup_original(Module *klass, Symbol name) {
  return search_with(original_entry, klass, (Place){klass, 0}, name);
}

Method *method_lookup_slowly(uint32_t class_id, Symbol name) {
  Module *klass = class_table[class_id];
  VALUE known = finding_get(klass, name, FINDING_METHOD);
  Method *method = known == NIL ? NULL : is_heap(known) ? (Method *)known : search(klass, (Place){klass, 0}, name);
  recent_methods[cache_index(class_id, name, RECENT_METHOD_COUNT)] = (FoundMethod){dispatch_keys[class_id], name, method};
  return method;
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

/* Only the class's ancestors are sure to keep their ids, and to tell it of changes. */
static bool is_super_cacheable(Module *klass, const Method *current) {
  if (symbol_entry(current->name)->flags & SYMBOL_REFINED) return false;
  return module_inherits(klass, current->owner) && (!current->holder || module_inherits(klass, current->holder));
}

static Method *lookup_super(Module *klass, const Method *current, bool *is_cacheable) {
  uint64_t origin = super_origin(current);
  __auto_type entry = &found_supers[cache_index(klass->id + current->owner->id * 29, current->name, FOUND_SUPER_COUNT)];
  *is_cacheable = entry->found.key == dispatch_keys[klass->id] && entry->found.name == current->name && entry->origin == origin;
  if (*is_cacheable) return entry->found.method;
  Place place = place_after(klass, current);
  Method *method = refined_super(current, place) ?: search(klass, place, current->name);
  if ((*is_cacheable = is_super_cacheable(klass, current))) *entry = (typeof(*entry)){{dispatch_keys[klass->id], current->name, method}, origin};
  return method;
}

Method *method_lookup_super(Module *klass, const Method *current) { return lookup_super(klass, current, &(bool){false}); }

Method *method_lookup_super_to_cache(Module *klass, const Method *current) {
  bool is_cacheable;
  Method *method = lookup_super(klass, current, &is_cacheable);
  return is_cacheable ? method : NULL;
}

VALUE method_find(Module *klass, Symbol name) { return (VALUE)method_lookup(klass, name) ?: NIL; }
PRIMITIVE(reads) VALUE method_find_original(Module *klass, Symbol name) { return (VALUE)method_lookup_original(klass, name) ?: NIL; }
VALUE method_find_super(Module *klass, Method *current) { return (VALUE)method_lookup_super(klass, current) ?: NIL; }

void method_store(Module *module, Symbol name, VALUE method) {
  if (has_booted) original_keep(module, name);
  if (method == NIL) table_delete(module->methods, name);
  else table_set(module->methods, name, method);
  caches_forget_name(module, name);
  if (has_booted) fast_paths_method_changed(module, name);
  if (module->is_searched) native_recheck(name);
}

void method_name_refined(Symbol name) {
  if (symbol_entry(name)->flags & SYMBOL_REFINED) return;
  caches_forget_name(class_table[CLASS_BasicObject], name);
  symbol_entry(name)->flags |= SYMBOL_REFINED;
  fast_paths_refine(name);
  native_name_refined();
}

/* Passes over the modules that are prepended to `module`. */
PRIMITIVE(reads) VALUE method_find_from_origin(Module *module, Symbol name) {
  Place place = place_of(module, module);
  return (VALUE)(place.index ? search(module, place, name) : method_lookup(module, name)) ?: NIL;
}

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
