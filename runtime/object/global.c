#include "heap/vector.h"
#include "pyrope.h"

/* Symbol => the address of its Global, tagged as a fixnum. */
static Hash *globals;

Global *global_named(Symbol name) {
  if (!globals) {
    heap_add_root(&globals);
    globals = table_new();
  }
  if (table_get(globals, name) == UNDEFINED) {
    GlobalCell *cell = checked_calloc(1, sizeof *cell);
    *cell = (GlobalCell){UNDEFINED, NIL, NIL};
    heap_add_root(&cell->value);
    heap_add_root(&cell->getter);
    heap_add_root(&cell->setter);
    Global *global = checked_calloc(1, sizeof *global);
    *global = (Global){cell, name};
    table_set(globals, name, box_fixnum((long)global));
  }
  return (Global *)unbox_fixnum(table_get(globals, name));
}

VALUE global_get_slowly(Frame *frame, Global *global) {
  if (global->cell->getter != NIL) return call_proc(frame, (Proc *)global->cell->getter, 0, NULL, NIL);
  if (!has_booted || !is_truthy(global_value(SYMBOL("$VERBOSE")))) return NIL;
  return CALL_RUNTIME(frame, "unset_global", global->name);
}

VALUE global_call_setter(Frame *frame, Global *global, VALUE value) {
  return call_proc(frame, (Proc *)global->cell->setter, 2, (VALUE[]){value, global->name}, NIL);
}

VALUE global_value(Symbol name) {
  VALUE value = global_named(name)->cell->value;
  return value == UNDEFINED ? NIL : value;
}

void global_store(Symbol name, VALUE value) { global_named(name)->cell->value = value; }

void global_hook(Symbol name, VALUE getter, VALUE setter) {
  GlobalCell *cell = global_named(name)->cell;
  cell->getter = getter;
  cell->setter = setter;
}

void global_alias(Symbol name, Symbol original) { global_named(name)->cell = global_named(original)->cell; }

bool is_global_defined(Symbol name) {
  const GlobalCell *cell = global_named(name)->cell;
  return cell->value != UNDEFINED || cell->getter != NIL;
}

Array *global_names(void) {
  Array *names = array_new(0);
  HASH_EACH(globals, entry) array_push(names, entry->key);
  return names;
}

PRIMITIVE(reads) VALUE global_getter(Symbol name) { return global_named(name)->cell->getter; }
PRIMITIVE(reads) VALUE global_setter(Symbol name) { return global_named(name)->cell->setter; }
