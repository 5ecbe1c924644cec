/* What the functions of inline/ruby.h share. */
#pragma once

#include "pyrope.h"

#include "inline/ruby.h"

_Static_assert(Qnil == NIL && Qtrue == TRUE_VALUE && PYROPE_FAILED == UNWIND, "inline/ruby.h spells these out, so that a user's C sees no name of the runtime's");

/* Calls a method of Internal::InlineC with one or two arguments. */
VALUE inline_c_helper(Frame *frame, const char *name, int count, VALUE first, VALUE second) COLD;

/* The result of the helper of this name, as its low word. */
VALUE inline_c_word(Frame *frame, const char *name, VALUE value, unsigned long *result) COLD;

VALUE inline_c_wrong_type(Frame *frame, VALUE value, uint32_t expected_class) COLD;
