#pragma once

#include "value.h"

/* Whether it lives in the core's `Internal`, as opposed to a user's module of that name. */
PRIMITIVE(reads) bool is_hidden_module(Module *module);
