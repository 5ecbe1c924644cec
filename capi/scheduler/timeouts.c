#include "boundary.h"
#include "ruby/fiber/scheduler.h"

API VALUE rb_fiber_scheduler_make_timeout(struct timeval *time) { return time ? DBL2NUM(time->tv_sec + time->tv_usec / 1e6) : Qnil; }
