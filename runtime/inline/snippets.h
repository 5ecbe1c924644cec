/* The primitives that a program's inline C adds. */
#pragma once

#include "vm/code.h"
#include "vm/primitive.h"

/* Ends with an entry that has no name. Only a binary that was built with inline C defines it. */
extern const PrimitiveEntry program_snippets[] __attribute__((weak));

/* NULL if there is none of that name. */
PrimitiveWrapper snippet_named(Text name);
