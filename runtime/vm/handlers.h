/* Choosing each linked instruction's handler: its opcode's own, or a quicker one for a common case. */
#pragma once

#include <stdint.h>

/* The last two instructions of the code that is being linked. It starts cleared. */
typedef struct Window {
  void *last, *before_last;
  uint16_t last_opcode, last_handler;
  uint16_t before_last_handler; /* 0 unless it does the work of the last too */
} Window;

/* One that does no other instruction's work, but that a backward jump runs the `loop` that it goes to. */
const void *lone_handler(const void *instruction, long opcode);

/* The same, with no exception. */
const void *unfused_handler(const void *instruction, long opcode);

/* Call this on each instruction in turn, once its operands are filled in. It may also change those before it. */
void choose_handler(Window *window, void *instruction, long opcode);
