/* What bytecode is seen to do while it is watched: how often each instruction runs, and on which classes.
 *
 * Watching gives every instruction one handler, which calls `observe` and then goes on to the instruction's own. So
 * code that is not watched pays nothing.
 */
#pragma once

#include "vm/frame.h"

extern Watch watch;

/* Call this on a code that has just been linked, unless nothing is watched. */
void watch_code(Code *code);

/* Returns the handler that does the instruction's work. */
const void *observe(const Environment *environment, const char *instruction);

/* The same, with nothing noted, and whether or not the code is watched. */
const void *own_handler(const Code *code, const void *instruction);

/* Notes that native code left for the VM here, on a wrong prediction. */
void observe_exit(Code *code, long instruction);

/* Notes that an exception or a jump came out of this instruction, in a code that has observations. */
void observe_unwinding(Code *code, const char *instruction);

/* For all code. To watch nothing is also to forget what was seen. */
PRIMITIVE(writes) void watch_set(long level);

/* How many instructions have been seen to be hot. */
PRIMITIVE(reads) long hot_instruction_count(void);

/* Nil for a code that was not seen to run. Otherwise its `self`, as an operand, and then for each instruction
 * [line, its name, the name that it mentions or nil, runs, exits, unwinds, operands]. An operand is an Array of
 * [kind, count]. A kind is a class's id, or one of the negative numbers in observations.c. */
PRIMITIVE(allocates) VALUE code_observations(Code *code);
