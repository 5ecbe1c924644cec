/* Waiting for descriptors, with the answers that `select` would give and none of its limits. */
#include <poll.h>
#include <time.h>

#include "system/signal.h"
#include "system/system.h"

#define NANOSECONDS 1000000000L
#define PAUSE_NANOSECONDS 2000000L

/* Those of the wanted events that have occurred. An error makes a descriptor readable and writable, and a hang-up readable. */
static int events_among(int wanted, int occurred) {
  if (occurred & POLLERR) occurred |= POLLIN | POLLOUT;
  if (occurred & POLLHUP) occurred |= POLLIN;
  return occurred & (wanted | POLLNVAL);
}

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * NANOSECONDS + time.tv_nsec;
}

static long poll_for(struct pollfd *entries, long count, long nanoseconds, bool heeds_signals) {
  if (nanoseconds == 0) return checked(poll(entries, count, 0));
  struct timespec timeout = {nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS};
  sigset_t all, usual;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &usual);
  long result = heeds_signals && has_arrivals ? -EINTR : checked(ppoll(entries, count, nanoseconds < 0 ? NULL : &timeout, &usual));
  sigprocmask(SIG_SETMASK, &usual, NULL);
  return result;
}

/* `poll` refuses more entries than the limit on open files, which may have been lowered since they were opened. */
static long poll_singly(struct pollfd *entries, long count, long nanoseconds, bool heeds_signals) {
  long ready = 0;
  for (long index = 0; index < count; index++) ready += poll(&entries[index], 1, 0) > 0;
  if (ready) return ready;
  return poll_for(NULL, 0, nanoseconds < 0 || nanoseconds > PAUSE_NANOSECONDS ? PAUSE_NANOSECONDS : nanoseconds, heeds_signals);
}

/* `poll` reports hang-ups that nobody asked about, at once and for ever. Such a descriptor is left out of the next turn. */
static long await_wanted(struct pollfd *entries, long count, long nanoseconds, bool heeds_signals) {
  for (long deadline = nanoseconds > 0 ? now() + nanoseconds : 0;;) {
    long result = poll_for(entries, count, nanoseconds, heeds_signals);
    if (result == -EINVAL) result = poll_singly(entries, count, nanoseconds, heeds_signals);
    if (result <= 0) return result;
    for (struct pollfd *entry = entries; entry < entries + count; entry++) {
      if (events_among(entry->events, entry->revents)) return result;
      if (entry->revents) entry->fd = -1;
    }
    if (nanoseconds == 0 || (deadline && (nanoseconds = deadline - now()) <= 0)) return 0;
  }
}

/* `watches` holds descriptors and events in turn, and each events is replaced by those that occurred. The result is
 * positive if any did. A negative timeout waits for ever, though 0 may come early. With `heeds_signals`, one that came
 * earlier and has not been taken gives EINTR too. */
PRIMITIVE(writes) long sys_poll(Array *watches, long nanoseconds, bool heeds_signals) {
  long watched = watches->length / 2, count = 0, buckets = 2 * watched + 1;
  struct pollfd *entries = allocate_bytes(watched * sizeof *entries + (watched + buckets) * sizeof(int));
  int *places = (int *)(entries + watched), *table = places + watched; /* a descriptor has one entry, found by hashing */
  memset(table, -1, buckets * sizeof *table);
  for (long index = 0; index < watched; index++) {
    int descriptor = unbox_fixnum(array_get(watches, 2 * index));
    long bucket = (unsigned)descriptor % buckets;
    while (table[bucket] >= 0 && entries[table[bucket]].fd != descriptor) bucket = (bucket + 1) % buckets;
    if (table[bucket] < 0) entries[table[bucket] = count++] = (struct pollfd){.fd = descriptor};
    entries[places[index] = table[bucket]].events |= unbox_fixnum(array_get(watches, 2 * index + 1));
  }
  long result = await_wanted(entries, count, nanoseconds, heeds_signals);
  for (long index = 0; index < watched; index++) {
    int wanted = unbox_fixnum(array_get(watches, 2 * index + 1));
    array_set(watches, 2 * index + 1, box_fixnum(result > 0 ? events_among(wanted, entries[places[index]].revents) : 0));
  }
  return result;
}
