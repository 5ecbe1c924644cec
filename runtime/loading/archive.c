/* Reading the blocks of a binary's archive, whose format src/pyrope/commands/requires/archive.py describes. */
#include "heap/vector.h"
#include "loading/blocks.h"
#include "pyrope.h"
#include "string/bytes.h"
#include "vm/program.h"

static const uint8_t *find_block(long offset) { return program.archive + sizeof(Block) + block_at(program.archive).stored_size + offset; }

PRIMITIVE(pure) long archive_block_size(long offset) { return block_at(find_block(offset)).size; }

PRIMITIVE(allocates) String *archive_block(long offset) {
  const uint8_t *start = find_block(offset);
  Block block = block_at(start);
  String *bytes = string_buffer(block.size, ENCODING_BINARY);
  block_expand(start, string_modify(bytes, block.size));
  bytes->length = block.size;
  return bytes;
}

typedef struct Row {
  int32_t columns[4], name;
} Row;

static struct Index {
  int32_t count;
  Row rows[];
} *the_index;

static const struct Index *archive_index(void) {
  static const struct Index empty;
  if (!program.archive) return &empty;
  if (!the_index) the_index = (void *)block_expand(program.archive, checked_realloc(NULL, block_at(program.archive).size));
  return the_index;
}

static const char *name_at(long row) { return (const char *)(the_index->rows + the_index->count) + the_index->rows[row].name; }

PRIMITIVE(reads) long archive_row_count(void) { return archive_index()->count; }
PRIMITIVE(allocates) String *archive_name(long row) { return string_from_c(name_at(row), ENCODING_UTF8); }

/* Nil for what is absent. */
PRIMITIVE(reads) VALUE archive_field(long row, long column) {
  long field = the_index->rows[row].columns[column];
  return field < 0 ? NIL : box_fixnum(field);
}

static bool starts_with(long row, const String *prefix) {
  return row < archive_row_count() && strnlen(name_at(row), prefix->length) == (size_t)prefix->length &&
         memcmp(name_at(row), prefix->bytes, prefix->length) == 0;
}

/* The first row whose name starts so, or nil. */
PRIMITIVE(reads) VALUE archive_first_row(String *prefix) {
  long low = 0;
  for (long high = archive_row_count(); low < high;) {
    long middle = (low + high) / 2;
    if (strncmp(name_at(middle), prefix->bytes, prefix->length) < 0) low = middle + 1;
    else high = middle;
  }
  return starts_with(low, prefix) ? box_fixnum(low) : NIL;
}

PRIMITIVE(reads) VALUE archive_row(String *name) {
  VALUE row = archive_first_row(name);
  return row != NIL && name_at(unbox_fixnum(row))[name->length] == '\0' ? row : NIL;
}

/* The names of what lies directly in a folder, which is given with its last slash. */
PRIMITIVE(allocates, result.elements = String) Array *archive_children(String *folder) {
  Array *children = array_new(0);
  VALUE first = archive_first_row(folder);
  Text last = {"", -1};
  for (long row = unbox_fixnum(first); first != NIL && starts_with(row, folder); row++) {
    const char *name = name_at(row) + folder->length;
    Text child = {name, strcspn(name, "/")};
    if (child.length != last.length || memcmp(child.bytes, last.bytes, child.length) != 0)
      array_push(children, (VALUE)string_new(child.bytes, child.length, ENCODING_UTF8));
    last = child;
  }
  return children;
}
