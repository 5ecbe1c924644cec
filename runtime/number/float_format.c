/* Floats as text: Float#to_s by Giulietti's Schubfach method, and JSON's by Loitsch's Grisu2. The table of powers is
 * filled in as entries are first needed. */
#include <float.h>
#include <stdlib.h>

#include "number/bignum.h"
#include "number/float.h"
#include "number/text.h"
#include "string/string.h"

#define LOWEST_POWER (-348)
#define HIGHEST_POWER 340
#define GRISU_POWER_STEP 8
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

/* significand * 2**exponent */
typedef struct Binary {
  unsigned long significand;
  int exponent;
  bool lower_is_closer; /* of the two neighbouring Floats */
} Binary;

static Binary decompose(double positive) {
  unsigned long bits;
  memcpy(&bits, &positive, sizeof bits);
  unsigned long fraction = bits & ((1UL << FRACTION_BITS) - 1);
  int biased = bits >> FRACTION_BITS;
  if (biased == 0) return (Binary){fraction, 1 - EXPONENT_BIAS, false};
  return (Binary){fraction | 1UL << FRACTION_BITS, biased - EXPONENT_BIAS, fraction == 0 && biased > 1};
}

static Decimal shortest_decimal(double positive) {
  Binary binary = decompose(positive);
  unsigned long significand = binary.significand;
  int binary_exponent = binary.exponent;

  /* Everything from `low` to `high` reads back as this Float. They count quarters of 10**exponent. */
  bool lower_is_closer = binary.lower_is_closer, excludes_ends = significand & 1;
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

static unsigned long rounded_top_word(unsigned __int128 number) { return (number >> 64) + (number >> 63 & 1); }

/* Which of every eighth power of ten leaves 32 to 60 bits of fraction in its product with 64 bits * 2**exponent. */
static int grisu_power(int exponent) {
  int power = (int)(-(exponent + 87) * 0.30102999566398114);
  power -= (power - LOWEST_POWER) % GRISU_POWER_STEP;
  while (exponent + floor_log2_of_power_of_ten(power) + 1 < -60) power += GRISU_POWER_STEP;
  while (exponent + floor_log2_of_power_of_ten(power) + 1 > -32) power -= GRISU_POWER_STEP;
  return power;
}

/* It reads back as the same Float, but about one in 500 is not the shortest or the nearest that does. */
static Decimal grisu_decimal(double positive) {
  Binary binary = decompose(positive);
  int shift = __builtin_clzl(2 * binary.significand + 1), power = grisu_power(binary.exponent - 1 - shift);
  unsigned __int128 scale = rounded_top_word(power_of_ten(power));
  unsigned long exact = 2 * binary.significand << shift, half_gap = 1UL << shift;
  unsigned long high = rounded_top_word(scale * (exact + half_gap)) - 1;
  unsigned long low = rounded_top_word(scale * (exact - (half_gap >> binary.lower_is_closer))) + 1;
  int fraction_bits = shift - binary.exponent - floor_log2_of_power_of_ten(power);

  /* Takes the fewest digits of `high` that leave a rest within the interval. `unit` is the weight of the last. */
  unsigned long width = high - low, excess = high - rounded_top_word(scale * exact), unit = 1UL << fraction_bits;
  unsigned long rest = high & (unit - 1);
  Decimal decimal = {high >> fraction_bits, -power};
  for (; rest + decimal.digits % 10 * unit <= width; decimal.exponent++) {
    rest += decimal.digits % 10 * unit;
    decimal.digits /= 10;
    unit *= 10;
  }
  for (; rest > width || (rest == width && decimal.exponent < -power); decimal.exponent--, width *= 10, excess *= 10) {
    decimal.digits = decimal.digits * 10 + (rest * 10 >> fraction_bits);
    rest = rest * 10 & (unit - 1);
  }
  for (; rest < excess && width - rest >= unit && unit / 2 < excess - rest; rest += unit) decimal.digits--;
  return decimal;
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

static char *write_decimal(char *next, Decimal decimal, bool for_json) {
  for (; decimal.digits % 10000 == 0; decimal.exponent += 4) decimal.digits /= 10000;
  for (; decimal.digits % 10 == 0; decimal.exponent++) decimal.digits /= 10;
  char buffer[20], *end = buffer + sizeof buffer, *digits = write_digits_before(end, decimal.digits, 10);
  int count = end - digits, point = count + decimal.exponent;
  bool is_fixed = point >= (for_json ? -8 : -3) && (point <= DBL_DIG || point < count);
  if (is_fixed) return write_fixed(next, digits, count, point);
  next = write_fixed(next, digits, count, 1);
  return write_exponent(for_json && count == 1 ? next - strlen(".0") : next, point - 1);
}

static inline String *float_text(double number, bool for_json) {
  char text[32], *next = text;
  if (signbit(number) && !isnan(number)) *next++ = '-';
  if (isnan(number)) next = stpcpy(next, "NaN");
  else if (isinf(number)) next = stpcpy(next, "Infinity");
  else if (number == 0) next = stpcpy(next, "0.0");
  else next = write_decimal(next, (for_json ? grisu_decimal : shortest_decimal)(fabs(number)), for_json);
  return string_new(text, next - text, ENCODING_US_ASCII);
}

String *float_to_string(double number) { return float_text(number, false); }
String *float_to_json(double number) { return float_text(number, true); }
