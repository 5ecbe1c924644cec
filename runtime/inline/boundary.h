/* Between the runtime's values and those of inline/ruby.h. */
#pragma once

#include "pyrope.h"

#include "inline/ruby.h"

_Static_assert(Qnil == NIL && Qtrue == TRUE_VALUE && PYROPE_FAILED == UNDEFINED, "inline/ruby.h repeats these");

static ALWAYS_INLINE VALUE to_user(VALUE value) { return value == FALSE_VALUE ? Qfalse : value; }
static ALWAYS_INLINE VALUE from_user(VALUE value) { return value == Qfalse ? FALSE_VALUE : value; }

static ALWAYS_INLINE VALUE result_to_user(VALUE result) { return result == UNWIND ? PYROPE_FAILED : to_user(result); }
static ALWAYS_INLINE VALUE result_from_user(VALUE result) {
  return result == PYROPE_FAILED ? UNWIND : from_user(result);
}

/* Calls a method of Internal::InlineC with one or two of the user's values, and gives the runtime's result. */
VALUE inline_c_helper(Frame *frame, const char *name, int count, VALUE first, VALUE second) COLD;

/* The result of the helper of this name, as its low word. */
VALUE inline_c_word(Frame *frame, const char *name, VALUE value, unsigned long *result) COLD;

VALUE inline_c_wrong_type(Frame *frame, VALUE value, uint32_t expected_class) COLD;
