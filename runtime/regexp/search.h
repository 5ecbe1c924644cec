/* What the two engines share. */
#pragma once

#include "string/characters.h"

/* How to search: a sum of these. Internal::Pattern has the same numbers. */
enum {
  SEARCH_ANCHORED = 1,
  SEARCH_BACKWARD = 2, /* tries each earlier start in turn */
  SEARCH_REBASED = 4,  /* the subject seems to begin where the search does */
};

/* The first offset at which to try a match, or -1 if there is none. */
static inline long search_start(String *subject, long from, long manner) {
  if (UNLIKELY((unsigned long)from > (unsigned long)subject->length)) return -1;
  if (LIKELY(string_known_validity(subject) == VALIDITY_ASCII) || from == 0 || from == subject->length) return from;
  if (string_encoding(subject) == ENCODING_UTF8 && !is_utf8_continuation(subject->bytes[from])) return from;
  long start = string_character_start(subject, from);
  if (start == from || (manner & SEARCH_BACKWARD)) return start;
  return manner & SEARCH_ANCHORED ? -1 : start + string_character_length(subject, start);
}
