/* Unpacking the tables that tables/conversion_packing.rb writes.
 *
 * A packed table is a list of numbers, seven bits to a byte. It has groups of consecutive codes, each of which begins
 * with its distance from the end of the last, and with its size times four plus its kind. A value is stated as its
 * distance from the one before.
 */
#include "string/conversion.h"

#include <stdlib.h>

#include "heap/vector.h"
#include "loading/blocks.h"

enum {
  GROUP_CODES,     /* a value for each code */
  GROUP_RUN,       /* one value, from which the others count up */
  GROUP_UNDEFINED, /* no values */
  GROUP_SEQUENCES, /* for each code, a count and that many values, relative to those of the last sequence */
};

#define MOST_STEPS 256
#define LONGEST_SEQUENCE 32

static uint64_t read_number(const uint8_t **at) {
  uint64_t number = 0;
  do number = number << 7 | (**at & 0x7f);
  while (*(*at)++ & 0x80);
  return number;
}

static uint32_t read_distance(const uint8_t **at) {
  uint64_t number = read_number(at);
  return number >> 1 ^ -(number & 1);
}

static void inherit(ConversionTable *table, const ConversionTable *base, bool inverts) {
  for (const ConversionRow *row = base->rows; row < base->rows + (1 << base->bits); row++) {
    if (row->kind != ROW_CODE) continue;
    uint32_t code = inverts ? row->value : row->code, value = inverts ? row->code : row->value;
    ConversionRow *own = conversion_row(table, code);
    if (own->kind == ROW_EMPTY || value < own->value) *own = (ConversionRow){code, value, ROW_CODE};
  }
}

static void unpack(ConversionTable *table, const uint8_t *at, const uint8_t *end) {
  uint32_t code = 0, value = 0, used = 0, sequence[LONGEST_SEQUENCE] = {0};
  while (at < end) {
    code += read_number(&at);
    uint32_t header = read_number(&at), kind = header & 3;
    for (uint32_t index = 0; index < header >> 2; index++, code++) {
      ConversionRow *row = conversion_row(table, code);
      if (kind == GROUP_UNDEFINED) {
        *row = (ConversionRow){code, 0, ROW_UNDEFINED};
      } else if (kind == GROUP_SEQUENCES) {
        *row = (ConversionRow){code, used, ROW_SEQUENCE};
        uint32_t count = table->sequences[used++] = read_number(&at);
        for (uint32_t place = 0; place < count; place++) {
          table->sequences[used++] = sequence[place] += read_distance(&at);
        }
      } else {
        value += kind == GROUP_RUN && index > 0 ? 1 : read_distance(&at);
        *row = (ConversionRow){code, value, ROW_CODE};
      }
    }
  }
}

static bool keeps_ascii(const ConversionTable *table, bool keeps_others) {
  for (uint32_t code = 0; code < 0x80; code++) {
    const ConversionRow *row = conversion_row(table, code);
    if (row->kind == ROW_EMPTY ? !keeps_others : row->kind != ROW_CODE || row->value != code) return false;
  }
  return true;
}

const ConversionTable *conversion_table(const ConversionStep *step) {
  static ConversionTable tables[MOST_STEPS];
  bool is_small = (uintptr_t)step - (uintptr_t)small_conversions < small_conversions_count * sizeof *step;
  ConversionTable *table =
      &tables[is_small ? step - small_conversions : small_conversions_count + (step - large_conversions)];
  if (table->rows) return table;

  for (table->bits = 1; 1 << table->bits <= step->row_count + step->row_count / 2;) table->bits++;
  size_t packed_size = block_at(step->packed).size;
  /* No packed byte gives more than one word of a sequence. */
  table->rows = calloc(1, (sizeof(ConversionRow) << table->bits) + packed_size * sizeof(uint32_t));
  if (!table->rows) out_of_memory();
  table->sequences = (uint32_t *)(table->rows + (1 << table->bits));
  if (step->base) inherit(table, conversion_table(step - step->base), step->inverts_base);
  uint8_t *packed = (uint8_t *)block_expand(step->packed, checked_realloc(NULL, packed_size + 1));
  unpack(table, packed, packed + packed_size);
  free(packed);
  table->keeps_ascii = keeps_ascii(table, step->keeps_others);
  return table;
}
