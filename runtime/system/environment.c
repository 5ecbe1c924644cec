/* The environment, clocks and the local time zone. */
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "system/system.h"

#define NANOSECONDS 1000000000L

static bool zone_is_current;

PRIMITIVE(writes) VALUE sys_getenv(String *name) {
  const char *value = getenv(string_to_c(name));
  return value ? binary_string(value) : NIL;
}

/* A nil value removes the variable. */
PRIMITIVE(writes) long sys_setenv(String *name, VALUE value) {
  zone_is_current = false;
  if (value == NIL) return checked(unsetenv(string_to_c(name)));
  return checked(setenv(string_to_c(name), string_to_c((String *)value), true));
}

/* [[name, value], ...] */
PRIMITIVE(writes) Array *sys_environment(void) {
  Array *pairs = array_new(0);
  for (char **entry = environ; *entry; entry++) {
    const char *equals = strchr(*entry, '=');
    if (!equals) continue;
    array_push(pairs, ARRAY_OF((VALUE)string_new(*entry, equals - *entry, ENCODING_BINARY), binary_string(equals + 1)));
  }
  return pairs;
}

/* These two give nanoseconds. */
PRIMITIVE(writes) long sys_clock_gettime(long clock) {
  struct timespec time;
  return clock_gettime(clock, &time) < 0 ? -errno : time.tv_sec * NANOSECONDS + time.tv_nsec;
}

PRIMITIVE(writes) long sys_clock_getres(long clock) {
  struct timespec time;
  return clock_getres(clock, &time) < 0 ? -errno : time.tv_sec * NANOSECONDS + time.tv_nsec;
}

PRIMITIVE(writes) long wall_clock(void) { return sys_clock_gettime(CLOCK_REALTIME); }
PRIMITIVE(writes) long steady_clock(void) { return sys_clock_gettime(CLOCK_MONOTONIC); }

/* [offset from UTC, whether it is summer time, abbreviation] at that moment, whose year must fit an int. */
PRIMITIVE(writes) VALUE local_zone_at(long seconds) {
  if (!zone_is_current) tzset();
  zone_is_current = true;
  struct tm fields;
  if (!localtime_r(&(time_t){seconds}, &fields)) return last_error();
  VALUE name = (VALUE)string_intern(fields.tm_zone, strlen(fields.tm_zone), ENCODING_US_ASCII);
  return ARRAY_OF(box_fixnum(fields.tm_gmtoff), box_bool(fields.tm_isdst > 0), name);
}
