/* What loading code changes in a unit, and what an `eval` can see. */
#include "pyrope.h"
#include "string/bytes.h"
#include "vm/image.h"

/* Renames the file that a code's unit came from. */
PRIMITIVE(writes) void code_set_path(Code *code, String *path) {
  store_reference(code->unit, &code->unit->path, (VALUE)string_frozen_copy(path));
}

static void append(String *string, const void *bytes, long length) {
  memcpy(string_modify(string, string->length + length) + string->length, bytes, length);
  string->length += length;
}

/* All that the front end is told of an environment and of those around it, as bytes to compare. */
PRIMITIVE(allocates) String *environment_outline(Environment *environment) {
  String *outline = string_buffer(256, ENCODING_BINARY);
  for (; environment; environment = environment->callee->outer) {
    const Code *code = environment->callee->code;
    Signature is = code_signature(code);
    const int32_t fields[] = {is.kind, is.flags, is.required, is.optional, is.rest, is.post, is.keywords, is.keyword_rest,
                              is.block_register, is.local_count};
    append(outline, fields, sizeof fields);
    for (long index = 0; index < is.local_count; index++) {
      Text name = unit_text(code->unit, read_integer(&is.local_names));
      append(outline, name.bytes, name.length);
      append(outline, "", 1);
    }
  }
  return outline;
}
