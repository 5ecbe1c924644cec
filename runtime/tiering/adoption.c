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

#include "heap/vector.h"
#include "native/native.h"
#include "profile/checksum.h"
#include "pyrope.h"
#include "system/system.h"
#include "vm/decoding.h"
#include "vm/units.h"

/* For the names and classes that native code mentions and the process has not come to yet. */
#define SPARE_SYMBOLS 256
#define SPARE_CLASSES 256

#define LIST_LIMIT 2048

/* Such as the core's own native code, or C that stands in for a method's Ruby. */
static bool is_built_in(Entry entry) {
  extern const char etext[];
  return entry != vm_enter && (const char *)entry < etext;
}

/* A Method or a Proc has its own copy of its code's Entry. */
static void redirect(VALUE object, void *unused) {
  (void)unused;
  bool is_callable = has_type(object, TYPE_METHOD) || is_proc(object);
  Code *code = is_callable ? ((Callable *)object)->code : has_type(object, TYPE_CODE) ? (Code *)object : NULL;
  if (!code || (is_callable && code_is_core(code) && is_built_in(((Callable *)object)->entry))) return;
  if (is_callable) ((Callable *)object)->entry = native_entry(code->unit->number, code->index) ?: vm_enter;
  else code_find_native(code);
}

static const NativeProgram *adopt(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  const NativeProgram *(*exported)(Entry) = library ? dlsym(library, "loaded_program") : NULL;
  const NativeProgram *native = exported ? exported(vm_enter) : NULL;
  if (!native || !native_has_room() || !units_agree_with(native) || !native_symbols_place(native) || !classes_place(native)) return NULL;
  native_add(native);
  return native;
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

typedef struct Loaded {
  char *name;
  const NativeProgram *native;
} Loaded;

static Loaded loaded[PROGRAM_LIMIT];
static bool has_reserved_numbers;

/* False if it is damaged, does not fit this process, or is loaded already. */
static bool load_module(const char *folder, const char *name) {
  for (int index = 0; index < native_loaded_count; index++) {
    if (strcmp(loaded[index].name, name) == 0) return false;
  }
  char path[PATH_MAX];
  if (strchr(name, '/') || snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX || !is_trusted(folder, path)) return false;
  const NativeProgram *native = adopt(path);
  if (native) loaded[native_loaded_count - 1] = (Loaded){strcpy(checked_realloc(NULL, strlen(name) + 1), name), native};
  return native;
}

/* Gives the names of the others. */
static String *retire_unlisted(const char *list) {
  char kept[LIST_LIMIT] = "";
  for (int index = 0; index < native_loaded_count; index++) {
    if (!strstr(list, loaded[index].name)) native_retire(loaded[index].native);
    else snprintf(kept + strlen(kept), sizeof kept - strlen(kept), "%s\n", loaded[index].name);
  }
  return string_new(kept, strlen(kept), ENCODING_BINARY);
}

/* Loads the modules that the file `key` lists, in place of those that it no longer does. Gives the names of those now in
 * use, one to a line. False if none of the new ones could be loaded; nil if there is no list, or it has been tried.
 *
 * This is not Ruby, since running that would give out symbols, and a run with no library must give out the same ones. */
PRIMITIVE(writes) VALUE native_load(String *folder, String *key) {
  static char tried[LIST_LIMIT];
  char list[LIST_LIMIT] = "", path[PATH_MAX];
  const char *folder_path = string_to_c(folder);
  snprintf(path, sizeof path, "%s/%s", folder_path, string_to_c(key));
  int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return NIL;
  long size = read(descriptor, list, sizeof list - 1);
  close(descriptor);
  if (size <= 0 || strcmp(list, tried) == 0) return NIL;
  strcpy(tried, list);
  bool has_loaded = false;
  for (char *rest = list, *name; (name = strsep(&rest, "\n")) && *name;) has_loaded |= load_module(folder_path, name);
  if (!has_loaded) return FALSE_VALUE;
  /* Otherwise the numbers would grow with each module that is made from a run with the one before. */
  if (!has_reserved_numbers) symbols_release_reserved();
  String *names = retire_unlisted(tried);
  units_offer_all();
  heap_each_object(redirect, NULL);
  caches_invalidate();
  return (VALUE)names;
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
  has_reserved_numbers = true;
  const Array *roots = unit_roots();
  for (long index = 0; index < roots->length; index++) intern_names_of(((Code *)array_get(roots, index))->unit);
  for (long number = 0; number < core_unit_count; number++) intern_names_of(numbered_unit(number));
  return ARRAY_OF(box_fixnum(symbols_reserve(SPARE_SYMBOLS)), box_fixnum(class_ids_reserve(SPARE_CLASSES)));
}
