#include "vm/fast_paths.h"

#include "native/native.h"
#include "pyrope.h"

#include "fast_paths.inc"

#define NAME_COUNT (sizeof fast_path_names / sizeof *fast_path_names)

uint64_t fast_paths_redefined, fast_paths_doubted;

static bool are_refinements_imported;

static Symbol symbols[NAME_COUNT];

void fast_paths_boot(void) {
  for (size_t index = 0; index < NAME_COUNT; index++) {
    symbols[index] = symbol_from_c(fast_path_names[index].name);
    symbol_entry(symbols[index])->fast_path = index + 1;
  }
}

PRIMITIVE(reads) Word fast_paths_switched_off(void) { return fast_paths_redefined; }

static uint64_t groups_of(Symbol name) {
  return symbol_entry(name)->fast_path ? fast_path_names[symbol_entry(name)->fast_path - 1].groups : 0;
}

static void switch_off(uint64_t groups) {
  if (!(groups & ~fast_paths_redefined)) return;
  fast_paths_doubted |= fast_paths_redefined |= groups;
  native_recheck(NIL);
}

void fast_paths_refine(Symbol name) {
  fast_paths_doubted |= groups_of(name);
  if (are_refinements_imported) switch_off(fast_paths_doubted);
}

/* `import_methods` puts refinements around methods of any file, which may have native code. */
PRIMITIVE(writes) void fast_paths_note_import(void) {
  are_refinements_imported = true;
  switch_off(fast_paths_doubted);
}

/* Whether a lookup from `klass` gets as far as `module`. */
static bool reaches(const Module *klass, const Module *module, Symbol name) {
  for (; (VALUE)klass != NIL; klass = (Module *)klass->superclass) {
    for (long index = 0; index < klass->chain->length; index++) {
      const Module *ancestor = (Module *)array_get(klass->chain, index);
      if (ancestor == module) return true;
      if (table_get(ancestor->methods, name) != UNDEFINED) return false;
    }
  }
  return false;
}

void fast_paths_method_changed(Module *module, Symbol name) {
  if (!symbol_entry(name)->fast_path) return;
  uint64_t classes = fast_path_names[symbol_entry(name)->fast_path - 1].classes;
  if (!classes) switch_off(groups_of(name));
  for (; classes; classes &= classes - 1) {
    if (reaches(class_table[__builtin_ctzl(classes)], module, name)) switch_off(groups_of(name));
  }
}

void fast_paths_ancestors_changed(Module *module) {
  if (module->id >= FIRST_PREDICTED_CLASS) return;
  for (long index = 0; index < module->chain->length; index++) {
    Module *ancestor = (Module *)array_get(module->chain, index);
    for (size_t name = 0; name < NAME_COUNT; name++) {
      VALUE method = table_get(ancestor->methods, symbols[name]);
      Code *code = method == UNDEFINED ? NULL : ((Method *)method)->callable.code;
      if (code && !code_is_core(code)) fast_paths_method_changed(ancestor, symbols[name]);
    }
  }
}
