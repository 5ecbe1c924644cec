/* The `switch` instruction: a short cut through the `when` tests that follow it. */
#pragma once

#include "vm/fast_paths.h"

/* A literal, and the distance to the body that it selects. A free one has `false`, and the distance to whatever
 * follows the last of the tests. */
typedef struct SwitchCase {
  VALUE literal;
  long distance;
} SwitchCase;

typedef struct SwitchCache {
  SwitchCase *cases; /* a hash table, at most half full; NULL until the first run */
  uint32_t mask;
  uint32_t case_equal_group;
} SwitchCache;

struct insn_switch;
void switch_prepare(Code *code, struct insn_switch *insn) COLD;

static ALWAYS_INLINE SwitchCase *switch_find(const SwitchCache *cache, VALUE literal) {
  size_t index = literal * 0x9e3779b97f4a7c15UL >> 40;
  while (cache->cases[index &= cache->mask].literal != literal && cache->cases[index].literal != FALSE_VALUE) index++;
  return &cache->cases[index];
}

/* How far to jump, or 0 if the tests have to run. */
static ALWAYS_INLINE long switch_distance(const SwitchCache *cache, VALUE subject) {
  if (!(is_fixnum(subject) || is_symbol(subject)) || (fast_paths_doubted >> cache->case_equal_group & 1)) return 0;
  return switch_find(cache, subject)->distance;
}
