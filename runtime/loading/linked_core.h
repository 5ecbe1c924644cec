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

/* Native code indexes its tier's tables by constants. So a binary that has only some of that code has tables of the same
 * length, which take no room in its file, and fills in the rows that it needs as it starts. */
typedef struct FunctionRow {
  int index;
  NativeFunction function;
} FunctionRow;

typedef struct AssumptionRow {
  int index;
  Assumption assumption;
} AssumptionRow;

#define EACH_ROW(row, rows) for (__auto_type row = rows; (const char *)row < (const char *)rows + sizeof rows; row++)

#define DEFINE_SPARSE_TABLES(prefix, function_count, assumption_count) \
  NativeFunction prefix##functions[function_count]; \
  Assumption prefix##assumptions[assumption_count]; \
  VALUE prefix##links[assumption_count + 1]; \
  __attribute__((constructor)) static void prefix##fill_tables(void) { \
    EACH_ROW(row, prefix##function_rows) prefix##functions[row->index] = row->function; \
    EACH_ROW(row, prefix##assumption_rows) { \
      prefix##assumptions[row->index] = row->assumption; \
      if (row->assumption.kind == ASSUME_CONSTANT) prefix##links[row->index] = UNDEFINED; \
    } \
  }

/* NULL for a unit that was left out. */
const uint8_t *core_unit_image(long number);

/* The build found that the program cannot reach this. No exception is raised, as the program could rescue it and go on. */
__attribute__((noreturn)) void fail_for_left_out(const char *part) COLD;
