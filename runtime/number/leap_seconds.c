/* In a zone such as right/UTC, the system's count of seconds includes the leap seconds. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "value.h"

#define DAY 86400
/* 2020-01-01, by when such a zone has counted some. */
#define RECENTLY 1577836800L

/* Twice the leap seconds up to and including this second, plus one if it is itself one. */
static long look_up(time_t seconds) {
  struct tm fields;
  if (!localtime_r(&seconds, &fields)) return 0;
  bool is_leap = fields.tm_sec == 60;
  long clock = fields.tm_hour * 3600 + fields.tm_min * 60 + fields.tm_sec - is_leap;
  return ((seconds + fields.tm_gmtoff - clock) % DAY + DAY) % DAY * 2 + is_leap;
}

/* The answer is kept until TZ changes. */
PRIMITIVE(writes) bool zone_counts_leap_seconds(void) {
  static char *known_name;
  static bool counts;
  const char *name = getenv("TZ") ?: "(none)";
  if (known_name && !strcmp(name, known_name)) return counts;
  free(known_name);
  known_name = strdup(name);
  tzset();
  return counts = look_up(RECENTLY) != 0;
}

PRIMITIVE(writes) long leap_seconds_until(long seconds) { return look_up(seconds) / 2; }
PRIMITIVE(writes) bool is_leap_second(long seconds) { return look_up(seconds) % 2; }
