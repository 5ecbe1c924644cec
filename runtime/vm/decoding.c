#include "vm/decoding.h"

#include "decoding.inc"

Decoded decoding_start(const Code *code) {
  Decoded decoded = {.index = -1, .next = code_signature(code).body};
  decoded.count = read_integer(&decoded.next);
  return decoded;
}

static void add_input(Decoded *decoded, long number) {
  if (number != NO_REGISTER && decoded->input_count < DECODED_INPUT_LIMIT) decoded->inputs[decoded->input_count++] = number;
}

bool decode_next(Decoded *decoded) {
  if (decoded->index + 1 == decoded->count) return false;
  const uint8_t *cursor = decoded->next;
  *decoded = (Decoded){.index = decoded->index + 1, .opcode = read_integer(&cursor), .name = -1, .target = -1, .count = decoded->count};
  skip_integers(&cursor, 1); /* the line */
  decoded->operands = cursor;
  for (const char *kind = instruction_forms[decoded->opcode].operands; *kind; kind++) {
    if (*kind == OPERAND_NAMES) decoded->keywords = cursor;
    long number = read_integer(&cursor);
    if (*kind == OPERAND_IN || *kind == OPERAND_MAYBE_IN) add_input(decoded, number);
    if (*kind == OPERAND_NAME) decoded->name = number;
    if (*kind == OPERAND_LABEL) decoded->target = number;
    if (*kind == OPERAND_NAMES) skip_integers(&cursor, number);
    while (*kind == OPERAND_INS && number-- > 0) add_input(decoded, read_integer(&cursor));
  }
  decoded->next = cursor;
  return true;
}

const char *opcode_name(long opcode) { return instruction_forms[opcode].name; }
