/* Making classes, modules and their instances. */
#include "native/native.h"
#include "object/caches.h"
#include "object/class_ids.h"
#include "object/heirs.h"
#include "object/names.h"
#include "pyrope.h"
#include "vm/fast_paths.h"

#define MAIN_SLOT_COUNT 32

VALUE main_object_value;
VALUE (*foreign_allocator)(Frame *frame, Module *klass);

/* `id` is CLASS_None for the next free one. */
static Module *module_allocate(uint32_t id, uint32_t class_id, ModuleKind kind, VALUE superclass) {
  Hash *methods = table_new(), *constants = table_new();
  Array *chain = array_new(1);
  Module *module = allocate_cleared_object(TYPE_MODULE, class_id, sizeof *module);
  module->id = id ?: class_id_take();
  module->kind = kind;
  module->is_core = !has_booted;
  module->instance_type = superclass == NIL ? TYPE_NONE : ((Module *)superclass)->instance_type;
  module->superclass = superclass;
  module->has_heirs = kind == MODULE_MODULE;
  if (superclass != NIL) ((Module *)superclass)->has_heirs = true;
  module->chain = chain;
  module->methods = methods;
  module->constants = constants;
  module->name = module->attached = NIL;
  array_push(chain, (VALUE)module);
  heirs_join_superclass(module);
  dispatch_key_renew(module);
  return class_table[module->id] = module;
}

static Module *attach_singleton(VALUE object, uint32_t id, Module *superclass) {
  Module *singleton = module_allocate(id, superclass->header.class_id, MODULE_SINGLETON, (VALUE)superclass);
  singleton->attached = object;
  if (is_module(object)) singleton->is_core = ((Module *)object)->is_core;
  singleton->header.flags |= header_of(object)->flags & FLAG_FROZEN;
  singleton->slots = superclass->slots;
  singleton->capacity = superclass->capacity;
  singleton->raw_slots = superclass->raw_slots;
  header_of(object)->class_id = singleton->id;
  write_barrier_all((void *)object);
  return singleton;
}

static bool has_own_singleton(VALUE object) { return dispatch_class(object)->attached == object; }

/* A class's singleton class inherits from its superclass's. */
Module *ensure_singleton(VALUE object) {
  if (has_own_singleton(object)) return dispatch_class(object);
  native_changes++;
  if (!is_module(object)) {
    Module *singleton = attach_singleton(object, CLASS_None, dispatch_class(object));
    const Module *klass = (Module *)singleton->superclass;
    if (has_booted && (klass->is_predicted || klass->id == CLASS_Object)) class_ids_claim(singleton);
    return singleton;
  }
  const Module *module = (Module *)object;
  Module *superclass = module->superclass == NIL ? dispatch_class(object) : ensure_singleton(module->superclass);
  return attach_singleton(object, is_first_class_id(module->id) ? module->id + 1 : CLASS_None, superclass);
}

Module *singleton_class(Frame *frame, VALUE value) {
  if (value == NIL || value == TRUE_VALUE || value == FALSE_VALUE) return dispatch_class(value);
  if (!is_heap(value) || is_bignum(value) || is_float(value) || (is_string(value) && string_is_interned((String *)value)))
    return raise_error(frame, "TypeError", "can't define singleton"), NULL;
  Module *singleton = ensure_singleton(value);
  if (is_class(value)) ensure_singleton((VALUE)singleton);
  return singleton;
}

Module *class_new(Module *superclass) {
  Module *klass = module_allocate(CLASS_None, CLASS_Class, MODULE_CLASS, (VALUE)superclass);
  ensure_singleton((VALUE)klass);
  return klass;
}

Module *module_new(Module *klass) { return module_allocate(CLASS_None, klass->id, MODULE_MODULE, NIL); }

void class_name_assigned(Module *module, Module *scope, Symbol name) {
  if (module->has_permanent_name || (module->name != NIL && !scope->has_permanent_name)) return;
  VALUE path = (VALUE)symbol_name(name);
  if (scope->id != CLASS_Object) {
    char address[40] = "";
    if (scope->name == NIL)
      __builtin_sprintf(address, "#<%s:0x%016lx>", scope->kind == MODULE_MODULE ? "Module" : "Class", (VALUE)scope);
    VALUE prefix = scope->name == NIL ? (VALUE)string_new(address, strlen(address), ENCODING_US_ASCII) : scope->name;
    const VALUE parts[] = {prefix, (VALUE)symbol_name(SYMBOL("::")), path};
    path = freeze(string_interpolate(NULL, ENCODING_US_ASCII, parts, 3));
  }
  store_reference(module, &module->name, path);
  module->has_permanent_name = scope->has_permanent_name;
  if (!module->has_permanent_name) return;
  class_ids_claim(module);
  HASH_EACH(module->constants, entry) {
    if (is_module(entry->value)) class_name_assigned((Module *)entry->value, module, entry->key);
  }
}

static bool has_ancestor(const Module *module, const Module *ancestor) {
  for (; (VALUE)module != NIL; module = (Module *)module->superclass) {
    if (module == ancestor) return true;
    for (long index = 0; ancestor->kind == MODULE_MODULE && index < module->chain->length; index++) {
      if (array_get(module->chain, index) == (VALUE)ancestor) return true;
    }
  }
  return false;
}

#define KINSHIP_COUNT 1024

/* A dead module's address may be reused, but what takes it is no ancestor either until the key changes. */
static struct {
  uint64_t key;
  uintptr_t ancestor; /* its lowest bit is the answer */
} kinships[KINSHIP_COUNT];

static __attribute__((noinline)) uintptr_t find_kinship(Module *module, Module *ancestor) {
  caches_begin(module);
  return (uintptr_t)ancestor | has_ancestor(module, ancestor);
}

bool module_inherits(Module *module, Module *ancestor) {
  __auto_type known = &kinships[(module->id * 157 ^ ancestor->id) / 2 % KINSHIP_COUNT];
  if (UNLIKELY(known->key != dispatch_keys[module->id] || (known->ancestor ^ (uintptr_t)ancestor) > 1))
    *known = (typeof(*known)){dispatch_keys[module->id], find_kinship(module, ancestor)};
  return known->ancestor & 1;
}

void module_set_chain(Module *module, Array *chain) {
  const Array *old_chain = module->chain;
  store_reference(module, (VALUE *)&module->chain, (VALUE)chain);
  heirs_join_chain(module);
  for (long index = 0; index < chain->length; index++) constants_forget_all_of((Module *)array_get(chain, index));
  caches_forget_module(module);
  if (has_booted) fast_paths_ancestors_changed(module);
  if (module->kind != MODULE_SINGLETON || module->id < first_collectable_class || module->is_predicted) native_recheck_heirs(module, old_chain);
}

VALUE allocate(Frame *frame, Module *klass) {
  if (UNLIKELY(!klass->is_instantiated)) {
    if (klass->kind == MODULE_SINGLETON)
      return raise_error(frame, "TypeError", "can't create instance of singleton class");
    if (klass->superclass == NIL && klass->id != CLASS_BasicObject)
      return raise_error(frame, "TypeError", "can't instantiate uninitialized class");
    class_lay_out(klass);
    klass->is_instantiated = true;
    /* It has no `nil?`. But the front end's records never reach users' code. */
    if (!module_inherits(klass, class_table[CLASS_Object]) && !is_hidden_module(klass)) fast_paths_method_changed(klass, SYMBOL("nil?"));
  }
  Header *made;
  switch (klass->instance_type) {
  case TYPE_OBJECT:
    return (VALUE)instance_new(klass);
  case TYPE_MODULE:
    if (klass->id == CLASS_Class) return (VALUE)module_allocate(CLASS_None, CLASS_Class, MODULE_CLASS, NIL);
    return (VALUE)module_new(klass);
  case TYPE_FOREIGN:
    return foreign_allocator(frame, klass);
  case TYPE_STRING:
    made = &string_new("", 0, ENCODING_BINARY)->header;
    break;
  case TYPE_ARRAY:
    made = &array_new(0)->header;
    break;
  case TYPE_HASH:
    made = &hash_new()->header;
    break;
  default: {
    const String *name = (String *)klass->name;
    Text text = (VALUE)name == NIL ? (Text){"an anonymous class", 18} : (Text){name->bytes, name->length};
    return raise_error(frame, "TypeError", "allocator undefined for %.*s", (int)text.length, text.bytes);
  }
  }
  made->class_id = klass->id;
  return (VALUE)made;
}

static const struct {
  const char *name;
  uint32_t id, superclass;
  Type type;
} builtin_classes[] = {
#define DESCRIBE(name, superclass, type) {#name, CLASS_##name, CLASS_##superclass, type},
  BUILTIN_CLASSES(DESCRIBE)
#undef DESCRIBE
  {NULL, CLASS_Hidden, CLASS_BasicObject, TYPE_NONE},
};

#define BUILTIN_COUNT (sizeof builtin_classes / sizeof *builtin_classes)

static void make_builtin_classes(void) {
  for (size_t index = 0; index < BUILTIN_COUNT; index++) {
    VALUE superclass = (VALUE)class_table[builtin_classes[index].superclass] ?: NIL;
    module_allocate(builtin_classes[index].id, CLASS_Class, MODULE_CLASS, superclass)->instance_type =
        builtin_classes[index].type;
  }
  for (size_t index = 0; index < BUILTIN_COUNT; index++) {
    uint32_t id = builtin_classes[index].id, superclass = builtin_classes[index].superclass;
    attach_singleton((VALUE)class_table[id], id + 1, class_table[superclass ? superclass + 1 : CLASS_Class]);
  }
}

static void name_builtin_classes(void) {
  Module *object = class_table[CLASS_Object];
  object->has_permanent_name = true;
  object->name = (VALUE)symbol_name(SYMBOL("Object"));
  for (size_t index = 0; builtin_classes[index].name; index++)
    constant_store(object, symbol_from_c(builtin_classes[index].name), (VALUE)class_table[builtin_classes[index].id]);
}

/* `Internal` holds itself, and only the core's lookups start there. */
static void make_internal_modules(void) {
  Module *internal = module_allocate(CLASS_Internal, CLASS_Module, MODULE_MODULE, NIL);
  internal->name = (VALUE)symbol_name(SYMBOL("Internal"));
  internal->has_permanent_name = true;
  constant_store(internal, SYMBOL("Internal"), (VALUE)internal);
  Module *runtime = module_allocate(CLASS_Runtime, CLASS_Module, MODULE_MODULE, NIL);
  attach_singleton((VALUE)runtime, METACLASS_Runtime, class_table[CLASS_Module]);
  constant_store(internal, SYMBOL("Runtime"), (VALUE)runtime);
}

static void make_main_object(void) {
  heap_add_root(&main_object_value);
  main_object_value = (VALUE)object_new(CLASS_Object, MAIN_SLOT_COUNT);
  Module *singleton = attach_singleton(main_object_value, CLASS_Main, class_table[CLASS_Object]);
  singleton->capacity = MAIN_SLOT_COUNT;
  singleton->slots = table_new();
  const PredictedClass *predicted = native_class_with_id(CLASS_Main);
  if (predicted) name_main_slots(predicted);
}

void classes_boot(void) {
  bool was_disabled = heap_disable(true);
  class_ids_boot();
  make_builtin_classes();
  name_builtin_classes();
  make_internal_modules();
  make_main_object();
  Module *range = class_table[CLASS_Range];
  class_declare_slot(range, SYMBOL("@%begin"));
  class_declare_slot(range, SYMBOL("@%end"));
  class_declare_slot(range, SYMBOL("@%exclusive"));
  range->capacity = RANGE_SLOT_COUNT;
  range->slots = table_new();
  for (long slot = 0; slot < RANGE_SLOT_COUNT; slot++)
    table_set(range->slots, array_get(range->declared_slots, slot), box_fixnum(slot));
  heap_disable(was_disabled);
}

/* Gives a class from `Class.allocate` its superclass. */
PRIMITIVE(writes) void class_initialize(Module *klass, Module *superclass) {
  store_reference(klass, &klass->superclass, (VALUE)superclass);
  heirs_join_superclass(klass);
  superclass->has_heirs = true;
  klass->instance_type = superclass->instance_type;
  caches_forget_module(klass);
  if (has_own_singleton((VALUE)klass)) {
    Module *singleton = dispatch_class((VALUE)klass);
    store_reference(singleton, &singleton->superclass, (VALUE)ensure_singleton((VALUE)superclass));
    ((Module *)singleton->superclass)->has_heirs = true;
    heirs_join_superclass(singleton);
    caches_forget_module(singleton);
  }
  ensure_singleton((VALUE)klass);
}

PRIMITIVE(writes) void class_copy_layout(Module *klass, Module *original) {
  klass->instance_type = original->instance_type;
  store_reference(klass, (VALUE *)&klass->declared_slots, (VALUE)original->declared_slots);
}

PRIMITIVE(reads) bool is_permanently_named(Module *module) { return module->has_permanent_name; }

static void rename_nested(Module *module, Hash *seen) {
  table_set(seen, (VALUE)module, TRUE_VALUE);
  HASH_EACH(module->constants, entry) {
    Module *nested = (Module *)entry->value;
    if (!is_module(entry->value) || nested->has_permanent_name || table_get(seen, entry->value) != UNDEFINED) continue;
    nested->name = NIL;
    if (module->name != NIL) class_name_assigned(nested, module, entry->key);
    rename_nested(nested, seen);
  }
}

/* `name` is a frozen String or nil. The modules inside it that have no permanent name follow. */
PRIMITIVE(writes) void module_rename(Module *module, VALUE name, bool is_permanent) {
  store_reference(module, &module->name, name);
  module->has_permanent_name = is_permanent;
  rename_nested(module, table_new());
}
