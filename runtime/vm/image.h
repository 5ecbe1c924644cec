/* Reading a unit image, as docs/bytecode.md lays it out. */
#pragma once

#include "collection/array.h"
#include "vm/code.h"

enum { IMAGE_FLAGS, IMAGE_STRING_COUNT, IMAGE_CODE_COUNT, IMAGE_OFFSETS };

static inline uint32_t image_word(const uint8_t *image, long index) {
  uint32_t word;
  memcpy(&word, image + index * sizeof word, sizeof word);
  return word;
}

static inline long read_integer(const uint8_t **cursor) {
  const uint8_t *byte = *cursor;
  unsigned long bits = *byte & 0x7f;
  for (int shift = 7; UNLIKELY(*byte++ & 0x80); shift += 7) bits |= (unsigned long)(*byte & 0x7f) << shift;
  *cursor = byte;
  return (long)(bits >> 1) ^ -(long)(bits & 1);
}

static inline void skip_integers(const uint8_t **cursor, long count) {
  const uint8_t *byte = *cursor;
  for (; count > 0; count--) {
    while (UNLIKELY(*byte++ & 0x80)) {}
  }
  *cursor = byte;
}

Symbol unit_symbol(const Unit *unit, long index);

/* The slots of `load_cached`; `undefined` while empty. */
static inline VALUE code_cached(const Code *code, long slot) {
  return code->cached && slot < array_length(code->cached) ? array_get(code->cached, slot) : UNDEFINED;
}

void code_cache(Code *code, long slot, VALUE value);
