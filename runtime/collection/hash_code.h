/* Hash codes and key equality, as far as they can be had without running Ruby code. */
#pragma once

#include "pyrope.h"
#include "string/bytes.h"

extern uint64_t hash_secret[2];

/* In the header's detail of the runtime's own tables. No input chooses their keys' bits, so their codes need no secret,
 * and stay right in a saved heap. */
enum { HASH_UNKEYED = 0x80 };

static ALWAYS_INLINE uint64_t hash_fold(uint64_t a, uint64_t b) {
  unsigned __int128 product = (unsigned __int128)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

#define HASH_MULTIPLIER 0x9e3779b97f4a7c15UL

/* One fold leaves arithmetic progressions clustered under some secrets, so there are two. */
static ALWAYS_INLINE uint64_t hash_word_inline(uint64_t word) {
  return hash_fold(hash_fold(word ^ hash_secret[0], hash_secret[1]), HASH_MULTIPLIER);
}

static inline uint64_t load_word(const uint8_t *bytes, size_t count) {
  uint64_t word = 0;
  memcpy(&word, bytes, count);
  return word;
}

static ALWAYS_INLINE uint64_t hash_bytes_by(const uint64_t *secret, const void *start, size_t length) {
  const uint8_t *bytes = start, *end = bytes + length;
  uint64_t state = secret[1], first = 0, second = 0;
  if (length > 16) {
    for (; end - bytes > 16; bytes += 16)
      state = hash_fold(load_word(bytes, 8) ^ secret[0], load_word(bytes + 8, 8) ^ state);
    first = load_word(end - 16, 8);
    second = load_word(end - 8, 8);
  } else if (length >= 8) {
    first = load_word(bytes, 8);
    second = load_word(end - 8, 8);
  } else if (length >= 4) {
    first = load_word(bytes, 4);
    second = load_word(end - 4, 4);
  } else if (length > 0) {
    first = bytes[0] | bytes[length / 2] << 8 | end[-1] << 16;
  }
  return hash_fold(hash_fold(first ^ secret[0], second ^ state) + length, HASH_MULTIPLIER);
}

static ALWAYS_INLINE uint64_t hash_bytes_inline(const void *start, size_t length) { return hash_bytes_by(hash_secret, start, length); }

static ALWAYS_INLINE long string_hash_code_inline(String *string) {
  uint64_t hash = hash_bytes_inline(string->bytes, string->length);
  if (UNLIKELY(string_encoding(string) != ENCODING_UTF8) && string->length > 0 && !string_is_ascii(string))
    hash *= 2 * string_encoding(string) + 3;
  return (long)hash >> 1;
}

/* Whether no other value is `eql?` to it, as 0.0 is to -0.0. */
static inline bool is_its_own_key(VALUE key) {
  return LIKELY(!is_heap(key)) && (LIKELY(is_fixnum(key)) || (key != box_float(0.0) && key != box_float(-0.0)));
}

/* False if the code depends on a method written in Ruby. */
bool plain_hash_code(VALUE key, uint64_t *code, int depth);

/* For two keys, one of which has a plain hash code. */
bool plain_keys_equal(VALUE key, VALUE other);
