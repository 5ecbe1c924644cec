/* The part of `format` that needs no coercion and no big arithmetic. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "collection/array.h"
#include "collection/queries.h"
#include "number/integer.h"
#include "number/text.h"
#include "string/characters.h"
#include "vm/call.h"


static inline char *fill(char *at, char byte, long count) {
  while (count-- > 0) *at++ = byte;
  return at;
}

static void append_spaces(String *result, long count) {
  if (count > 0) string_reserve(result, result->length + count);
  while (count-- > 0) string_append_byte(result, ' ');
}

/* `%s`. A negative precision is none. The whole of the text decides the encoding, however little of it is shown. */
PRIMITIVE(calls, result = nil)
VALUE format_text(Frame *frame, String *result, String *text, long flags, long width, long precision) {
  long encoding = string_encoding(result);
  if (encoding != string_encoding(text) && (encoding = string_common_encoding(result, text)) < 0)
    return raise_unjoinable(frame, result, text);
  if (precision >= 0) text = (String *)string_substring(text, 0, precision);
  long missing = width > 0 ? width - string_length(text) : 0;
  append_spaces(result, (flags & FORMAT_LEFT) ? 0 : missing);
  if (encoding != string_encoding(result)) string_set_encoding(result, encoding);
  if (!string_append(result, text)) return raise_unjoinable(frame, result, text);
  append_spaces(result, (flags & FORMAT_LEFT) ? missing : 0);
  if (encoding != string_encoding(result)) string_set_encoding(result, encoding);
  return NIL;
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

/* `%.Nf`, exactly, while the scaled number fits 128 bits, and faster than snprintf. Returns the length or 0. */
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

/* CRuby rounds half to even as if the number were decimal, for up to 14 digits: 2.675 and 2.685 both give "2.68",
 * though neither Float is an exact tie. This moves a number within rounding error of a tie clearly to the even side. */
static double break_near_tie(double number, char conversion, long precision) {
  static const double powers[] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  if (conversion == 'f' && precision <= 9 && fabs(number) < 1e3 * powers[9 - precision]) {
    double scaled = fabs(number) * powers[precision];
    if (fabs(scaled - (long)scaled - 0.5) > 0.01) return number;
  }
  if (number == 0) return number;
  int exponent = floor(log10(fabs(number))), roundings = 2;
  long digits = conversion == 'f' ? precision + exponent + 1 : conversion == 'e' ? precision + 1 : precision ?: 1;
  if (digits < 1 || digits > 14 || abs(exponent) > 300) return number;
  double scale = powers[abs(exponent) % 16], large = 1e16;
  for (int rest = abs(exponent) / 16; rest > 0; rest /= 2, large *= large) {
    if (rest & 1) scale *= large, roundings++;
  }
  double rest = exponent > 0 ? fabs(number) / scale : fabs(number) * scale;
  double error = (roundings * rest + 7) * 0x1p-52 * powers[digits - 1];
  int digit = 0;
  for (long count = 0; count < digits; count++) {
    if (count > 0) rest *= 10;
    rest -= digit = rest;
  }
  if (fabs(rest - 0.5) > error) return number;
  return number + copysign(pow(10, exponent - digits + 1) / 4, number) * (digit % 2 ? 1 : -1);
}

/* CRuby's `%g` keeps its trailing zeros where breaking a tie stopped it from rounding up. */
static bool keeps_zeros(double exact, double moved, int digits) {
  if (fabs(moved) >= fabs(exact) || digits <= 1 || digits > 14) return false;
  char exact_text[32], moved_text[32];
  snprintf(exact_text, sizeof exact_text, "%.*e", digits - 1, exact);
  snprintf(moved_text, sizeof moved_text, "%.*e", digits - 1, moved);
  return strcmp(exact_text, moved_text) != 0;
}

/* `%f`, `%e`, `%g` or their capitals, of a finite number. */
/* False if there is no memory for so many digits. */
PRIMITIVE(writes)
bool format_float(String *result, double number, long conversion, long flags, long width, long precision) {
  char text[64], letter = conversion | 0x20;
  double exact = number;
  if (precision < 0) precision = 6;
  number = break_near_tie(number, letter, precision);
  if (letter == 'g' && keeps_zeros(exact, number, precision)) flags |= FORMAT_ALTERNATE;
  int length = conversion == 'f' && (flags & ~FORMAT_LEFT) == 0 ? write_fixed_point(text, number, precision) : 0;
  if (length > 0) {
    append_spaces(result, (flags & FORMAT_LEFT) ? 0 : width - length);
    string_append_bytes(result, text, length);
    append_spaces(result, (flags & FORMAT_LEFT) ? width - length : 0);
    return true;
  }
  char template[12] = "%", *at = template + 1;
  for (int bit = 0; bit < 5; bit++) at = fill(at, "-+ 0#"[bit], flags >> bit & 1);
  *stpcpy(at, "*.*") = conversion;
  char *bytes = text;
  length = snprintf(text, sizeof text, template, (int)width, (int)precision, number);
  if (length >= (int)sizeof text) {
    bytes = allocate_bytes(length + 1L);
    length = snprintf(bytes, length + 1L, template, (int)width, (int)precision, number);
  }
  if (length > 0) string_append_bytes(result, bytes, length);
  return length > 0;
}

/* A directive of the plainest form: flags, a short width, a short precision and a letter. */
typedef struct Directive {
  long flags, width, precision;
  char conversion;
} Directive;

static long read_short_number(const char **at, const char *end) {
  long number = 0;
  for (int count = 0; count < 4 && has_digit(*at, end, 10); count++) number = number * 10 + *(*at)++ - '0';
  return number;
}

/* Returns where it ends. The conversion is some other byte if the directive is not that plain. */
static const char *read_directive(const char *at, const char *end, Directive *directive) {
  *directive = (Directive){.precision = -1};
  for (; at < end && (*at == '-' || *at == '0' || *at == '+'); at++) {
    directive->flags |= *at == '-' ? FORMAT_LEFT : *at == '0' ? FORMAT_ZERO : FORMAT_PLUS;
  }
  directive->width = read_short_number(&at, end);
  if (at < end && *at == '.') {
    at++;
    directive->precision = read_short_number(&at, end);
  }
  if (at < end) directive->conversion = *at++;
  return at;
}

/* True if it is done, and false if the value needs Ruby's attention. */
static VALUE format_value(Frame *frame, String *result, Directive directive, VALUE value) {
  static CallCache to_s;
  long flags = directive.flags, width = directive.width, precision = directive.precision;
  switch (directive.conversion) {
    case 'd':
    case 'x':
    case 'b':
      if (!is_fixnum(value) || (directive.conversion != 'd' && unbox_fixnum(value) < 0)) return FALSE_VALUE;
      long base = directive.conversion == 'd' ? 10 : directive.conversion == 'x' ? 16 : 2;
      format_fixnum(result, unbox_fixnum(value), base, flags, width, precision);
      return TRUE_VALUE;
    case 'f':
      if (!is_float(value) || !isfinite(unbox_float(value))) return FALSE_VALUE;
      format_float(result, unbox_float(value), 'f', flags, width, precision);
      return TRUE_VALUE;
    case 's':
      /* For the core's own use, `stringify` ignores a program's `to_s` on such a value. */
      if (!is_heap(value) && !has_core_method(value, SYMBOL("to_s"))) return FALSE_VALUE;
      if ((value = stringify(frame, value, &to_s)) == UNWIND) return UNWIND;
      if (is_fixnum(value)) value = (VALUE)integer_to_string(value, 10);
      String *text = is_symbol(value) ? symbol_name(value) : (String *)value;
      return format_text(frame, result, text, flags, width, precision) == UNWIND ? UNWIND : TRUE_VALUE;
    default: return FALSE_VALUE;
  }
}

/* Renders a frozen, ASCII-compatible template from a position on, up to the end or to a directive that is not plain.
 * FORMAT_TAKEN_SHIFT says what a position is. */
PRIMITIVE(calls, result = long)
VALUE format_plain_run(Frame *frame, String *result, String *template, Array *arguments, long position) {
  long taken = position >> FORMAT_TAKEN_SHIFT;
  const char *at = template->bytes + (position - (taken << FORMAT_TAKEN_SHIFT)), *end = string_end(template);
  while (at < end) {
    if (*at != '%') {
      long start = at - template->bytes, length = ((const char *)memchr(at, '%', end - at) ?: end) - at;
      string_append_slice(result, template, start, length);
      at += length;
    } else if (end - at > 1 && at[1] == '%') {
      string_append_byte(result, '%');
      at += 2;
    } else {
      Directive directive;
      const char *after = read_directive(at + 1, end, &directive);
      VALUE is_done =
          taken < arguments->length ? format_value(frame, result, directive, array_get(arguments, taken)) : FALSE_VALUE;
      if (is_done == UNWIND) return UNWIND;
      if (is_done == FALSE_VALUE) break;
      taken++;
      at = after;
    }
  }
  return box_fixnum((at - template->bytes) + (taken << FORMAT_TAKEN_SHIFT));
}
