/* The table of class ids, and giving classes the ids that native code knows them by. */
#include "object/class_ids.h"

#include "heap/vector.h"
#include "object/caches.h"
#include "object/heirs.h"
#include "pyrope.h"

Module **class_table;
uint64_t *dispatch_keys;
uint32_t first_collectable_class;

static uint32_t id_limit, table_capacity;
static Vector free_ids, young_ids;

static void grow_table(uint32_t capacity) {
  class_table = checked_realloc(class_table, capacity * sizeof *class_table);
  memset(class_table + table_capacity, 0, (capacity - table_capacity) * sizeof *class_table);
  dispatch_keys = checked_realloc(dispatch_keys, capacity * sizeof *dispatch_keys);
  memset(dispatch_keys + table_capacity, 0, (capacity - table_capacity) * sizeof *dispatch_keys);
  table_capacity = capacity;
}

uint32_t class_id_limit(void) { return id_limit; }

bool is_first_class_id(uint32_t id) { return id >= FIRST_PREDICTED_CLASS && (id - FIRST_PREDICTED_CLASS) % 2 == 0; }

long class_ids_reserve(long pair_count) {
  id_limit += 2 * pair_count;
  if (id_limit > table_capacity) grow_table(2 * id_limit);
  return id_limit - 2 * pair_count;
}

uint32_t class_id_take(void) {
  uint32_t id = free_ids.length ? free_ids.items[--free_ids.length] : (VALUE)class_ids_reserve(1);
  vector_push(&young_ids, id);
  return id;
}

static void sweep_id(uint32_t id) {
  if (!class_table[id] || heap_survives((VALUE)class_table[id])) return;
  heirs_leave(class_table[id]);
  if (class_table[id + 1]) heirs_leave(class_table[id + 1]);
  class_table[id] = class_table[id + 1] = NULL;
  vector_push(&free_ids, id);
}

static void sweep_class_table(bool full) {
  for (size_t index = 0; index < young_ids.length; index++) sweep_id(young_ids.items[index]);
  for (uint32_t id = first_collectable_class; full && id < id_limit; id += 2) sweep_id(id);
  young_ids.length = 0;
}

void class_ids_boot(void) {
  id_limit = native_class_id_limit();
  grow_table(id_limit + 1024);
  first_collectable_class = id_limit;
  heap_add_weak_table(sweep_class_table);
}

static void change_id(Module *module, uint32_t id) {
  class_table[module->id] = NULL;
  caches_forget_module(module);
  class_table[module->id = id] = module;
  dispatch_key_renew(module);
  if (module->attached != NIL) header_of(module->attached)->class_id = id;
}

static void mark_predicted(Module *module) {
  module->is_predicted = ensure_singleton((VALUE)module)->is_predicted = true;
  write_barrier_all(native_links_holder);
}

/* A module can still change its id as long as no object carries that, but the one of a new singleton class. */
void class_ids_claim(Module *module) {
  bool is_settled = module->is_predicted || module->id < first_collectable_class || module->is_instantiated ||
                    (module->slots && module->kind != MODULE_SINGLETON);
  const PredictedClass *predicted = is_settled || !is_first_class_id(module->id) ? NULL : native_class_for(module);
  if (!predicted || class_table[predicted->id]) return;
  Module *singleton = ensure_singleton((VALUE)module);
  vector_push(&free_ids, module->id);
  change_id(module, predicted->id);
  change_id(singleton, predicted->id + 1);
  mark_predicted(module);
  native_recheck_class(module);
}

static void reserve_id(uint32_t id) {
  while (id_limit <= id) vector_push(&free_ids, class_ids_reserve(1));
  for (size_t index = 0; index < free_ids.length; index++) {
    if (free_ids.items[index] == id) free_ids.items[index] = free_ids.items[--free_ids.length];
  }
}

/* The top level's variables are assigned by no method, so `main` has spare slots, which are named as they are used. */
void name_main_slots(const PredictedClass *predicted) {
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
    const PredictedClass *earlier = present ? NULL : native_class_with_id(predicted->id);
    if (earlier && (earlier->kind != predicted->kind || earlier->base != predicted->base || strcmp(earlier->path, predicted->path) != 0)) return false;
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

/* Singleton classes too, and those that are garbage but not yet collected. */
PRIMITIVE(allocates, result.elements = Module) Array *all_modules(void) {
  Array *modules = array_new(id_limit);
  for (uint32_t id = 0; id < id_limit; id++) {
    if (class_table[id] && id != CLASS_Hidden && id != METACLASS_Hidden) array_push(modules, (VALUE)class_table[id]);
  }
  return modules;
}
