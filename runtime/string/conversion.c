/* Running one step of a conversion over whole characters. The core library knows steps by number. */
#include "string/conversion.h"

#include "string/utf8.h"

/* The most bytes that one character becomes. */
#define LONGEST_OUTPUT 128

/* GB18030's four-byte characters from this one on count through Unicode's planes after the first. */
#define GB18030_PLANES 0x90308130

static const ConversionStep *step_at(long index) {
  return index < small_conversions_count ? &small_conversions[index]
                                         : &large_conversions[index - small_conversions_count];
}

PRIMITIVE(pure) long conversion_count(void) { return small_conversions_count + large_conversions_count; }
PRIMITIVE(pure) long conversion_source(long step) { return step_at(step)->source; }
PRIMITIVE(pure) long conversion_target(long step) { return step_at(step)->target; }
PRIMITIVE(pure) bool conversion_is_stateful(long step) { return step_at(step)->kind == STEP_STATEFUL; }
PRIMITIVE(pure) bool conversion_is_decorator(long step) { return step_at(step)->source_name[0] == '\0'; }

PRIMITIVE(allocates) String *conversion_source_name(long step) {
  return string_from_c(step_at(step)->source_name, ENCODING_BINARY);
}

PRIMITIVE(allocates) String *conversion_target_name(long step) {
  return string_from_c(step_at(step)->target_name, ENCODING_BINARY);
}

/* The one code that the step's table has for this one, or -1. */
PRIMITIVE(reads) long conversion_lookup(long step, long code) {
  const ConversionRow *row = conversion_row(conversion_table(step_at(step)), code);
  return row->kind == ROW_CODE ? (long)row->value : -1;
}

static inline int measure(const ConversionStep *step, const char *at, const char *end) {
  return step->grammar ? grammar_measure(step->grammar, at, end) : character_measure(step->source, at, end);
}

/* The length of the character that the bytes begin, or CHARACTER_INVALID or CHARACTER_TRUNCATED. */
PRIMITIVE(reads) long conversion_measure(long index, String *bytes) {
  const ConversionStep *step = step_at(index);
  /* Unlike the encoding, a converter from UTF-32 sees a fault before the last byte. */
  bool is_judged_early = step->source == ENCODING_UTF32BE || (step->source == ENCODING_UTF32LE && bytes->length == 3);
  if (is_judged_early && bytes->length < 4) {
    char unit[4] = {0};
    memcpy(unit, bytes->bytes, bytes->length);
    return measure(step, unit, unit + 4) < 0 ? CHARACTER_INVALID : CHARACTER_TRUNCATED;
  }
  return measure(step, bytes->bytes, string_end(bytes));
}

static inline int write_code(int encoding, uint32_t code, char *bytes) {
  if (encoding_scheme(encoding) == SCHEME_UTF8) return utf8_encode(code, bytes);
  int length = 1 + (code > 0xff) + (code > 0xffff) + (code > 0xffffff);
  for (int index = length - 1; index >= 0; index--, code >>= 8) bytes[index] = code;
  return length;
}

static inline uint8_t byte_of(uint32_t code, int place) { return code >> (24 - 8 * place); }

/* For a code that is not in the table. Returns -1 unless GB18030's counting gives it. */
static int write_by_counting(const ConversionStep *step, uint32_t code, char *bytes) {
  static const uint8_t radixes[4] = {126, 10, 126, 10};
  if (code >= GB18030_PLANES && strcmp(step->source_name, "GB18030") == 0) {
    uint32_t count = 0;
    for (int place = 0; place < 4; place++) {
      count = count * radixes[place] + byte_of(code, place) - byte_of(GB18030_PLANES, place);
    }
    return count < 0x100000 ? utf8_encode(0x10000 + count, bytes) : -1;
  }
  if (code < 0x10000 || strcmp(step->target_name, "GB18030") != 0) return -1;
  code -= 0x10000;
  for (int place = 3; place >= 0; code /= radixes[place--]) {
    bytes[place] = byte_of(GB18030_PLANES, place) + code % radixes[place];
  }
  return 4;
}

/* Returns the count of bytes written, or -1 if the step has no conversion for the code. */
static inline int write_mapped(const ConversionStep *step, const ConversionTable *table, uint32_t code, char *bytes) {
  const ConversionRow *row = conversion_row(table, code);
  switch (row->kind) {
    case ROW_CODE: return write_code(step->target, row->value, bytes);
    case ROW_UNDEFINED: return -1;
    case ROW_EMPTY:
      return step->keeps_others ? write_code(step->target, code, bytes) : write_by_counting(step, code, bytes);
  }
  const uint32_t *sequence = table->sequences + row->value;
  int length = 0;
  for (uint32_t index = 1; index <= sequence[0]; index++) {
    length += write_code(step->target, sequence[index], bytes + length);
  }
  return length;
}

/* Appends what the input's characters become, while they are whole and valid, have a conversion, and leave the output
 * no longer than `capacity`. Returns how many bytes it has read. The two strings' own encodings do not matter. */
PRIMITIVE(writes) long conversion_append(long index, String *output, String *input, long capacity) {
  const ConversionStep *step = step_at(index);
  const ConversionTable *table = step->kind == STEP_UNICODE ? NULL : conversion_table(step);
  const char *at = input->bytes, *end = string_end(input);
  string_set_validity(output, VALIDITY_UNKNOWN);
  while (at < end) {
    long room = capacity - output->length;
    if (table && table->keeps_ascii && (int8_t)*at >= 0 && room > 0) {
      long length = skip_ascii(at, end - at < room ? end : at + room) - at;
      string_append_bytes(output, at, length);
      at += length;
      continue;
    }
    int length = measure(step, at, end);
    if (length < 0) break;
    uint32_t code = character_decode(step->source, at, length);
    char bytes[LONGEST_OUTPUT];
    int written = table ? write_mapped(step, table, code, bytes) : character_encode(step->target, code, bytes);
    if (written < 0 || written > room) break;
    if (output->length + written > output->capacity) string_make_room(output, written);
    for (int place = 0; place < written; place++) output->bytes[output->length++] = bytes[place];
    at += length;
  }
  return at - input->bytes;
}
