/* Compressed bytes, as src/pyrope/toolchain/blocks.py writes them. */
#pragma once

#include <stdint.h>
#include <string.h>

typedef struct Block {
  uint32_t size, stored_size;
} Block;

static inline Block block_at(const uint8_t *start) {
  Block block;
  memcpy(&block, start, sizeof block);
  return block;
}

/* Returns `out`, which has room for the block's size. */
char *block_expand(const uint8_t *start, char *out);
