/* What the C of vector loops is written in: see optimizer/passes/vectors. */
#pragma once

#include "collection/array_streams.h"

/* A vector loop that does too few turns to repay its start, twice in a row, is left out for a while. */
#ifndef ENTRIES_TO_SKIP
#define ENTRIES_TO_SKIP 64
#endif

typedef struct Patience {
  int skips;
  bool was_short;
} Patience;

static ALWAYS_INLINE bool vector_loop_is_due(Patience *patience, int lane_count) {
  if (LIKELY(--patience->skips >= 0)) return false;
  patience->skips = lane_count == 1 || processor_has_vectors() ? 0 : INT32_MAX;
  return patience->skips == 0;
}

static ALWAYS_INLINE Word vector_loop_ended(Patience *patience, Word fewest_turns, Word turns) {
  if (turns < fewest_turns && patience->was_short) patience->skips = ENTRIES_TO_SKIP;
  patience->was_short = turns < fewest_turns;
  return turns;
}

/* The results are the variables that each turn passes to the next, as bits. */
#define VECTOR_LOOP_STATE(result_count) struct { Patience patience; VALUE results[result_count]; }
#define RUN_VECTOR_LOOP(state, lane_count, fewest_turns, call) \
  (vector_loop_is_due(&(state)->patience, lane_count) ? vector_loop_ended(&(state)->patience, fewest_turns, call) : 0)

/* Cuts `turns` down to those in which `a < b + slack`, where `a` gains on `b` by this much in each. Both are fixnums. */
static inline Word turns_while_less(Word turns, Word a, Word b, Word slack, Word gain) {
  if (a >= b + slack) return 0;
  return gain > 0 ? at_most(turns, (b + slack - 1 - a) / gain + ((b + slack - 1 - a) < turns * gain)) : turns;
}

/* An inner loop runs for four turns at once, of which the later may never have come about. So it must not run for ever. */
#define INNER_TURNS (1 << 20)

#define SPLAT(value) ((Lanes){0} + (unsigned long)(value))
#define CHOOSE_LANES(condition, a, b) (((condition) & (Lanes)(a)) | (~(condition) & (Lanes)(b)))
#define IS_NEGATIVE(words) ((Lanes)((SignedLanes)(words) < 0))
#define FIT_BITS(words, bits) ((Lanes)(((words) + (1UL << ((bits) - 1))) >> (bits) == 0))

#define UNBOX_FLOATS(values) ((FloatLanes)(((values) >> 4 | (values) << 60) - FLOAT_OFFSET))
#define ROTATED_FLOATS(numbers) (((Lanes)(numbers) + FLOAT_OFFSET) << 4 | ((Lanes)(numbers) + FLOAT_OFFSET) >> 60)
#define ARE_TAGGED_FLOATS(values) ((Lanes)(((values) & 3) == 2))

/* Added to the bits of 1.5 * 2**52, a word of up to 52 bits lands in the low digits of the fraction. */
#define WORDS_TO_FLOATS(words) ((FloatLanes)((words) + 0x4338000000000000UL) - 0x1.8p52)
