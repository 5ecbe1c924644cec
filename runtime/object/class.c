/* Making classes, modules and their instances, and keeping the table of class ids. */
#include "heap/vector.h"
#include "native/native.h"
#include "object/names.h"
#include "pyrope.h"
#include "vm/fast_paths.h"

#define MAIN_SLOT_COUNT 32

Module **class_table;
uint32_t first_collectable_class;
VALUE main_object_value;

static uint32_t id_limit, table_capacity;
static Vector free_ids, young_ids;

static void grow_table(uint32_t capacity) {
  class_table = checked_realloc(class_table, capacity * sizeof *class_table);
  memset(class_table + table_capacity, 0, (capacity - table_capacity) * sizeof *class_table);
  table_capacity = capacity;
}

/* Ids go in pairs, as native code expects: the second is for the singleton class of the first's module. */
static bool is_first_of_pair(uint32_t id) { return id >= FIRST_PREDICTED_CLASS && (id - FIRST_PREDICTED_CLASS) % 2 == 0; }

long class_ids_reserve(long pair_count) {
  id_limit += 2 * pair_count;
  if (id_limit > table_capacity) grow_table(2 * id_limit);
  return id_limit - 2 * pair_count;
}

static uint32_t take_id(void) {
  uint32_t id = free_ids.length ? free_ids.items[--free_ids.length] : (VALUE)class_ids_reserve(1);
  vector_push(&young_ids, id);
  return id;
}

static void sweep_id(uint32_t id) {
  if (!class_table[id] || heap_survives((VALUE)class_table[id])) return;
  if (class_table[id]->is_searched || (class_table[id + 1] && class_table[id + 1]->is_searched)) caches_invalidate();
  class_table[id] = class_table[id + 1] = NULL;
  vector_push(&free_ids, id);
}

static void sweep_class_table(bool full) {
  for (size_t index = 0; index < young_ids.length; index++) sweep_id(young_ids.items[index]);
  for (uint32_t id = first_collectable_class; full && id < id_limit; id += 2) sweep_id(id);
  young_ids.length = 0;
}

/* `id` is CLASS_None for the next free one. */
static Module *module_allocate(uint32_t id, uint32_t class_id, ModuleKind kind, VALUE superclass) {
  Hash *methods = table_new(), *constants = table_new();
  Array *chain = array_new(1);
  Module *module = allocate_cleared_object(TYPE_MODULE, class_id, sizeof *module);
  module->id = id ?: take_id();
  module->kind = kind;
  module->instance_type = superclass == NIL ? TYPE_NONE : ((Module *)superclass)->instance_type;
  module->superclass = superclass;
  module->has_heirs = kind == MODULE_MODULE;
  if (superclass != NIL) ((Module *)superclass)->has_heirs = true;
  module->chain = chain;
  module->methods = methods;
  module->constants = constants;
  module->name = module->attached = NIL;
  array_push(chain, (VALUE)module);
  return class_table[module->id] = module;
}

static Module *attach_singleton(VALUE object, uint32_t id, Module *superclass) {
  Module *singleton = module_allocate(id, superclass->header.class_id, MODULE_SINGLETON, (VALUE)superclass);
  singleton->attached = object;
  singleton->header.flags |= header_of(object)->flags & FLAG_FROZEN;
  singleton->slots = superclass->slots;
  singleton->capacity = superclass->capacity;
  singleton->raw_slots = superclass->raw_slots;
  header_of(object)->class_id = singleton->id;
  write_barrier_all((void *)object);
  return singleton;
}

static bool has_own_singleton(VALUE object) { return dispatch_class(object)->attached == object; }

static void claim_predicted_ids(Module *module);

/* A class's singleton class inherits from its superclass's. */
static Module *ensure_singleton(VALUE object) {
  if (has_own_singleton(object)) return dispatch_class(object);
  native_changes++;
  if (!is_module(object)) {
    Module *singleton = attach_singleton(object, CLASS_None, dispatch_class(object));
    const Module *klass = (Module *)singleton->superclass;
    if (has_booted && (klass->is_predicted || klass->id == CLASS_Object)) claim_predicted_ids(singleton);
    return singleton;
  }
  const Module *module = (Module *)object;
  Module *superclass = module->superclass == NIL ? dispatch_class(object) : ensure_singleton(module->superclass);
  return attach_singleton(object, is_first_of_pair(module->id) ? module->id + 1 : CLASS_None, superclass);
}

Module *singleton_class(Frame *frame, VALUE value) {
  if (value == NIL || value == TRUE_VALUE || value == FALSE_VALUE) return dispatch_class(value);
  if (!is_heap(value) || is_bignum(value) || is_float(value))
    return (Module *)raise_error(frame, "TypeError", "can't define singleton");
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

static void change_id(Module *module, uint32_t id) {
  class_table[module->id] = NULL;
  class_table[module->id = id] = module;
  if (module->attached != NIL) header_of(module->attached)->class_id = id;
}

static void mark_predicted(Module *module) {
  module->is_predicted = ensure_singleton((VALUE)module)->is_predicted = true;
  write_barrier_all(native_links_holder);
}

/* A module can still change its id as long as no object carries that, but the one of a new singleton class. */
static void claim_predicted_ids(Module *module) {
  bool is_settled = module->is_predicted || module->id < first_collectable_class || module->is_instantiated ||
                    (module->slots && module->kind != MODULE_SINGLETON);
  const PredictedClass *predicted = is_settled || !is_first_of_pair(module->id) ? NULL : native_class_for(module);
  if (!predicted || class_table[predicted->id]) return;
  Module *singleton = ensure_singleton((VALUE)module);
  vector_push(&free_ids, module->id);
  change_id(module, predicted->id);
  change_id(singleton, predicted->id + 1);
  mark_predicted(module);
  caches_invalidate();
  native_recheck(NIL);
}

static void reserve_id(uint32_t id) {
  while (id_limit <= id) vector_push(&free_ids, class_ids_reserve(1));
  for (size_t index = 0; index < free_ids.length; index++) {
    if (free_ids.items[index] == id) free_ids.items[index] = free_ids.items[--free_ids.length];
  }
}

/* The top level's variables are assigned by no method, so `main` has spare slots, which are named as they are used. */
static void name_main_slots(const PredictedClass *predicted) {
  Hash *slots = class_table[CLASS_Main]->slots;
  for (uint32_t slot = 0; slot < predicted->slot_count; slot++) {
    if (slots->size == slot && table_get(slots, predicted->slots[slot]) == UNDEFINED)
      table_set(slots, predicted->slots[slot], box_fixnum(slot));
  }
}

bool classes_place(const NativeProgram *native) {
  const PredictedClass *end = native->classes + native->class_count;
  for (const PredictedClass *predicted = native->classes; predicted < end; predicted++) {
    const Module *present = predicted->id < id_limit ? class_table[predicted->id] : NULL;
    if (present && predicted->id != CLASS_Main && !is_predicted_as(present, predicted)) return false;
  }
  bool was_disabled = heap_disable(true);
  for (const PredictedClass *predicted = native->classes; predicted < end; predicted++) {
    if (predicted->id == CLASS_Main) name_main_slots(predicted);
    else if (predicted->id < id_limit && class_table[predicted->id]) mark_predicted(class_table[predicted->id]);
    else reserve_id(predicted->id);
  }
  heap_disable(was_disabled);
  return true;
}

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
  claim_predicted_ids(module);
  HASH_EACH(module->constants, entry) {
    if (is_module(entry->value)) class_name_assigned((Module *)entry->value, module, entry->key);
  }
}

bool module_inherits(Module *module, Module *ancestor) {
  for (; (VALUE)module != NIL; module = (Module *)module->superclass) {
    if (module == ancestor) return true;
    for (long index = 0; ancestor->kind == MODULE_MODULE && index < module->chain->length; index++) {
      if (module->chain->items[index] == (VALUE)ancestor) return true;
    }
  }
  return false;
}

void module_set_chain(Module *module, Array *chain) {
  store_reference(module, (VALUE *)&module->chain, (VALUE)chain);
  for (long index = 0; index < chain->length; index++)
    constant_epoch += ((Module *)chain->items[index])->constants->size > 0;
  if (module->is_searched) caches_invalidate();
  if (has_booted) fast_paths_ancestors_changed(module);
  if (module->kind != MODULE_SINGLETON || module->id < first_collectable_class || module->is_predicted) native_recheck(NIL);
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
    if (!module_inherits(klass, class_table[CLASS_Object]) && !is_hidden_module(klass)) fast_paths_switch_off(SYMBOL("nil?"));
  }
  Header *made;
  switch (klass->instance_type) {
  case TYPE_OBJECT:
    return (VALUE)instance_new(klass);
  case TYPE_MODULE:
    if (klass->id == CLASS_Class) return (VALUE)module_allocate(CLASS_None, CLASS_Class, MODULE_CLASS, NIL);
    return (VALUE)module_new(klass);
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
  id_limit = native_class_id_limit();
  grow_table(id_limit + 1024);
  first_collectable_class = id_limit;
  heap_add_weak_table(sweep_class_table);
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
    table_set(range->slots, range->declared_slots->items[slot], box_fixnum(slot));
  heap_disable(was_disabled);
}

/* Gives a class from `Class.allocate` its superclass. */
PRIMITIVE(writes) void class_initialize(Module *klass, Module *superclass) {
  store_reference(klass, &klass->superclass, (VALUE)superclass);
  superclass->has_heirs = true;
  klass->instance_type = superclass->instance_type;
  if (klass->is_searched) caches_invalidate();
  if (has_own_singleton((VALUE)klass)) {
    Module *singleton = dispatch_class((VALUE)klass);
    store_reference(singleton, &singleton->superclass, (VALUE)ensure_singleton((VALUE)superclass));
    ((Module *)singleton->superclass)->has_heirs = true;
    caches_invalidate();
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

/* Singleton classes too, and those that are garbage but not yet collected. */
PRIMITIVE(allocates, result.elements = Module) Array *all_modules(void) {
  Array *modules = array_new(id_limit);
  for (uint32_t id = 0; id < id_limit; id++) {
    if (class_table[id] && id != CLASS_Hidden && id != METACLASS_Hidden) array_push(modules, (VALUE)class_table[id]);
  }
  return modules;
}
