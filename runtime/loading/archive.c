/* Reading the blocks of a binary's archive, whose format src/pyrope/commands/requires/archive.py describes. */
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

/* The offset -1 is that of the index. */
static const uint8_t *find_block(long offset) {
  return offset < 0 ? program.archive : program.archive + sizeof(Block) + block_at(program.archive).stored_size + offset;
}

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

PRIMITIVE(pure) bool program_has_archive(void) { return program.archive; }
PRIMITIVE(pure) long archive_block_size(long offset) { return block_at(find_block(offset)).size; }

PRIMITIVE(allocates) String *archive_block(long offset) {
  const uint8_t *start = find_block(offset);
  Block block = block_at(start);
  String *bytes = string_buffer(block.size, ENCODING_BINARY);
  decompress(start + sizeof block, start + sizeof block + block.stored_size, string_modify(bytes, block.size));
  bytes->length = block.size;
  return bytes;
}
