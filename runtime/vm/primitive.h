/* How the VM calls a primitive. The build generates a wrapper for each, which checks and unboxes the operands. */
#pragma once

#include "value.h"

/* A register as an operand of a linked instruction: its offset in bytes. */
typedef uint32_t Register;

static inline VALUE read_register(const VALUE *registers, Register offset) {
  return *(const VALUE *)((const char *)registers + offset);
}

typedef VALUE (*PrimitiveWrapper)(Frame *frame, const VALUE *registers, const Register *operands);

typedef struct PrimitiveEntry {
  const char *name; /* as Ruby spells it */
  PrimitiveWrapper wrapper;
} PrimitiveEntry;

/* Sorted by name. */
extern const PrimitiveEntry primitive_table[];
extern const int primitive_count;

VALUE raise_wrong_operand(Frame *frame, const char *primitive, const char *expected, VALUE operand) COLD;
