/* Finding things in the tables that come with native code. */
#include <stdlib.h>

#include "loading/linked_core.h"
#include "native/index.h"
#include "profile/checksum.h"
#include "pyrope.h"
#include "vm/image.h"
#include "vm/units.h"

const NativeProgram *native_programs[PROGRAM_LIMIT + 1];
static int program_count;
static bool is_retired[PROGRAM_LIMIT];
int native_loaded_count;
static Index predicted_classes;

static void mark_links(Foreign *unused) {
  (void)unused;
  EACH_PROGRAM(native) {
    for (int index = 0; index < native->assumption_count; index++) {
      if (native->assumptions[index].kind != LINK_GLOBAL) heap_mark(native->links[index]);
    }
    for (int index = 0; class_table && index < native->class_count; index++) heap_mark((VALUE)class_table[native->classes[index].id]);
  }
}

Foreign *native_links_holder;

bool native_symbols_place(const NativeProgram *native) {
  const uint8_t *cursor = (const uint8_t *)native->symbols;
  for (int index = 0; index < native->symbol_count; index++) {
    long number = read_integer(&cursor), length = read_integer(&cursor);
    if (!symbol_place((const char *)cursor, length, number)) return false;
    cursor += length;
  }
  return true;
}

/* A predicted class is indexed by its id, and by its path or, if it is an object's singleton class, by its base. */
static uint64_t id_key(uint32_t id) { return id * 2UL; }
static uint64_t description_key(uint32_t kind, const char *path, long length, uint32_t base) {
  return (kind == MODULE_SINGLETON ? base : (uint64_t)bytes_checksum(path, length)) * 2 + 1;
}

static void add_program(const NativeProgram *native) {
  native_programs[program_count++] = native;
  for (int row = native->class_count; row-- > 0;) {
    const PredictedClass *klass = &native->classes[row];
    index_add(&predicted_classes, id_key(klass->id), native, row);
    if (klass->id != CLASS_Main) index_add(&predicted_classes, description_key(klass->kind, klass->path, strlen(klass->path), klass->base), native, row);
  }
  units_await(native);
}

static void start_program(const NativeProgram *native) {
  if (!native) return;
  start_program(native->base);
  native_symbols_place(native);
  add_program(native);
}

const NativeProgram *const *native_loaded_programs(void) { return native_programs + program_count - native_loaded_count; }

bool native_has_room(void) { return program_count < PROGRAM_LIMIT; }

void native_add(const NativeProgram *native) {
  add_program(native);
  native_loaded_count++;
  write_barrier_all(native_links_holder);
}

void native_retire(const NativeProgram *native) {
  native_changes++;
  for (int number = 0; number < program_count; number++) is_retired[number] |= native_programs[number] == native;
  for (NativeFunction *function = native->functions; function < native->functions + native->function_count; function++) {
    function->is_valid = false;
    function->is_retired = true;
  }
}

void native_boot(void) {
  start_program(program.native ?: core_native_code.tables);
  static const ForeignType holder_type = {"links", mark_links, NULL};
  heap_add_root(&native_links_holder);
  native_links_holder = foreign_new(&holder_type, sizeof(Foreign));
}

Code *referenced_code(CodeReference reference) { return unit_code(numbered_unit(reference.unit), reference.index); }

static int compare_entries(const void *left, const void *right) {
  const NativeEntry *a = left, *b = right;
  return (a->code.unit - b->code.unit) ?: (a->code.index - b->code.index) ?: a->instruction - b->instruction;
}

static void *find_entry(NativeEntry wanted) {
  for (int number = program_count; number-- > 0 && wanted.code.unit >= 0;) {
    const NativeProgram *native = native_programs[number];
    if (native->entry_count == 0 || is_retired[number]) continue;
    const NativeEntry *found = bsearch(&wanted, native->entries, native->entry_count, sizeof wanted, compare_entries);
    if (found) return found->function;
  }
  if (wanted.code.unit < 0 || wanted.code.unit >= core_unit_count || !core_native_code.tables) return NULL;
  const NativeEntry *found = bsearch(&wanted, core_native_code.entries, core_native_code.entry_count, sizeof wanted, compare_entries);
  return found ? found->function : NULL;
}

Entry native_entry(int32_t unit, int32_t index) { return (Entry)find_entry((NativeEntry){{unit, index}, -1, NULL}); }

NativeLoop native_loop_entry(const Code *code, long instruction) {
  return (NativeLoop)find_entry((NativeEntry){{code->unit->number, code->index}, instruction, NULL});
}

static uint32_t base_of(const Module *module) {
  const Module *base = module->superclass == NIL ? NULL : (Module *)module->superclass;
  while (base && module->kind != MODULE_SINGLETON && base->id >= FIRST_PREDICTED_CLASS) base = base->superclass == NIL ? NULL : (Module *)base->superclass;
  return base ? base->id : CLASS_None;
}

/* Native code takes the base on trust, for what the instances are made of. */
bool is_predicted_as(const Module *module, const PredictedClass *predicted) {
  if (module->kind != predicted->kind) return false;
  if (module->kind == MODULE_SINGLETON) return !is_module(module->attached) && base_of(module) == predicted->base;
  const String *name = (String *)module->name;
  return module->has_permanent_name && strncmp(predicted->path, name->bytes, name->length) == 0 &&
         strlen(predicted->path) == (size_t)name->length && base_of(module) == predicted->base;
}

const PredictedClass *native_class_for(const Module *module) {
  const String *name = module->has_permanent_name ? (String *)module->name : NULL;
  uint64_t key = description_key(module->kind, name ? name->bytes : "", name ? name->length : 0, base_of(module));
  INDEX_EACH(&predicted_classes, key, node) {
    if (is_predicted_as(module, &node.program->classes[node.row])) return &node.program->classes[node.row];
  }
  return NULL;
}

const PredictedClass *native_class_in(const NativeProgram *native, uint32_t id) {
  for (; native; native = native->base) {
    INDEX_EACH(&predicted_classes, id_key(id), node) {
      if (node.program == native) return &native->classes[node.row];
    }
  }
  return NULL;
}

const PredictedClass *native_class_with_id(uint32_t id) {
  IndexNode newest = index_first(&predicted_classes, id_key(id));
  return newest.program ? &newest.program->classes[newest.row] : NULL;
}

uint32_t native_class_id_limit(void) {
  uint32_t limit = FIRST_PREDICTED_CLASS;
  EACH_PROGRAM(native) {
    for (int index = 0; index < native->class_count; index++) {
      if (native->classes[index].id >= limit) limit = native->classes[index].id + 2;
    }
  }
  return limit;
}
