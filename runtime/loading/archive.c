/* Reading the blocks of a binary's archive, whose format src/pyrope/commands/requires/archive.py describes. */
#include "heap/vector.h"
#include "pyrope.h"
#include "string/bytes.h"
#include "vm/program.h"

typedef struct Block {
  uint32_t size, stored_size;
} Block;

static Block block_at(const uint8_t *start) {
  Block block;
  memcpy(&block, start, sizeof block);
  return block;
}

static const uint8_t *find_block(long offset) { return program.archive + sizeof(Block) + block_at(program.archive).stored_size + offset; }

static size_t read_length(const uint8_t **cursor, size_t length) {
  for (bool goes_on = length == 15; goes_on; goes_on = *(*cursor)++ == 255) length += **cursor;
  return length;
}

/* LZ4: runs of literal bytes, each but the last followed by a copy of earlier output. The build wrote it, so it is trusted. */
static void decompress(const uint8_t *in, const uint8_t *end, char *out) {
  while (in < end) {
    unsigned token = *in++;
    size_t length = read_length(&in, token >> 4);
    out = mempcpy(out, in, length);
    if ((in += length) == end) return;
    size_t distance = in[0] | in[1] << 8;
    in += 2;
    length = read_length(&in, token & 15) + 4;
    if (distance >= length) out = mempcpy(out, out - distance, length);
    else for (; length > 0; length--, out++) *out = *(out - distance);
  }
}

PRIMITIVE(pure) long archive_block_size(long offset) { return block_at(find_block(offset)).size; }

PRIMITIVE(allocates) String *archive_block(long offset) {
  const uint8_t *start = find_block(offset);
  Block block = block_at(start);
  String *bytes = string_buffer(block.size, ENCODING_BINARY);
  decompress(start + sizeof block, start + sizeof block + block.stored_size, string_modify(bytes, block.size));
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
  if (!the_index) {
    Block block = block_at(program.archive);
    the_index = checked_realloc(NULL, block.size);
    decompress(program.archive + sizeof block, program.archive + sizeof block + block.stored_size, (char *)the_index);
  }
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
