#pragma once

#include <stdint.h>

/* Writes a number of up to 31 bits, whether or not it is a character's, and returns the length. */
static inline int utf8_encode(uint32_t code, char *bytes) {
  int length = code < 0x80 ? 1 : (35 - __builtin_clz(code)) / 5;
  for (int index = length - 1; index > 0; index--, code >>= 6) bytes[index] = 0x80 | (code & 0x3f);
  bytes[0] = length == 1 ? code : 0xff00 >> length | code;
  return length;
}
