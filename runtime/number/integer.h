/* Arithmetic on Integers of any size. The word-sized cases are in vm/operators.h. */
#pragma once

#include "value.h"

void integers_boot(void);

PRIMITIVE(pure) Integer integer_add(Integer a, Integer b);
PRIMITIVE(pure) Integer integer_subtract(Integer a, Integer b);
PRIMITIVE(pure) Integer integer_multiply(Integer a, Integer b);

/* These round the quotient down. The divisor must not be zero. */
PRIMITIVE(pure) Integer integer_divide(Integer a, Integer b);
PRIMITIVE(pure) Integer integer_modulo(Integer a, Integer b);
PRIMITIVE(allocates, result.elements = Integer) Array *integer_divmod(Integer a, Integer b);

PRIMITIVE(pure) Integer integer_and(Integer a, Integer b);
PRIMITIVE(pure) Integer integer_or(Integer a, Integer b);
PRIMITIVE(pure) Integer integer_xor(Integer a, Integer b);
/* Left for a positive count. Ask `integer_bits_fit` first. */
PRIMITIVE(pure) Integer integer_shift(Integer a, long count);
PRIMITIVE(pure) long integer_bit(Integer a, long index);
PRIMITIVE(pure) long integer_bit_length(Integer a);
PRIMITIVE(pure) long integer_magnitude_bytes(Integer a);

/* Whether there is memory to compute a number of this many bits. Running out inside GMP ends the process. */
PRIMITIVE(reads) bool integer_bits_fit(long bits);
PRIMITIVE(reads) bool integer_product_fits(Integer a, Integer b);

/* No exponent, modulus or radicand may be negative. */
PRIMITIVE(pure) Integer integer_power(Integer base, long exponent);
PRIMITIVE(pure) Integer integer_power_modulo(Integer base, Integer exponent, Integer modulus);
PRIMITIVE(pure) Integer integer_sqrt(Integer a);
PRIMITIVE(pure) Integer integer_gcd(Integer a, Integer b);

/* -1, 0 or 1. The Float must not be NaN. */
PRIMITIVE(pure) long integer_compare(Integer a, Integer b);
PRIMITIVE(pure) long integer_compare_float(Integer a, double b);

/* The nearest Float, or an infinity. */
PRIMITIVE(pure) double integer_to_float(Integer a);
/* Truncates a finite Float. */
PRIMITIVE(pure) Integer integer_from_float(double number);

/* The low 64 bits, in two's complement. */
unsigned long integer_low_word(Integer a);
Integer integer_from_unsigned(unsigned long number);

/* In US-ASCII and lower case, for a base from 2 to 36. */
PRIMITIVE(allocates) String *integer_to_string(Integer a, long base);

/* Reads Ruby's integer syntax, with a base that is 2 to 36, or else zero or negated to let a prefix choose.
 * A strict read gives nil unless the whole text is a number; the other kind stops where the number does. */
PRIMITIVE(reads, result = Integer, result = nil) VALUE integer_parse(String *text, long base, bool strict);
