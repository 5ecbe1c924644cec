/* What the collector reports of each collection. */
#pragma once

#include "value.h"

/* The times are those of `statistics_clock`. */
typedef struct Collection {
  bool is_full, is_requested;
  size_t young_bytes;
  long started_at, marked_at, ended_at;
} Collection;

/* Nanoseconds. */
long statistics_clock(void);

void statistics_note(Collection collection);
PRIMITIVE(writes) long collection_count(void);
void statistics_print(void);
void statistics_reset(void);
