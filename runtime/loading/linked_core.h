/* The parts of the core that this executable has. A binary's build writes these tables, and `core_units` and
 * `primitive_table`, for the one program: see docs/loading.md. Where it does not, the runtime's archive has whole ones. */
#pragma once

#include "native/native.h"

typedef struct CoreNativeCode {
  const NativeProgram *tables; /* of the last tier that has any of the entries; NULL if there are none */
  const NativeEntry *entries;  /* sorted */
  int entry_count;
} CoreNativeCode;

extern const CoreNativeCode core_native_code;

/* NULL for a unit that was left out. */
const uint8_t *core_unit_image(long number);

/* The build found that the program cannot reach this. No exception is raised, as the program could rescue it and go on. */
__attribute__((noreturn)) void fail_for_left_out(const char *part) COLD;
