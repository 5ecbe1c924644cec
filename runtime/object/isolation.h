/* Ruby's rules for what a Ractor may touch.
 *
 * The first Ractor hands the program to the VM, which from then on passes some of users' instructions through the
 * tracing handler to `check_isolation`. So a program with no Ractor pays nothing.
 */
#pragma once

#include "vm/frame.h"

extern bool ractor_was_made, other_ractor_is_running;

PRIMITIVE(reads, touches = globals) static inline bool has_ractors(void) { return ractor_was_made; }

/* Whether the running thread belongs to a Ractor other than the main one. */
PRIMITIVE(reads, touches = globals) static inline bool is_in_other_ractor(void) { return UNLIKELY(other_ractor_is_running); }
PRIMITIVE(writes, touches = globals) static inline void set_in_other_ractor(bool is_other) { other_ractor_is_running = is_other; }

bool needs_isolation_check(const Code *code, long index, long opcode);

/* Checks the frame's instruction. It is false if that raised. If it has run the instruction too, it moves the frame's
 * position on. */
bool check_isolation(Frame *frame, long index, long opcode);
