/* A file, a class body or an `eval` usually runs once. Its linked instructions, which are several times the size of its
 * image, belong to its Environments and go with the last of them. Whatever wants them later links the code again. */
#pragma once

#include "vm/code.h"

/* In a Code's detail. */
enum { CODE_LINKED_WEAKLY = 1 };

static inline bool is_linked_weakly(const Code *code) { return code->header.detail & CODE_LINKED_WEAKLY; }

/* Profiles and traces refer to the instructions. */
static inline bool code_keeps_instructions(const Code *code) { return !is_linked_weakly(code) || code->observations || code->trace; }

/* Call this once an Environment refers to the code. */
void body_link_weakly(Code *code);
