/* Classes, modules and their methods. */
#pragma once

#include "vm/frame.h"

typedef enum ModuleKind { MODULE_CLASS, MODULE_MODULE, MODULE_SINGLETON } ModuleKind;

/* A module's place in the list of an ancestor's heirs: see heirs.h. */
typedef struct HeirLink {
  Module *heir;
  struct HeirLink *next, **previous;
} HeirLink;

/* Valid while `key` is the receiver's `dispatch_key`. The class keeps the Method alive until then. */
typedef struct CallCache {
  uint64_t key;
  Method *method;
} CallCache;

struct Module {
  Header header;
  uint32_t id;       /* the class id in its instances' headers */
  uint32_t capacity; /* of slots in an instance, once `slots` is set */
  uint8_t kind;
  uint8_t instance_type;
  bool has_permanent_name;
  bool is_instantiated;
  bool is_core;      /* the core made it, or it is the singleton class of such a module */
  bool has_heirs;    /* it is a module, or has had a subclass or an instance with a singleton class */
  bool is_searched;  /* a lookup has been made in it or in an heir */
  bool has_caches;   /* some cache may hold its present `dispatch_key`, or an heir's */
  bool is_predicted; /* native code knows it by its id, so it is never collected */
  uint32_t plain_methods, learned_methods; /* a bit for each: see plain_methods.h */
  VALUE superclass; /* or nil */
  Array *chain;     /* its own part of the ancestors: prepended modules, itself, included modules */
  Hash *methods;    /* Symbol => Method */
  Hash *constants;  /* Symbol => value, or `undefined` for one that is to be autoloaded */
  Hash *constant_flags; /* Symbol => CONSTANT_ flags; NULL while there are none */
  Hash *extras;         /* its own instance variables, or NULL */
  Array *declared_slots; /* instance variables that come first in its instances' slots, or NULL */
  Hash *slots;           /* Symbol => index; NULL until the layout is fixed */
  uint64_t raw_slots;    /* a bit for each that holds a bare double: see raw_slots.h */
  CallCache initializer; /* for `new`, if that need only make a plain object and call this */
  Hash *found_methods;   /* the results of lookups, or NULL: see caches.h */
  VALUE name;     /* a frozen String, or nil */
  VALUE attached; /* for a singleton class, its object */
  HeirLink *first_heir;
  HeirLink superclass_link;
  HeirLink *chain_links; /* one for each other module in its chain, and then an empty one; or NULL */
};

/* Where instances with this `dispatch_key` keep an instance variable. */
typedef struct SlotCache {
  uint64_t key;
  long slot;
} SlotCache;

/* Never changed once it is in a table, so a cache or a Method object can keep it. */
struct Method {
  Callable callable;
  Module *owner;  /* `super` goes on after this module ... */
  Module *holder; /* ... in the chain of this class. Lookup fills it in on a copy, for a method of a module. */
  Symbol name;    /* the original one, which `super` calls */
  VALUE data;
  SlotCache slot_cache; /* of a reader or a writer */
  uint8_t kind;
  uint8_t visibility;
  bool is_core;
  bool is_aliased;      /* so replacing it discards nothing; the one field that may change */
  uint32_t called_name; /* the number of the Symbol that it is stored under */
};

/* By id. It is weak beyond the built-in and predicted classes. */
extern Module **class_table;
extern uint32_t first_collectable_class;

uint32_t class_id_limit(void);

/* By id: the id, and above it a count that steps whenever a cached lookup in that class may have become wrong. */
extern uint64_t *dispatch_keys;

static ALWAYS_INLINE uint64_t dispatch_key(VALUE receiver) { return dispatch_keys[class_id_of(receiver)]; }

/* A bit that no key has. A cache adds it to hold something that only its slow path understands. */
#define INDIRECT_KEY (1UL << 31)

extern VALUE main_object_value;

void classes_boot(void);

/* Sets ids aside that only native code's classes get, and returns the first. */
long class_ids_reserve(long pair_count);

/* Invalidates every cache of a method. caches.h has cheaper ways. */
void caches_invalidate(void);

PRIMITIVE(writes) void class_name_assigned(Module *module, Module *scope, Symbol name);

static inline VALUE runtime_module(void) { return (VALUE)class_table[CLASS_Runtime]; }
PRIMITIVE(pure) static inline VALUE main_object(void) { return main_object_value; }

/* Where method lookup starts: the singleton class if there is one. */
PRIMITIVE(reads) static inline Module *dispatch_class(VALUE value) { return class_table[class_id_of(value)]; }

PRIMITIVE(reads) static inline Module *class_of(VALUE value) {
  Module *found = dispatch_class(value);
  while (UNLIKELY(found->kind == MODULE_SINGLETON)) found = (Module *)found->superclass;
  return found;
}

/* Freezes its singleton class too. */
PRIMITIVE(writes, result = value) static inline VALUE object_freeze(VALUE value) {
  if (is_heap(value) && UNLIKELY(dispatch_class(value)->attached == value)) freeze((VALUE)dispatch_class(value));
  return freeze(value);
}

/* Whether `ancestor` is among the ancestors of `module`. */
PRIMITIVE(reads) bool module_inherits(Module *module, Module *ancestor);

PRIMITIVE(reads, speculatable) static inline bool is_kind_of(VALUE value, Module *module) {
  return class_id_of(value) == module->id || (module->has_heirs && module_inherits(dispatch_class(value), module));
}

PRIMITIVE(allocates) Module *class_new(Module *superclass);
PRIMITIVE(allocates) Module *module_new(Module *klass);
/* Raises TypeError for a value that cannot have one. */
PRIMITIVE(calls) Module *singleton_class(Frame *frame, VALUE value);
/* Raises TypeError if the class has no allocator. */
PRIMITIVE(calls) VALUE allocate(Frame *frame, Module *klass);
/* Makes an instance of a class whose `instance_type` is TYPE_FOREIGN: one with a C extension's allocator. */
extern VALUE (*foreign_allocator)(Frame *frame, Module *klass);

PRIMITIVE(reads, speculatable)
static inline bool is_class(VALUE value) { return is_module(value) && ((Module *)value)->kind != MODULE_MODULE; }
PRIMITIVE(reads, speculatable) static inline bool is_singleton_class(Module *module) { return module->kind == MODULE_SINGLETON; }
PRIMITIVE(reads) static inline bool is_core_module(Module *module) { return module->is_core; }
PRIMITIVE(reads) static inline VALUE module_superclass(Module *module) { return module->superclass; }
PRIMITIVE(reads) static inline long module_id(Module *module) { return module->id; }
PRIMITIVE(reads) static inline VALUE module_name(Module *module) { return module->name; }
PRIMITIVE(reads) static inline VALUE module_attached(Module *module) { return module->attached; }
/* The tables themselves: read them, but change them only through the primitives that tell the caches. */
PRIMITIVE(reads) static inline Array *module_chain(Module *module) { return module->chain; }
PRIMITIVE(reads) static inline Hash *module_methods(Module *module) { return module->methods; }
PRIMITIVE(reads) static inline Hash *module_constants(Module *module) { return module->constants; }
PRIMITIVE(writes) void module_set_chain(Module *module, Array *chain);
PRIMITIVE(writes) static inline void class_forbid_allocation(Module *klass) { klass->instance_type = TYPE_NONE; }

typedef struct FoundMethod {
  uint64_t key;
  Symbol name;
  Method *method;
} FoundMethod;

#define RECENT_METHOD_COUNT 2048
extern FoundMethod recent_methods[RECENT_METHOD_COUNT];

static ALWAYS_INLINE size_t cache_index(uint32_t class_id, Symbol name, size_t count) { return (class_id * 157 ^ name >> 8) % count; }

Method *method_lookup_slowly(uint32_t class_id, Symbol name);

static ALWAYS_INLINE Method *method_lookup_by_id(uint32_t class_id, Symbol name) {
  const FoundMethod *found = &recent_methods[cache_index(class_id, name, RECENT_METHOD_COUNT)];
  return LIKELY(found->key == dispatch_keys[class_id] && found->name == name) ? found->method : method_lookup_slowly(class_id, name);
}

/* The Method that a call would reach, or NULL. */
static inline Method *method_lookup(Module *klass, Symbol name) { return method_lookup_by_id(klass->id, name); }
static inline Method *method_lookup_for(VALUE receiver, Symbol name) { return method_lookup_by_id(class_id_of(receiver), name); }

/* The Method that `super` reaches from `current`, or NULL. `klass` is the receiver's. */
Method *method_lookup_super(Module *klass, const Method *current);
/* The same, but NULL also if a cache may not hold it. It may under the class's key, with the name and `super_origin`. */
Method *method_lookup_super_to_cache(Module *klass, const Method *current);

/* In the detail of a module's Method that lookup found behind its holder: the module may be prepended to that too. */
#define METHOD_BEHIND_HOLDER 0x100

/* Tells apart the places that a `super` can start from. */
static inline uint64_t super_origin(const Method *current) {
  uint32_t holder = current->holder ? current->holder->id : CLASS_None;
  return (uint64_t)current->owner->id << 32 | holder << 1 | !!(current->callable.header.detail & METHOD_BEHIND_HOLDER);
}

/* The same, with nil for NULL. */
PRIMITIVE(reads) VALUE method_find(Module *klass, Symbol name);
PRIMITIVE(reads) VALUE method_find_super(Module *klass, Method *current);

/* Stores a Method, or with nil removes one. No hook is called. */
PRIMITIVE(writes) void method_store(Module *module, Symbol name, VALUE method);
/* Makes calls of this name ask `Runtime.refined_method`. */
PRIMITIVE(writes) void method_name_refined(Symbol name);

Method *method_new(Module *owner, Symbol name, MethodKind kind, Entry entry, long visibility);
PRIMITIVE(allocates) Method *method_copy(Method *method, Module *owner, long visibility);
PRIMITIVE(allocates) Method *method_new_block(Module *owner, Symbol name, Proc *body, long visibility);
PRIMITIVE(allocates) Method *method_new_reader(Module *owner, Symbol name, Symbol ivar, long visibility);
PRIMITIVE(allocates) Method *method_new_writer(Module *owner, Symbol name, Symbol ivar, long visibility);
/* Passes its calls on to `method_missing`. */
PRIMITIVE(allocates) Method *method_new_missing(Module *owner, Symbol name);
PRIMITIVE(allocates) Method *method_new_undefined(Module *owner, Symbol name);
PRIMITIVE(allocates) Method *method_new_inherited(Module *owner, Symbol name, long visibility);
/* The methods that pass their arguments on with no frame of their own: `builtin` is :new, :send, :public_send or :call.
 */
PRIMITIVE(calls, result = nil) VALUE define_builtin(Frame *frame, Module *owner, Symbol name, Symbol builtin);

PRIMITIVE(pure) static inline long method_kind(Method *method) { return method->kind; }
PRIMITIVE(pure) static inline bool method_is_core(Method *method) { return method->is_core; }

/* Whether an extension defined it. Its data is then a fixnum, and its Code only describes it. */
PRIMITIVE(pure) static inline bool is_c_method(Method *method) { return method->kind == METHOD_BUILTIN && is_fixnum(method->data); }
PRIMITIVE(pure) static inline long method_visibility(Method *method) { return method->visibility; }
PRIMITIVE(pure) static inline Module *method_owner(Method *method) { return method->owner; }
PRIMITIVE(pure) static inline Symbol method_name(Method *method) { return method->name; }
PRIMITIVE(pure) static inline VALUE method_data(Method *method) { return method->data; }

/* What `def`, `class` and `alias` do. Outside the core they call their hooks through `Runtime`. */
VALUE define_method(Frame *frame, VALUE owner, Symbol name, Code *code);
VALUE open_module(Frame *frame, Lexical *lexical, long which, VALUE scope, Symbol name, VALUE superclass);
VALUE run_body(Frame *frame, Lexical *lexical, VALUE module, Code *code);
/* Whether it runs in a method, with no `class_eval` or the like in between. */
bool is_method_body(const Environment *environment);
PRIMITIVE(calls) Module *lexical_definee(Frame *frame, Lexical *lexical);
/* `alias` for the core, which has to work before any Ruby is loaded. */
PRIMITIVE(calls, result = nil) VALUE alias_in_scope(Frame *frame, Lexical *lexical, Symbol name, Symbol original);
