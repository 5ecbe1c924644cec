/* Global variables. */
#pragma once

#include "value.h"

/* Aliases share a cell. Cells are never freed. */
typedef struct GlobalCell {
  VALUE value;  /* `undefined` until it is assigned */
  VALUE getter; /* nil, or a Proc that is called in place of reading `value` */
  VALUE setter; /* nil, or a Proc that is called with the new value and the name in place of writing it */
} GlobalCell;

typedef struct Global {
  GlobalCell *cell;
  Symbol name;
} Global;

Global *global_named(Symbol name);
VALUE global_get_slowly(Frame *frame, Global *global);
VALUE global_call_setter(Frame *frame, Global *global, VALUE value);

static ALWAYS_INLINE VALUE global_get(Frame *frame, Global *global) {
  if (UNLIKELY(global->cell->getter != NIL || global->cell->value == UNDEFINED))
    return global_get_slowly(frame, global);
  return global->cell->value;
}

static ALWAYS_INLINE VALUE global_set(Frame *frame, Global *global, VALUE value) {
  if (UNLIKELY(global->cell->setter != NIL)) return global_call_setter(frame, global, value);
  return global->cell->value = value;
}

/* These two pass the hooks by. */
PRIMITIVE(reads) VALUE global_value(Symbol name);
PRIMITIVE(writes) void global_store(Symbol name, VALUE value);
PRIMITIVE(writes) void global_hook(Symbol name, VALUE getter, VALUE setter);
PRIMITIVE(writes) void global_alias(Symbol name, Symbol original);
PRIMITIVE(reads) bool is_global_defined(Symbol name);
PRIMITIVE(allocates, result.elements = Symbol) Array *global_names(void);
