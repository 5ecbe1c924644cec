/* Going through a code's instructions in its image, for the few things that do not need it linked. */
#pragma once

#include "vm/image.h"

#define DECODED_INPUT_LIMIT 6

typedef struct Decoded {
  long index, opcode;
  const uint8_t *operands;
  long name;   /* the string of its first name operand, or -1 */
  long target; /* the instruction that it may jump to, or -1 */
  int input_count;
  int32_t inputs[DECODED_INPUT_LIMIT]; /* the first few registers that it reads */
  const uint8_t *keywords;             /* a count and then strings, or NULL */
  const uint8_t *next;
  long count;
} Decoded;

/* As in `for (Decoded each = decoding_start(code); decode_next(&each);)`. */
Decoded decoding_start(const Code *code);
bool decode_next(Decoded *decoded);

const char *opcode_name(long opcode);
