/* The table from an object to the Hash of its instance variables that have no slot. It is weak in its keys. */
#pragma once

#include "value.h"

/* NULL if the object has none. */
Hash *extras_find(VALUE object);
Hash *extras_ensure(VALUE object);
