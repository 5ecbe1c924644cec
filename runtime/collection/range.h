/* A Range is an ordinary object whose first slots are the core's `@__begin`, `@__end` and `@__exclusive`. */
#pragma once

#include "value.h"

enum { RANGE_BEGIN, RANGE_END, RANGE_EXCLUSIVE, RANGE_SLOT_COUNT };

/* Unless each end is a fixnum or nil, `Runtime.check_range_ends(first, last)` sees them first. */
VALUE range_new(Frame *frame, VALUE first, VALUE last, bool exclusive);
