/* What loading code changes in a unit. */
#include "string/string.h"
#include "vm/code.h"

/* Renames the file that a code's unit came from. */
PRIMITIVE(writes) void code_set_path(Code *code, String *path) {
  store_reference(code->unit, &code->unit->path, (VALUE)string_frozen_copy(path));
}
