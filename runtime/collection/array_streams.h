/* Streams: the items of an Array that a vector loop reads or writes one after another, upwards or downwards.
 *
 * A loop asks once how many turns stay within bounds, and then goes by address. It allocates nothing, so the collector
 * changes no flag meanwhile. An Array that is written shares no buffer, so only the same Array can alias it. */
#pragma once

#include "collection/array.h"
#include "platform/vectors.h"

/* Each of these cuts `turns` down to as many as are safe. A stride is 1 or -1. */

static inline Word at_most(Word turns, Word limit) { return turns < limit ? turns : limit; }

static inline Word turns_within(Word turns, Array *array, Word first, Word stride) {
  return (unsigned long)first < array->length ? at_most(turns, stride > 0 ? array->length - first : first + 1) : 0;
}

static inline bool has_lanes(Array *array, Word first, Word stride) {
  Word lowest = stride > 0 ? first : first - (LANE_COUNT - 1);
  return LIKELY(lowest >= 0) && LIKELY(lowest + LANE_COUNT <= array->length);
}

static inline Word turns_with_room(Word turns, Array *array) { return at_most(turns, (Word)array->capacity - array->length); }

/* Until a stream of stores reaches the item at `index`, which the loop reads only once. */
static inline Word turns_before_item(Word turns, Array *array, Word first, Word stride, Array *other, Word index) {
  if (array != other) return turns;
  if (index < 0) index += array->length;
  Word distance = (unsigned long)index < array->length ? (index - first) * stride : -1;
  return distance < 0 ? turns : at_most(turns, distance);
}

static inline bool array_is_writable(Array *array) { return !(array->header.flags & (FLAG_FROZEN | FLAG_SHARED)); }
static inline bool array_needs_barrier(Array *array) { return array->header.flags & FLAG_BARRIER; }
static inline Word stream_start(Array *array, Word first) { return (Word)array->items + first * sizeof(VALUE); }
static inline void array_grow_by(Array *array, Word count) { array->length += count; }

typedef Lanes UnalignedLanes __attribute__((aligned(8)));

#define REVERSED(lanes) ((Lanes){(lanes)[3], (lanes)[2], (lanes)[1], (lanes)[0]})
#define STREAM_ITEM(start, stride, turn) ((VALUE *)(start))[(stride) * (turn)]
#define STREAM_LANES(start, stride, turn) *(UnalignedLanes *)&STREAM_ITEM(start, stride, (turn) + ((stride) < 0) * (LANE_COUNT - 1))
#define IN_STREAM_ORDER(lanes, stride) ((stride) > 0 ? (lanes) : REVERSED(lanes))
