#include "loading/blocks.h"

#include <stdbool.h>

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

char *block_expand(const uint8_t *start, char *out) {
  decompress(start + sizeof(Block), start + sizeof(Block) + block_at(start).stored_size, out);
  return out;
}
