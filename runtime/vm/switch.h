/* The `switch` instruction: a short cut through the `when` tests that follow it. */
#pragma once

#include "collection/hash.h"
#include "vm/fast_paths.h"

typedef struct SwitchCache {
  Hash *distances;  /* from each literal to the body that it selects; NULL until the first run */
  int32_t otherwise; /* to whatever follows the last of the tests */
  uint32_t case_equal_group;
} SwitchCache;

struct insn_switch;
void switch_prepare(Code *code, struct insn_switch *insn) COLD;

/* How far to jump, or 0 if the tests have to run. */
static ALWAYS_INLINE long switch_distance(const SwitchCache *cache, VALUE subject) {
  if (!(is_fixnum(subject) || is_symbol(subject)) || (fast_paths_redefined >> cache->case_equal_group & 1)) return 0;
  VALUE distance = table_get(cache->distances, subject);
  return distance == UNDEFINED ? cache->otherwise : unbox_fixnum(distance);
}
