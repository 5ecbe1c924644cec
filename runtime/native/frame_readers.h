/* The names of methods that look at their caller's frame, such as `binding`, which native code must not call. */
#pragma once

#include "vm/code.h"

/* Whether a Symbol, a String or an Array's first item is in the list, or is an alias of a frame reader. The list is the
 * same at every call, and has a space on each side of every name. */
bool names_frame_reader(VALUE name, const char *list);

bool unit_names_frame_reader_alias(const Unit *unit);

/* Gives up the native code of the units that have this name in them. */
PRIMITIVE(calls, result = nil) VALUE frame_reader_alias_add(Frame *frame, Symbol name);
