/* The counters of Coverage. A unit that is compiled while it is set up has a table of them, and calls `coverage_count`. */
#pragma once

#include "value.h"

typedef struct Counter {
  long count;
  long first_tick; /* orders the counters by their first hits */
} Counter;

/* By table, and NULL for one that was dropped. */
extern Counter **coverage_tables;
extern bool coverage_is_running;
extern long coverage_ticks;

PRIMITIVE(writes) static inline void coverage_count(long table, long index) {
  if (!coverage_is_running || !coverage_tables[table]) return;
  Counter *counter = &coverage_tables[table][index];
  if (counter->count++ == 0) counter->first_tick = ++coverage_ticks;
}

PRIMITIVE(writes) static inline void coverage_set_running(bool is_running) { coverage_is_running = is_running; }

/* The number for the next unit's table. None is given twice, since a unit outlives its table. */
PRIMITIVE(writes) long coverage_reserve_table(void);
PRIMITIVE(writes) void coverage_resize_table(long table, long old_size, long size);
PRIMITIVE(writes) void coverage_drop_table(long table);

PRIMITIVE(reads) static inline long coverage_hits(long table, long index) { return coverage_tables[table][index].count; }
PRIMITIVE(reads) static inline long coverage_first_tick(long table, long index) { return coverage_tables[table][index].first_tick; }
PRIMITIVE(writes) static inline void coverage_clear(long table, long index) { coverage_tables[table][index].count = 0; }
