/* Float#to_s, by Giulietti's Schubfach method. Its table of powers is filled in as entries are first needed. */
#include <float.h>
#include <stdlib.h>

#include "number/bignum.h"
#include "number/float.h"
#include "number/text.h"
#include "string/string.h"

#define LOWEST_POWER (-292)
#define HIGHEST_POWER 324
#define FRACTION_BITS 52
#define EXPONENT_BIAS 1075

/* digits * 10**exponent */
typedef struct Decimal {
  unsigned long digits;
  int exponent;
} Decimal;

static int floor_log2_of_power_of_ten(int power) { return (power * 1741647) >> 19; }

/* The leading 128 bits of 10**power, rounded up. */
static unsigned __int128 power_of_ten(int power) {
  static unsigned __int128 table[HIGHEST_POWER - LOWEST_POWER + 1];
  unsigned __int128 *entry = &table[power - LOWEST_POWER];
  if (LIKELY(*entry)) return *entry;
  int shift = 127 - floor_log2_of_power_of_ten(power);
  mpz_ui_pow_ui(scratch_result, 10, power > 0 ? power : 0);
  mpz_ui_pow_ui(scratch_other, 10, power < 0 ? -power : 0);
  mpz_ptr shifted = shift > 0 ? scratch_result : scratch_other;
  mpz_mul_2exp(shifted, shifted, abs(shift));
  mpz_cdiv_q(scratch_result, scratch_result, scratch_other);
  return *entry = (unsigned __int128)mpz_getlimbn(scratch_result, 1) << 64 | mpz_getlimbn(scratch_result, 0);
}

/* The top word of the product, made odd if the rest is not zero. */
static unsigned long scale_to_odd(unsigned __int128 power, unsigned long number) {
  unsigned __int128 product = (power >> 64) * number + ((unsigned __int128)(unsigned long)power * number >> 64);
  return (unsigned long)(product >> 64) | ((unsigned long)product > 1);
}

static Decimal shortest_decimal(double positive) {
  unsigned long bits;
  memcpy(&bits, &positive, sizeof bits);
  unsigned long fraction = bits & ((1UL << FRACTION_BITS) - 1);
  int biased = bits >> FRACTION_BITS, binary_exponent = (biased ? biased : 1) - EXPONENT_BIAS;
  unsigned long significand = biased ? fraction | 1UL << FRACTION_BITS : fraction;

  /* Everything from `low` to `high` reads back as this Float. They count quarters of 10**exponent. */
  bool lower_is_closer = fraction == 0 && biased > 1, excludes_ends = significand & 1;
  int exponent = (binary_exponent * 1262611 - (lower_is_closer ? 524031 : 0)) >> 22;
  int shift = binary_exponent + floor_log2_of_power_of_ten(-exponent) + 1;
  unsigned __int128 power = power_of_ten(-exponent);
  unsigned long low = scale_to_odd(power, (4 * significand - 2 + lower_is_closer) << shift) + excludes_ends;
  unsigned long middle = scale_to_odd(power, 4 * significand << shift);
  unsigned long high = scale_to_odd(power, (4 * significand + 2) << shift) - excludes_ends;

  unsigned long digits = middle / 4, fewer = digits / 10;
  bool below_fits = low <= 40 * fewer, above_fits = 40 * fewer + 40 <= high;
  if (fewer > 0 && below_fits != above_fits) return (Decimal){fewer + above_fits, exponent + 1};
  below_fits = low <= 4 * digits, above_fits = 4 * digits + 4 <= high;
  if (below_fits != above_fits) return (Decimal){digits + above_fits, exponent};
  unsigned long halfway = 4 * digits + 2;
  return (Decimal){digits + (middle > halfway || (middle == halfway && (digits & 1))), exponent};
}

/* `point` of the digits come before the decimal point. Zeros pad either side. */
static char *write_fixed(char *next, const char *digits, int count, int point) {
  for (int index = point > 0 ? 0 : point - 1; index < count || index <= point; index++) {
    if (index == point) *next++ = '.';
    *next++ = index >= 0 && index < count ? digits[index] : '0';
  }
  return next;
}

static char *write_exponent(char *next, int exponent) {
  *next++ = 'e';
  *next++ = exponent < 0 ? '-' : '+';
  if (abs(exponent) < 10) *next++ = '0';
  next += 1 + (abs(exponent) >= 10) + (abs(exponent) >= 100);
  write_digits_before(next, abs(exponent), 10);
  return next;
}

static char *write_positive(char *next, double number) {
  Decimal decimal = shortest_decimal(number);
  for (; decimal.digits % 10000 == 0; decimal.exponent += 4) decimal.digits /= 10000;
  for (; decimal.digits % 10 == 0; decimal.exponent++) decimal.digits /= 10;
  char buffer[20], *end = buffer + sizeof buffer, *digits = write_digits_before(end, decimal.digits, 10);
  int count = end - digits, point = count + decimal.exponent;
  if (point >= -3 && (point <= DBL_DIG || point < count)) return write_fixed(next, digits, count, point);
  return write_exponent(write_fixed(next, digits, count, 1), point - 1);
}

String *float_to_string(double number) {
  char text[32], *next = text;
  if (signbit(number) && !isnan(number)) *next++ = '-';
  if (isnan(number)) next = stpcpy(next, "NaN");
  else if (isinf(number)) next = stpcpy(next, "Infinity");
  else if (number == 0) next = stpcpy(next, "0.0");
  else next = write_positive(next, fabs(number));
  return string_new(text, next - text, ENCODING_US_ASCII);
}
