/* Keeps an entry from costing more than it saves. It affects only which side runs a call, never a result. */
#pragma once

#include <stdbool.h>

typedef struct Thrift {
  long resting_calls; /* to leave to the host before looking at the clock */
  long rests_until;
  int setbacks;
  bool is_timed; /* it has been seen to copy objects, or to withdraw */
} Thrift;

/* Whether to leave this call to the host. */
bool thrift_still_rests(Thrift *thrift);
static inline bool thrift_rests(Thrift *thrift) {
  return thrift->rests_until && (thrift->resting_calls-- > 0 || thrift_still_rests(thrift));
}

/* The times are in nanoseconds. `running` is the part of `spent` that the method itself took. */
bool thrift_was_worthwhile(long spent, long running, long numbers_copied);
void thrift_note_success(Thrift *thrift);
void thrift_note_setback(Thrift *thrift, long wasted);

long clock_nanoseconds(void);
