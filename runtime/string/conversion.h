/* The steps that text takes from one encoding to another. They are CRuby's converters, and tables/ generates them.
 *
 * A step's table maps codes. A code is the code point in UTF-8 and its variants, and otherwise the character's bytes as
 * a big-endian number.
 */
#pragma once

#include "string/bytes.h"

typedef enum StepKind {
  STEP_TABLE,
  STEP_UNICODE,  /* between two of Unicode's encodings, with no table */
  STEP_STATEFUL, /* core/encoding/ has its rules, which may consult its table */
} StepKind;

typedef struct ConversionStep {
  const char *source_name, *target_name; /* a decorator, such as crlf_newline, has "" for its source */
  const ByteRange *grammar;              /* NULL where the source encoding's own serves */
  const uint8_t *packed;                 /* a Block */
  int row_count;
  uint8_t kind, source, target;
  bool keeps_others; /* whether a character that the table leaves out stays as it is */
  uint8_t base;      /* if not 0, the table is stated as changes to that of the step so many places back */
  bool inverts_base;
} ConversionStep;

/* The large ones have an object file to themselves, and nothing else depends on which they are. */
extern const ConversionStep small_conversions[], large_conversions[];
extern const int small_conversions_count, large_conversions_count;

typedef enum RowKind { ROW_EMPTY, ROW_UNDEFINED, ROW_CODE, ROW_SEQUENCE } RowKind;

typedef struct ConversionRow {
  uint32_t code;
  uint32_t value; /* a code, or an index into `sequences` */
  uint8_t kind;
} ConversionRow;

/* A hash table with linear probing. */
typedef struct ConversionTable {
  ConversionRow *rows;
  uint32_t *sequences; /* each is a count, and then that many codes */
  int bits;
  bool keeps_ascii;
} ConversionTable;

/* It is unpacked when first asked for, and then kept. */
const ConversionTable *conversion_table(const ConversionStep *step);

/* The code's row, or the empty one where it would go. */
static inline ConversionRow *conversion_row(const ConversionTable *table, uint32_t code) {
  uint32_t slot = code * 0x9e3779b1 >> (32 - table->bits), mask = (1u << table->bits) - 1;
  while (table->rows[slot].kind != ROW_EMPTY && table->rows[slot].code != code) slot = (slot + 1) & mask;
  return &table->rows[slot];
}
