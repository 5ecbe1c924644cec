/* Loading native code into a running interpreter.
 *
 * Its symbols, classes and units are numbered as in the process that it was made for. A later run of the same program
 * is free to use those numbers too, since it loads the code before it has run any of its own.
 */
#include <dlfcn.h>

#include "native/native.h"
#include "pyrope.h"
#include "system/system.h"
#include "vm/decoding.h"
#include "vm/units.h"

/* For the names and classes that native code mentions and the process has not come to yet. */
#define SPARE_SYMBOLS 256
#define SPARE_CLASSES 256

/* A Method or a Proc has its own copy of its code's Entry. */
static void redirect(VALUE object, void *unused) {
  (void)unused;
  bool is_callable = has_type(object, TYPE_METHOD) || is_proc(object);
  Code *code = is_callable ? ((Callable *)object)->code : has_type(object, TYPE_CODE) ? (Code *)object : NULL;
  if (!code || code_is_core(code)) return;
  if (is_callable) ((Callable *)object)->entry = native_entry(code->unit->number, code->index) ?: vm_enter;
  else code_find_native(code);
}

/* False if it does not fit this process. */
PRIMITIVE(writes) bool native_adopt(String *path, bool is_program_running) {
  void *library = dlopen(C_PATH(path), RTLD_NOW);
  const NativeProgram *(*exported)(Entry) = library ? dlsym(library, "loaded_program") : NULL;
  const NativeProgram *native = exported ? exported(vm_enter) : NULL;
  if (!native || !native_has_room() || !units_agree_with(native) || !native_symbols_place(native) || !classes_place(native)) return false;
  native_add(native);
  units_offer_all();
  if (is_program_running) heap_each_object(redirect, NULL);
  return true;
}

static void intern_names_of(Unit *unit) {
  for (long index = 0; index < unit->codes->length; index++) {
    for (Decoded each = decoding_start(&(Code){.unit = unit, .index = index}); decode_next(&each);) {
      if (each.name >= 0) unit_symbol(unit, each.name);
      for (long count = each.keywords ? read_integer(&each.keywords) : 0; count > 0; count--) unit_symbol(unit, read_integer(&each.keywords));
    }
  }
}

/* Settles the numbers that the compiler may need, so that the program cannot give them out meanwhile. The result is
 * [the first spare symbol, the first spare class id]. */
PRIMITIVE(writes) VALUE numbers_reserve(void) {
  const Array *roots = unit_roots();
  for (long index = 0; index < roots->length; index++) intern_names_of(((Code *)roots->items[index])->unit);
  for (long number = 0; number < core_unit_count; number++) intern_names_of(numbered_unit(number));
  return ARRAY_OF(box_fixnum(symbols_reserve(SPARE_SYMBOLS)), box_fixnum(class_ids_reserve(SPARE_CLASSES)));
}
