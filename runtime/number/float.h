/* Operations on Floats beyond the operators, and the functions of Math. None checks its domain. */
#pragma once

#include <math.h>

#include "number/nan.h"
#include "value.h"

PRIMITIVE(pure, speculatable) static inline bool float_is_nan(double a) { return isnan(a); }
PRIMITIVE(pure, speculatable) static inline bool float_is_finite(double a) { return isfinite(a); }
PRIMITIVE(pure, speculatable) static inline bool float_has_sign_bit(double a) { return signbit(a); }
PRIMITIVE(pure, speculatable) static inline double float_next_toward(double a, double b) { return nextafter(a, b); }

PRIMITIVE(pure, speculatable) static inline double float_floor(double a) { return floor(a); }
PRIMITIVE(pure, speculatable) static inline double float_ceil(double a) { return ceil(a); }
PRIMITIVE(pure, speculatable) static inline double float_round(double a) { return round(a); }

/* These three avoid a call into libm, which the baseline x86-64 would need. */
PRIMITIVE(pure, partial, speculatable) static inline bool float_floor_to_word(double a, Word *result) {
  if (UNLIKELY(!(fabs(a) < 0x1p62))) return false;
  *result = (Word)a - ((double)(Word)a > a);
  return true;
}

PRIMITIVE(pure, partial, speculatable) static inline bool float_ceil_to_word(double a, Word *result) {
  if (UNLIKELY(!(fabs(a) < 0x1p62))) return false;
  *result = (Word)a + ((double)(Word)a < a);
  return true;
}

PRIMITIVE(pure, partial, speculatable) static inline bool float_round_to_word(double a, Word *result) {
  if (UNLIKELY(!(fabs(a) < 0x1p62))) return false;
  double fraction = a - (double)(Word)a;
  *result = (Word)a + (fraction >= 0.5) - (fraction <= -0.5);
  return true;
}

/* The C library divides bit by bit. While the quotient fits a word, one fused step is just as exact. */
PRIMITIVE(pure, speculatable) static inline double float_remainder(double a, double b) {
  double quotient = fabs(a / b);
  if (quotient < 1 && fabs(a) < fabs(b)) return a;
  if (UNLIKELY(!(quotient < 0x1p52))) return fmod(a, b);
  double rest = fma(-(double)(long)quotient, fabs(b), fabs(a));
  return copysign(rest < 0 ? rest + fabs(b) : rest, a);
}

/* The result has the sign of `b`. */
PRIMITIVE(pure, speculatable) static inline double float_modulo(double a, double b) {
  double rest = float_remainder(a, b);
  return rest * b < 0 ? rest + b : rest;
}

PRIMITIVE(pure, speculatable) static inline double float_power(double a, double b) {
  return b == 2.0 ? a * a : pow(float_without_identity(a), float_without_identity(b));
}

/* What `a + b` loses; zero unless both are finite. */
PRIMITIVE(pure, speculatable) static inline double float_addition_error(double a, double b) {
  if (UNLIKELY(!__builtin_isfinite(a) || !__builtin_isfinite(b))) return 0;
  return __builtin_fabs(a) >= __builtin_fabs(b) ? (a - (a + b)) + b : (b - (a + b)) + a;
}

/* a == float_fraction(a) * 2**float_exponent(a) */
PRIMITIVE(pure, speculatable) static inline double float_fraction(double a) { return frexp(a, &(int){0}); }
PRIMITIVE(pure, speculatable) static inline long float_exponent(double a) {
  int exponent;
  frexp(a, &exponent);
  return exponent;
}
PRIMITIVE(pure, speculatable) static inline double float_scale(double a, long exponent) { return scalbln(a, exponent); }

PRIMITIVE(pure) static inline double math_sqrt(double a) { return sqrt(a); }
PRIMITIVE(pure) static inline double math_cbrt(double a) { return cbrt(a); }
PRIMITIVE(pure) static inline double math_hypot(double a, double b) {
  return hypot(float_without_identity(a), float_without_identity(b));
}
PRIMITIVE(pure) static inline double math_sin(double a) { return sin(a); }
PRIMITIVE(pure) static inline double math_cos(double a) { return cos(a); }
PRIMITIVE(pure) static inline double math_tan(double a) { return tan(a); }
PRIMITIVE(pure) static inline double math_asin(double a) { return asin(a); }
PRIMITIVE(pure) static inline double math_acos(double a) { return acos(a); }
PRIMITIVE(pure) static inline double math_atan(double a) { return atan(a); }
PRIMITIVE(pure) static inline double math_atan2(double a, double b) { return atan2(a, b); }
PRIMITIVE(pure) static inline double math_sinh(double a) { return sinh(a); }
PRIMITIVE(pure) static inline double math_cosh(double a) { return cosh(a); }
PRIMITIVE(pure) static inline double math_tanh(double a) { return tanh(a); }
PRIMITIVE(pure) static inline double math_asinh(double a) { return asinh(a); }
PRIMITIVE(pure) static inline double math_acosh(double a) { return acosh(a); }
PRIMITIVE(pure) static inline double math_atanh(double a) { return atanh(a); }
PRIMITIVE(pure) static inline double math_exp(double a) { return exp(a); }
PRIMITIVE(pure) static inline double math_expm1(double a) { return expm1(a); }
PRIMITIVE(pure) static inline double math_log(double a) { return log(a); }
PRIMITIVE(pure) static inline double math_log1p(double a) { return log1p(a); }
PRIMITIVE(pure) static inline double math_log2(double a) { return log2(a); }
PRIMITIVE(pure) static inline double math_log10(double a) { return log10(a); }
PRIMITIVE(pure) static inline double math_erf(double a) { return erf(a); }
PRIMITIVE(pure) static inline double math_erfc(double a) { return erfc(a); }
PRIMITIVE(pure) static inline double math_gamma(double a) { return tgamma(a); }
PRIMITIVE(pure) static inline double math_log_gamma(double a) { return lgamma_r(a, &(int){0}); }
PRIMITIVE(pure) static inline long math_gamma_sign(double a) {
  int sign;
  lgamma_r(a, &sign);
  return sign;
}

/* Float#to_s: the shortest digits that read back as the same Float. */
PRIMITIVE(allocates) String *float_to_string(double number);
/* The digits and the form that the json library gives a finite one. */
String *float_to_json(double number);

/* A strict read gives nil unless the whole text is a number, and takes hexadecimal too. */
PRIMITIVE(reads, result = double, result = nil) VALUE float_parse(String *text, bool strict);
