/* Reads Ruby's Float syntax. The C library does the rounding, except for short decimals. */
#include <ctype.h>
#include <stdlib.h>

#include "number/float.h"
#include "number/text.h"
#include "string/string.h"

/* Below 10**15 both the digits and the power of ten are exact, so one division rounds correctly. */
#define EXACT_DIGITS 15

static const char *skip_exponent(const char *at, const char *end, char marker) {
  if (at == end || (*at | 0x20) != marker) return at;
  const char *digits = skip_sign(at + 1, end);
  return has_digit(digits, end, 10) ? skip_digits(digits, end, 10) : at;
}

/* Digits with an optional point; `at` itself if there are none. */
static const char *skip_significand(const char *at, const char *end, int base) {
  const char *point = skip_digits(at, end, base);
  if (point == end || *point != '.') return point;
  const char *stop = skip_digits(point + 1, end, base);
  return stop - at > 1 ? stop : at;
}

static double read_short_decimal(const char *at, const char *end) {
  long digits = 0, scale = 1;
  for (bool after_point = false; at < end; at++) {
    if (*at == '.') after_point = true;
    else if (*at != '_') digits = digits * 10 + (*at - '0'), scale *= after_point ? 10 : 1;
  }
  return (double)digits / scale;
}

static double read_any(const char *at, const char *end) {
  char buffer[64], *text = end - at < (long)sizeof buffer ? buffer : allocate_bytes(end - at + 1), *next = text;
  for (; at < end; at++)
    if (*at != '_') *next++ = *at;
  *next = '\0';
  return strtod(text, NULL);
}

/* CRuby's lenient read gives up on a hexadecimal number that has only zeros before an underscore or other text. */
static bool is_abandoned_hex(const char *digits, const char *stop, const char *end) {
  while (digits < end && *digits == '0') digits++;
  if (digits == end || *digits == '.' || isxdigit((unsigned char)*digits)) return false;
  return *digits == '_' || (stop < end && *stop);
}

VALUE float_parse(String *text, bool strict) {
  const char *end = text->bytes + text->length, *sign = skip_spaces(text->bytes, end), *start = skip_sign(sign, end);
  /* CRuby's lenient read takes hexadecimal only after a sign. */
  bool is_hex = (strict || start > sign) && end - start >= 2 && start[0] == '0' && (start[1] | 0x20) == 'x';
  const char *significand_end = is_hex ? skip_significand(start + 2, end, 16) : skip_significand(start, end, 10);
  if (significand_end == start + (is_hex ? 2 : 0)) return strict ? NIL : box_float(0.0);
  const char *stop = skip_exponent(significand_end, end, is_hex ? 'p' : 'e');
  if (strict && skip_spaces(stop, end) != end) return NIL;
  if (is_hex && !strict && is_abandoned_hex(start + 2, stop, end)) return box_float(0.0);
  bool is_short = !is_hex && stop == significand_end && stop - start <= EXACT_DIGITS;
  double magnitude = is_short ? read_short_decimal(start, stop) : read_any(start, stop);
  return box_float(*sign == '-' ? -magnitude : magnitude);
}
