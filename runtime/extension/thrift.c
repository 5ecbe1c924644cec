#include "extension/thrift.h"

#include <time.h>

/* How many times slower than the guest CRuby is taken to be. A loop over numbers gains more, but CRuby spends only so
 * many nanoseconds on each. */
#define USUAL_GAIN 3
#define NUMERIC_GAIN 100
#define NANOSECONDS_PER_NUMBER 8
#define CLOCK_NANOSECONDS 40

/* A rest lasts this many times what was wasted, and doubles with each setback. The first may be an accident. */
#define FIRST_REST 16
#define MOST_SETBACKS 10

long clock_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

bool thrift_still_rests(Thrift *thrift) {
  if (clock_nanoseconds() >= thrift->rests_until) thrift->rests_until = 0;
  else thrift->resting_calls = 1L << thrift->setbacks;
  return thrift->rests_until != 0;
}

bool thrift_was_worthwhile(long spent, long running, long numbers_copied) {
  running -= CLOCK_NANOSECONDS;
  if (spent < USUAL_GAIN * running) return true;
  return spent < NUMERIC_GAIN * running && spent < NANOSECONDS_PER_NUMBER * numbers_copied;
}

void thrift_note_success(Thrift *thrift) {
  if (thrift->setbacks > 0) thrift->setbacks--;
}

void thrift_note_setback(Thrift *thrift, long wasted) {
  if (thrift->setbacks > 0) thrift->rests_until = clock_nanoseconds() + (wasted * FIRST_REST << (thrift->setbacks - 1));
  if (thrift->setbacks < MOST_SETBACKS) thrift->setbacks++;
  thrift->resting_calls = 0;
}
