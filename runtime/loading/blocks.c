#include "loading/blocks.h"

#include <stdbool.h>

static size_t read_length(const uint8_t **cursor, size_t length) {
  for (bool goes_on = length == 15; goes_on; goes_on = *(*cursor)++ == 255) length += **cursor;
  return length;
}

/* Copying whole chunks is quicker than copying exactly, where there is room to go too far. */
#define CHUNK 16

static void repeat(char *out, size_t distance, size_t length, const char *limit) {
  char *end = out + length;
  if (distance >= CHUNK && limit - end >= CHUNK) for (; out < end; out += CHUNK) memcpy(out, out - distance, CHUNK);
  else if (distance == 1) memset(out, out[-1], length);
  else for (; out < end; out++) *out = *(out - distance);
}

/* LZ4: runs of literal bytes, each but the last followed by a copy of earlier output. The build wrote it, so it is trusted. */
static void decompress(const uint8_t *in, const uint8_t *end, char *out, const char *limit) {
  while (in < end) {
    unsigned token = *in++;
    size_t length = read_length(&in, token >> 4);
    if (length <= CHUNK && end - in >= CHUNK && limit - out >= CHUNK) memcpy(out, in, CHUNK);
    else memcpy(out, in, length);
    out += length;
    if ((in += length) == end) return;
    size_t distance = in[0] | in[1] << 8;
    in += 2;
    length = read_length(&in, token & 15) + 4;
    repeat(out, distance, length, limit);
    out += length;
  }
}

char *block_expand(const uint8_t *start, char *out) {
  Block block = block_at(start);
  decompress(start + sizeof block, start + sizeof block + block.stored_size, out, out + block.size);
  return out;
}
