// Prism, compiled from WebAssembly. One instance serves the process, so callers must not overlap.
#pragma once

#include <stddef.h>

// The serialized tree, valid until the next call, or NULL if the parser ran out of stack or memory.
__attribute__((visibility("default"))) const char *prism_parse(const char *source, size_t source_length,
                                                               const char *options, size_t options_length,
                                                               size_t *result_length);

// From PRISM_SUCCESS on, the result is one byte: 0, 1, or 255 for an error. The last three take an encoding's name as options.
typedef enum PrismJob {
  PRISM_PARSE,
  PRISM_LEX,
  PRISM_PARSE_LEX,
  PRISM_COMMENTS,
  PRISM_SUCCESS,
  PRISM_IS_LOCAL,
  PRISM_IS_CONSTANT,
  PRISM_IS_METHOD_NAME,
} PrismJob;

// The same for the other things that the `prism` library asks for.
const char *prism_run(PrismJob kind, const char *source, size_t source_length, const char *options,
                      size_t options_length, size_t *result_length);

// Gives its memory back, the last result included. The next call starts a new instance.
void prism_release(void);

// The same, and it leaves no trace in the variables, which a saved heap would keep.
void prism_shut_down(void);
