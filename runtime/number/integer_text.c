/* Integers to and from text. */
#include "number/bignum.h"
#include "number/number.h"
#include "number/text.h"
#include "string/bytes.h"

String *integer_to_string(Integer a, long base) {
  if (is_fixnum(a)) {
    char buffer[65], *end = buffer + sizeof buffer;
    unsigned long magnitude = __builtin_labs(unbox_fixnum(a));
    char *start = base == 10 ? write_digits_before(end, magnitude, 10) : write_digits_before(end, magnitude, base);
    if (unbox_fixnum(a) < 0) *--start = '-';
    return string_new(start, end - start, ENCODING_US_ASCII);
  }
  mpz_srcptr number = VIEW(a);
  char *text = mpz_get_str(allocate_bytes(mpz_sizeinbase(number, base) + 2), base, number);
  return string_new(text, strlen(text), ENCODING_US_ASCII);
}

static Integer bignum_from_digits(const char *start, const char *end, int base, bool negative) {
  char *digits = allocate_bytes(end - start + 1), *next = digits;
  for (const char *at = start; at < end; at++)
    if (*at != '_') *next++ = *at;
  *next = '\0';
  mpz_set_str(scratch_result, digits, base);
  if (negative) mpz_neg(scratch_result, scratch_result);
  return integer_from_scratch(scratch_result);
}

static Integer integer_from_digits(const char *start, const char *end, int base, bool negative) {
  Word number = 0;
  for (const char *at = start; at < end; at++) {
    if (*at == '_') continue;
    if (__builtin_mul_overflow(number, base, &number) || __builtin_add_overflow(number, digit_value(*at), &number))
      return bignum_from_digits(start, end, base, negative);
  }
  return box_word(negative ? -number : number);
}

Integer integer_from_hex(const char *digits, long length) {
  bool negative = *digits == '-';
  return integer_from_digits(digits + negative, digits + length, 16, negative);
}

/* The base that a prefix such as `0x` names, or zero. */
static int prefix_base(const char *at, const char *end) {
  if (end - at < 2 || at[0] != '0') return 0;
  switch (at[1] | 0x20) {
  case 'b': return 2;
  case 'o': return 8;
  case 'd': return 10;
  case 'x': return 16;
  default: return 0;
  }
}

VALUE integer_parse(String *text, long base, bool strict) {
  const char *end = text->bytes + text->length, *sign = skip_spaces(text->bytes, end), *start = skip_sign(sign, end);
  bool negative = start > sign && *sign == '-';
  int named = prefix_base(start, end);
  if (base <= 0) {
    if (named) base = named;
    else if (end - start > 1 && *start == '0') base = 8;
    else base = base < -1 ? -base : 10;
  }
  if (named == base) start += 2;
  const char *stop = skip_digits(start, end, base);
  if (strict && (stop == start || skip_spaces(stop, end) != end)) return NIL;
  return integer_from_digits(start, stop, base, negative);
}

/* The offset after a run of digits, which may have underscores between them. */
PRIMITIVE(reads) long decimal_digits_end(String *text, long start) {
  return skip_digits(text->bytes + start, text->bytes + text->length, 10) - text->bytes;
}

PRIMITIVE(allocates) String *gmp_description(void) {
  String *text = string_from_c("GMP ", ENCODING_US_ASCII);
  string_append_bytes(text, gmp_version, strlen(gmp_version));
  return text;
}
