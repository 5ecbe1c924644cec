/* Sets of descriptors with no upper bound, and waiting for them. */
#include "boundary.h"
#include "ruby/fiber/scheduler.h"
#include "ruby/io.h"

static size_t bytes_for(int count) { return count <= FD_SETSIZE ? sizeof(fd_set) : (size_t)(count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask); }
static fd_mask *word_of(int descriptor, const rb_fdset_t *set) { return (fd_mask *)set->fdset + descriptor / NFDBITS; }
static fd_mask bit_of(int descriptor) { return (fd_mask)(1UL << descriptor % NFDBITS); }

static void grow(rb_fdset_t *set, int count) {
  if (count <= set->maxfd) return;
  size_t size = bytes_for(set->maxfd), wanted = bytes_for(count);
  set->fdset = ruby_xrealloc(set->fdset, wanted);
  memset((char *)set->fdset + size, 0, wanted - size);
  set->maxfd = count;
}

API void rb_fd_init(rb_fdset_t *set) { *set = (rb_fdset_t){0, ruby_xcalloc(1, sizeof(fd_set))}; }

API void rb_fd_term(rb_fdset_t *set) {
  ruby_xfree(set->fdset);
  *set = (rb_fdset_t){0};
}

API void rb_fd_zero(rb_fdset_t *set) {
  if (set->fdset) memset(set->fdset, 0, bytes_for(set->maxfd));
}

API void rb_fd_set(int descriptor, rb_fdset_t *set) {
  grow(set, descriptor + 1);
  *word_of(descriptor, set) |= bit_of(descriptor);
}

API void rb_fd_clr(int descriptor, rb_fdset_t *set) {
  if (descriptor < set->maxfd) *word_of(descriptor, set) &= ~bit_of(descriptor);
}

API int rb_fd_isset(int descriptor, const rb_fdset_t *set) { return descriptor < set->maxfd && *word_of(descriptor, set) & bit_of(descriptor); }

API void rb_fd_copy(rb_fdset_t *target, const fd_set *source, int count) {
  *target = (rb_fdset_t){count, ruby_xrealloc(target->fdset, bytes_for(count))};
  memcpy(target->fdset, source, bytes_for(count));
}

API void rb_fd_dup(rb_fdset_t *target, const rb_fdset_t *source) { rb_fd_copy(target, source->fdset, source->maxfd); }

/* This one holds up the other threads. */
API int rb_fd_select(int count, rb_fdset_t *readers, rb_fdset_t *writers, rb_fdset_t *failing, struct timeval *timeout) {
  rb_fdset_t *sets[] = {readers, writers, failing};
  fd_set *bits[3] = {0};
  for (int kind = 0; kind < 3; kind++)
    if (sets[kind]) grow(sets[kind], count), bits[kind] = sets[kind]->fdset;
  return select(count, bits[0], bits[1], bits[2], timeout);
}

API int rb_thread_fd_select(int count, rb_fdset_t *readers, rb_fdset_t *writers, rb_fdset_t *failing, struct timeval *timeout) {
  rb_fdset_t *sets[] = {readers, writers, failing};
  static const int event_of[] = {POLLIN, POLLOUT, POLLPRI};
  VALUE descriptors = rb_ary_new(), events = rb_ary_new();
  for (int kind = 0; kind < 3; kind++) {
    for (int descriptor = 0; sets[kind] && descriptor < count; descriptor++) {
      if (!rb_fd_isset(descriptor, sets[kind])) continue;
      rb_ary_push(descriptors, INT2FIX(descriptor));
      rb_ary_push(events, INT2FIX(event_of[kind]));
    }
  }
  VALUE results = RUBY("wait_for_descriptors", descriptors, events, rb_fiber_scheduler_make_timeout(timeout));
  int ready = 0, index = 0;
  for (int kind = 0; kind < 3; kind++) {
    for (int descriptor = 0; sets[kind] && descriptor < count; descriptor++) {
      if (!rb_fd_isset(descriptor, sets[kind])) continue;
      int occurred = FIX2INT(RARRAY_AREF(results, index++));
      if (occurred & POLLNVAL) return errno = EBADF, -1;
      if (occurred) ready++;
      else rb_fd_clr(descriptor, sets[kind]);
    }
  }
  return ready;
}

API int rb_thread_wait_fd(int descriptor) { return rb_wait_for_single_fd(descriptor, POLLIN, NULL); }
API int rb_thread_fd_writable(int descriptor) { return rb_wait_for_single_fd(descriptor, POLLOUT, NULL); }
