#pragma once

#include "native/native.h"

/* Notes an exit for PYROPE_STATS, and retires a function that spends its time on wrong predictions. */
void exit_count(NativeFunction *function, const char *script, const char *reason, Code *code, long instruction, bool is_misprediction);
