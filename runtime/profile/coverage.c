#include "profile/coverage.h"

#include <stdlib.h>
#include <string.h>

#include "heap/vector.h"

Counter **coverage_tables;
bool coverage_is_running;
long coverage_ticks;

long coverage_reserve_table(void) {
  static long count, capacity;
  if (count == capacity) coverage_tables = checked_realloc(coverage_tables, (capacity = 2 * capacity + 64) * sizeof *coverage_tables);
  coverage_tables[count] = NULL;
  return count++;
}

void coverage_resize_table(long table, long old_size, long size) {
  coverage_tables[table] = checked_realloc(coverage_tables[table], (size + 1) * sizeof(Counter));
  memset(coverage_tables[table] + old_size, 0, (size - old_size) * sizeof(Counter));
}

void coverage_drop_table(long table) {
  free(coverage_tables[table]);
  coverage_tables[table] = NULL;
}
