/* Choosing each linked instruction's handler: its opcode's own, or a quicker one for a common case. */
#pragma once

#include <stdint.h>

typedef struct Chosen {
  void *at;
  uint16_t opcode, handler;
} Chosen;

/* The last two instructions of the code that is being linked. It starts cleared. */
typedef struct Window {
  Chosen last, before_last;
} Window;

/* One that does no other instruction's work, but that a backward jump runs the `loop` that it goes to. */
const void *lone_handler(const void *instruction, long opcode);

/* The same, with no exception. */
const void *unfused_handler(const void *instruction, long opcode);

/* Call this on each instruction in turn, once its operands are filled in. It may also change those before it. */
void choose_handler(Window *window, void *instruction, long opcode);
