/* Symbols that were only ever made from Strings at run time are freed, in a full collection, once there are many. */
#pragma once

#include "value.h"

/* Keeps it for good, as `symbol_intern` does. */
void symbol_pin(Symbol symbol);

/* True during such a collection. */
extern bool symbols_need_marks;

bool symbols_are_due(void);

/* It may be any word with a Symbol's tag. */
void symbol_mark(VALUE word);

bool symbol_survives(Symbol symbol);
void symbols_sweep(void);
