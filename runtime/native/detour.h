/* What a directly called function does in place of its own code, when its assumptions fail or it is retired. */
#pragma once

#include "native/exit.h"

/* `parameters` are bound already. If they are all required ones, a later module's code for the method can take them. */
ValueOutcome native_detour_value(Frame *caller, VALUE method, VALUE self, VALUE block, bool are_required, long count, const VALUE *parameters) COLD;
WordOutcome native_detour_word(Frame *caller, VALUE method, VALUE self, VALUE block, bool are_required, long count, const VALUE *parameters) COLD;
FloatOutcome native_detour_float(Frame *caller, VALUE method, VALUE self, VALUE block, bool are_required, long count, const VALUE *parameters) COLD;
