/* Hash codes and key equality, as far as they can be had without running Ruby code. */
#pragma once

#include "pyrope.h"

extern uint64_t hash_secret[2];

static ALWAYS_INLINE uint64_t hash_fold(uint64_t a, uint64_t b) {
  unsigned __int128 product = (unsigned __int128)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

#define HASH_MULTIPLIER 0x9e3779b97f4a7c15UL

/* One fold leaves arithmetic progressions clustered under some secrets, so there are two. */
static ALWAYS_INLINE uint64_t hash_word_inline(uint64_t word) {
  return hash_fold(hash_fold(word ^ hash_secret[0], hash_secret[1]), HASH_MULTIPLIER);
}

/* Whether no other value is `eql?` to it, as 0.0 is to -0.0. */
static inline bool is_its_own_key(VALUE key) {
  return LIKELY(!is_heap(key)) && (LIKELY(is_fixnum(key)) || (key != box_float(0.0) && key != box_float(-0.0)));
}

/* False if the code depends on a method written in Ruby. */
bool plain_hash_code(VALUE key, uint64_t *code, int depth);

/* For two keys, one of which has a plain hash code. */
bool plain_keys_equal(VALUE key, VALUE other);
