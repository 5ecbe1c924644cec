/* Reading a unit image, as docs/bytecode.md lays it out. */
#pragma once

#include "vm/code.h"

enum { IMAGE_FLAGS, IMAGE_STRING_COUNT, IMAGE_CODE_COUNT, IMAGE_OFFSETS };

static inline uint32_t image_word(const uint8_t *image, long index) {
  uint32_t word;
  memcpy(&word, image + index * sizeof word, sizeof word);
  return word;
}

static inline long read_integer(const uint8_t **cursor) {
  unsigned long bits = 0;
  for (int shift = 0;; shift += 7) {
    uint8_t byte = *(*cursor)++;
    bits |= (unsigned long)(byte & 0x7f) << shift;
    if (LIKELY(byte < 0x80)) return (long)(bits >> 1) ^ -(long)(bits & 1);
  }
}

static inline void skip_integers(const uint8_t **cursor, long count) {
  for (; count > 0; (*cursor)++) count -= **cursor < 0x80;
}

Symbol unit_symbol(const Unit *unit, long index);

/* The slots of `load_cached`; `undefined` while empty. */
VALUE code_cached(const Code *code, long slot);
void code_cache(Code *code, long slot, VALUE value);
