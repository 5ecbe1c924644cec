/* The numeric conversions of `format` that need no big arithmetic. */
#include <stdio.h>

#include "number/text.h"
#include "string/bytes.h"

/* As in core/string/format.rb. */
enum { FORMAT_LEFT = 1, FORMAT_PLUS = 2, FORMAT_SPACE = 4, FORMAT_ZERO = 8, FORMAT_ALTERNATE = 16 };

static inline char *fill(char *at, char byte, long count) {
  while (count-- > 0) *at++ = byte;
  return at;
}

/* `%d`, `%x`, `%o` or `%b`, with a sign if need be but no prefix. A negative precision is none. */
PRIMITIVE(writes) void format_fixnum(String *result, long number, long base, long flags, long width, long precision) {
  char buffer[64], *end = buffer + sizeof buffer;
  unsigned long magnitude = number < 0 ? -number : number;
  char *digits = base == 10 ? write_digits_before(end, magnitude, 10) : write_digits_before(end, magnitude, base);
  if (number == 0 && precision == 0) digits = end;
  char sign = number < 0 ? '-' : (flags & FORMAT_PLUS) ? '+' : (flags & FORMAT_SPACE) ? ' ' : 0;
  if (precision < 0 && (flags & (FORMAT_ZERO | FORMAT_LEFT)) == FORMAT_ZERO) precision = width - (sign != 0);
  long zeros = precision > end - digits ? precision - (end - digits) : 0;
  long length = (sign != 0) + zeros + (end - digits), spaces = width > length ? width - length : 0;

  Validity validity = string_known_validity(result);
  char *at = string_modify(result, result->length + length + spaces) + result->length;
  at = fill(at, ' ', (flags & FORMAT_LEFT) ? 0 : spaces);
  at = fill(fill(at, sign, sign != 0), '0', zeros);
  fill(mempcpy(at, digits, end - digits), ' ', (flags & FORMAT_LEFT) ? spaces : 0);
  result->length += length + spaces;
  if (validity == VALIDITY_ASCII) string_set_validity(result, validity);
}

/* `%.Nf`, exactly, while the scaled number fits 128 bits; several times as fast as snprintf. Returns the length or 0. */
static int write_fixed_point(char *text, double number, int precision) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  int shift = 1075 - (bits >> 52 & 0x7ff);
  if (precision > 18 || shift < 1 || shift > 120) return 0;
  uint64_t scale = 1;
  for (int count = 0; count < precision; count++) scale *= 10;
  unsigned __int128 scaled = (unsigned __int128)((bits & ((1UL << 52) - 1)) | 1UL << 52) * scale;
  scaled = (scaled + ((unsigned __int128)1 << (shift - 1)) - 1 + (scaled >> shift & 1)) >> shift; /* ties to even */
  if (scaled >> 64) return 0;
  char buffer[48], *end = buffer + sizeof buffer, *at = end;
  if (precision > 0) {
    at = write_digits_before(end, scale + (uint64_t)scaled % scale, 10);
    *at = '.';
  }
  at = write_digits_before(at, (uint64_t)scaled / scale, 10);
  if (number < 0) *--at = '-';
  memcpy(text, at, end - at);
  return end - at;
}

/* `%f`, `%e`, `%g`, `%a` or their capitals, of a finite number. */
PRIMITIVE(writes) void format_float(String *result, double number, long conversion, long flags, long width, long precision) {
  char text[64];
  int length = conversion == 'f' && flags == 0 ? write_fixed_point(text, number, precision < 0 ? 6 : precision) : 0;
  if (length > 0) {
    for (; width > length; width--) string_append_byte(result, ' ');
    return string_append_bytes(result, text, length);
  }
  char template[12] = "%", *at = template + 1;
  for (int bit = 0; bit < 5; bit++) at = fill(at, "-+ 0#"[bit], flags >> bit & 1);
  *stpcpy(at, "*.*") = conversion;
  char *bytes = text;
  length = snprintf(text, sizeof text, template, (int)width, (int)precision, number);
  if (length >= (int)sizeof text) snprintf(bytes = allocate_bytes(length + 1L), length + 1L, template, (int)width, (int)precision, number);
  if (length > 0) string_append_bytes(result, bytes, length);
}
