/* What the two engines share. */
#pragma once

#include "string/characters.h"

/* How to search: a sum of these. Internal::Pattern has the same numbers. */
enum {
  SEARCH_ANCHORED = 1,
  SEARCH_BACKWARD = 2, /* tries each earlier start in turn */
  SEARCH_REBASED = 4,  /* the subject seems to begin where the search does */
};

/* The first offset at which to try a match, or -1 if there is none. A StringScanner may stand inside a character, and
 * then each of the remaining bytes counts as one. */
static inline long search_start(String *subject, long from, long manner) {
  if (UNLIKELY((unsigned long)from > (unsigned long)subject->length)) return -1;
  return UNLIKELY(manner & SEARCH_BACKWARD) ? string_character_start(subject, from) : from;
}
