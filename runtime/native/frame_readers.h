/* The names of methods that look at their caller's frame, such as `binding`, which native code must not call. */
#pragma once

#include "collection/array.h"
#include "vm/code.h"

/* Symbols that have turned out to name none, each in the place that its number gives. */
#define HARMLESS_NAME_COUNT 512
extern Symbol harmless_names[HARMLESS_NAME_COUNT];

static inline Symbol *harmless_name_for(VALUE name) { return &harmless_names[(name >> 8) % HARMLESS_NAME_COUNT]; }

bool names_frame_reader_slowly(VALUE name, const char *list);

/* Whether a Symbol, a String or an Array's first item is in the list, or is an alias of a frame reader. The list is the
 * same at every call, and has a space on each side of every name. */
static ALWAYS_INLINE bool names_frame_reader(VALUE name, const char *list) {
  if (is_array(name) && ((Array *)name)->length > 0) name = array_get((Array *)name, 0);
  return UNLIKELY(*harmless_name_for(name) != name) && names_frame_reader_slowly(name, list);
}

bool unit_names_frame_reader_alias(const Unit *unit);

/* Gives up the native code of the units that have this name in them. */
PRIMITIVE(calls, result = nil) VALUE frame_reader_alias_add(Frame *frame, Symbol name);
