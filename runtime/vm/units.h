/* The units of a process, and the numbers by which native code refers to them.
 *
 * The core's come first, then the program's embedded ones. A unit that is compiled at run time has no number, unless
 * native code was made for an image like its own, and is waiting for it.
 */
#pragma once

#include "vm/frame.h"
#include "vm/program.h"

extern bool units_are_tracked;

void units_boot(void);

/* NULL for one that native code is still waiting for. */
Unit *numbered_unit(long number);

/* Call this on the top-level code of a unit that was compiled at run time, before it runs. `origin` is whatever the
 * core wants to remember of its source. `lexical` is the scope of an `eval`, and nil for a file. */
PRIMITIVE(writes) void unit_announce(Code *root, VALUE origin, VALUE lexical);

PRIMITIVE(reads) long announced_file_count(void);

/* From now on, a unit with the image of one that this module waits for takes that one's number. */
void units_await(const NativeProgram *native);

/* Whether no number that it waits for belongs to another unit already. */
bool units_agree_with(const NativeProgram *native);

/* Gives the living units the numbers that native code has for them. */
void units_offer_all(void);

/* Keeps its unit alive for good. */
PRIMITIVE(writes) void unit_keep(Code *code);

/* From now on, `unit_roots` lists the units that are announced. */
PRIMITIVE(writes) void units_track(void);

/* The top-level code of each living unit that is not the core's, the oldest first. */
PRIMITIVE(allocates) Array *unit_roots(void);

/* The same for those of the core that have been used. */
PRIMITIVE(allocates) Array *core_roots(void);

/* All the codes of this one's unit. */
PRIMITIVE(allocates) Array *unit_codes(Code *code);
/* Whether the unit has this name or String anywhere. */
PRIMITIVE(allocates) bool unit_mentions(Code *code, String *name);
PRIMITIVE(allocates) String *unit_image(Code *code);
PRIMITIVE(reads) long unit_number_limit(void);
PRIMITIVE(reads) static inline long unit_number(Code *code) { return code->unit->number; }
PRIMITIVE(reads) static inline VALUE unit_origin(Code *code) { return code->unit->origin; }
PRIMITIVE(reads) static inline VALUE unit_lexical(Code *code) { return code->unit->lexical; }
