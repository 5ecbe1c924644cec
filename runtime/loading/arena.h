/* What `malloc` gives during boot, which must be at the same place in every process for the saved heap to refer to it.
 * The linker sends the executable's calls of `malloc` and its kin here. */
#pragma once

#include <stdbool.h>

/* False if there is no room for it. */
bool arena_open(void);

/* Its blocks can still be resized and freed. */
void arena_close(void);
