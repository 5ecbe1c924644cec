/* Loading native code into a running interpreter.
 *
 * Its symbols, classes and units are numbered as in the process that it was made for. A later run of the same program
 * is free to use those numbers too, since it loads the code before it has run any of its own.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "native/native.h"
#include "profile/checksum.h"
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

static bool adopt(const char *path, bool is_program_running) {
  void *library = dlopen(path, RTLD_NOW);
  const NativeProgram *(*exported)(Entry) = library ? dlsym(library, "loaded_program") : NULL;
  const NativeProgram *native = exported ? exported(vm_enter) : NULL;
  if (!native || !native_has_room() || !units_agree_with(native) || !native_symbols_place(native) || !classes_place(native)) return false;
  native_add(native);
  units_offer_all();
  if (is_program_running) heap_each_object(redirect, NULL);
  return true;
}

/* A library's name ends in its checksum. In another user's folder it could be swapped once that has been checked. */
static bool is_trusted(const char *folder, const char *path) {
  struct stat status;
  if (stat(folder, &status) < 0 || status.st_uid != geteuid()) return false;
  int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  bool is_own = fstat(descriptor, &status) == 0 && status.st_uid == geteuid();
  void *bytes = is_own ? mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
  close(descriptor);
  if (bytes == MAP_FAILED) return false;
  char ending[32];
  snprintf(ending, sizeof ending, "-%ld.so", bytes_checksum(bytes, status.st_size));
  munmap(bytes, status.st_size);
  return strcmp(strrchr(path, '-') ?: "", ending) == 0;
}

/* Loads the library that the link `key` names, and gives that name. False if it is damaged or does not fit this process;
 * nil if there is none, or it has been tried.
 *
 * This is not Ruby, since running that would give out symbols, and a run with no library must give out the same ones. */
PRIMITIVE(writes) VALUE native_load(String *folder, String *key, bool is_program_running) {
  static char tried[NAME_MAX + 1];
  char name[NAME_MAX + 1] = "", path[PATH_MAX + sizeof name];
  const char *folder_path = string_to_c(folder), *prefix = string_to_c(key);
  snprintf(path, sizeof path, "%s/%s", folder_path, prefix);
  if (readlink(path, name, NAME_MAX) < 0 || strcmp(name, tried) == 0) return NIL;
  snprintf(path, sizeof path, "%s/%s", folder_path, strcpy(tried, name));
  bool is_loaded = strncmp(name, prefix, key->length) == 0 && is_trusted(folder_path, path) && adopt(path, is_program_running);
  return is_loaded ? binary_string(name) : FALSE_VALUE;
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
  for (long index = 0; index < roots->length; index++) intern_names_of(((Code *)array_get(roots, index))->unit);
  for (long number = 0; number < core_unit_count; number++) intern_names_of(numbered_unit(number));
  return ARRAY_OF(box_fixnum(symbols_reserve(SPARE_SYMBOLS)), box_fixnum(class_ids_reserve(SPARE_CLASSES)));
}
