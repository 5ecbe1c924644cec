// Prism, compiled from WebAssembly. One instance serves the process, so callers must not overlap.
#pragma once

#include <stddef.h>

// The serialized tree, valid until the next call, or NULL if the parser ran out of stack or memory.
__attribute__((visibility("default"))) const char *prism_parse(const char *source, size_t source_length,
                                                               const char *options, size_t options_length,
                                                               size_t *result_length);
