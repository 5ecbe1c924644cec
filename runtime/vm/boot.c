/* Starting the runtime and the core library. */
#include <stdlib.h>

#include "heap/vector.h"
#include "loading/linked_core.h"
#include "loading/saved_heap.h"
#include "native/native.h"
#include "pyrope.h"
#include "vm/fast_paths.h"
#include "vm/units.h"

bool has_booted;
int process_argc;
char **process_argv;

static bool *has_run;

static VALUE run_core_unit(Frame *frame, long number) {
  if (!core_units[number].image) fail_for_left_out(core_units[number].autoloads);
  has_run[number] = true;
  Lexical *lexical = lexical_top_level();
  lexical->is_core = true;
  return environment_run(frame, environment_new(unit_code(numbered_unit(number), 0), main_object(), lexical, NIL));
}

typedef struct Autoload {
  Module *module;
  Symbol name;
} Autoload;

/* Reads "Name" or "Scope::Name". The module is NULL while that scope is not defined. */
static bool next_autoload(const char **cursor, Autoload *autoload) {
  if (!*cursor || !**cursor) return false;
  const char *name = *cursor, *end = strchr(name, ' '), *colon = memchr(name, ':', end - name);
  Module *module = class_table[CLASS_Object];
  if (colon) {
    Symbol scope = symbol_intern(name, colon - name, ENCODING_US_ASCII);
    VALUE found = scope == SYMBOL("Internal") ? (VALUE)class_table[CLASS_Internal] : table_get(module->constants, scope);
    module = is_module(found) ? (Module *)found : NULL;
    name = colon + 2;
  }
  *autoload = (Autoload){module, symbol_intern(name, end - name, ENCODING_US_ASCII)};
  *cursor = end + 1;
  return true;
}

static bool defines(long number, Autoload wanted) {
  const char *list = core_units[number].autoloads;
  const SymbolEntry *name = symbol_entry(wanted.name);
  if (!list || !memmem(list, strlen(list), name->bytes, name->length)) return false; /* far cheaper than interning its names */
  Autoload autoload;
  for (const char *cursor = list; next_autoload(&cursor, &autoload);) {
    if (autoload.module == wanted.module && autoload.name == wanted.name) return true;
  }
  return false;
}

PRIMITIVE(reads) bool is_linked_autoload(Module *module, Symbol name) {
  for (long number = 0; number < core_unit_count; number++) {
    if (core_units[number].image && defines(number, (Autoload){module, name})) return true;
  }
  return false;
}

/* The units that share a constant run together, so each takes its other constants' units along. */
static void claim_units(Autoload wanted, bool *claimed) {
  if (constant_flags(wanted.module, wanted.name) & CONSTANT_CORE_AUTOLOAD) constant_remove(wanted.module, wanted.name);
  for (long number = 0; number < core_unit_count; number++) {
    if (has_run[number] || !defines(number, wanted)) continue;
    has_run[number] = claimed[number] = true;
    Autoload other;
    for (const char *cursor = core_units[number].autoloads; next_autoload(&cursor, &other);) claim_units(other, claimed);
  }
}

/* A class must never be left half made, nor seen so by another thread. So interrupts wait, and the stack has more room. */
VALUE core_autoload(Frame *frame, Module *module, Symbol name) {
  bool claimed[core_unit_count], had_booted = has_booted;
  memset(claimed, 0, sizeof claimed);
  claim_units((Autoload){module, name}, claimed);
  has_booted = false;
  size_t lent_stack = had_booted ? STACK_RESERVE / 2 : 0;
  set_stack_limit(context.stack_limit - lent_stack);
  VALUE result = NIL;
  for (long number = 0; number < core_unit_count && result != UNWIND; number++) {
    if (claimed[number]) result = run_core_unit(frame, number);
  }
  context.stack_limit += lent_stack;
  has_booted = had_booted;
  if (had_booted) request_urgent_interrupt();
  return result;
}

static void register_autoloads(void) {
  for (long number = 0; number < core_unit_count; number++) {
    Autoload autoload;
    for (const char *cursor = core_units[number].autoloads; !has_run[number] && next_autoload(&cursor, &autoload);) {
      if (!autoload.module || constant_flags(autoload.module, autoload.name) & CONSTANT_CORE_AUTOLOAD) continue;
      constant_store(autoload.module, autoload.name, UNDEFINED);
      constant_set_flags(autoload.module, autoload.name, CONSTANT_CORE_AUTOLOAD);
    }
  }
}

bool boot(Frame *root) {
  vm_boot();
  units_boot();
  has_run = checked_calloc(core_unit_count + 1, sizeof *has_run);
  native_boot();
  classes_boot();
  fast_paths_boot();
  register_autoloads();
  for (long number = 0; number < core_unit_count; number++) {
    if (core_units[number].autoloads) continue;
    if (run_core_unit(root, number) == UNWIND) return false;
    saved_heap_tidy();
  }
  register_autoloads(); /* now also those inside the core's classes */
  return has_booted = true;
}

PRIMITIVE(pure) long program_unit_count(void) { return program.unit_count; }
PRIMITIVE(allocates) Code *program_code(long index) { return unit_code(numbered_unit(core_unit_count + index), 0); }

Array *program_codes(void) {
  Array *codes = array_new(program.unit_count);
  for (long index = 0; index < program.unit_count; index++) array_push(codes, (VALUE)program_code(index));
  return codes;
}

Array *program_arguments(void) {
  Array *arguments = array_new(process_argc);
  for (int index = 0; index < process_argc; index++)
    array_push(arguments, (VALUE)string_new(process_argv[index], strlen(process_argv[index]), ENCODING_UTF8));
  return arguments;
}

bool program_has_jokes(void) { return program.joke; }
