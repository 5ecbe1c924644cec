/* Skipping ordinary text eight bytes at a time. */
#pragma once

#include "value.h"

#define EACH_BYTE(byte) (0x0101010101010101UL * (byte))

/* Nonzero if the word has a byte below this one, which is at most 128. */
static inline uint64_t bytes_below(uint64_t word, uint8_t limit) {
  return (word - EACH_BYTE(limit)) & ~word & EACH_BYTE(0x80);
}

static inline uint64_t bytes_equal(uint64_t word, uint8_t byte) { return bytes_below(word ^ EACH_BYTE(byte), 1); }

/* The first quote, backslash or control character; or the end. */
static inline const char *skip_json_text(const char *at, const char *end) {
  for (uint64_t word; end - at >= 8; at += 8) {
    memcpy(&word, at, sizeof word);
    uint64_t found = bytes_below(word, ' ') | bytes_equal(word, '"') | bytes_equal(word, '\\');
    if (found && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) return at + __builtin_ctzl(found) / 8;
    if (found) break;
  }
  while (at < end && (uint8_t)*at >= ' ' && *at != '"' && *at != '\\') at++;
  return at;
}
