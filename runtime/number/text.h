/* What the readers of Integers and Floats share. */
#pragma once

#include "value.h"

/* 36 or more for what is not a digit in any base. */
static inline int digit_value(char byte) {
  if (byte >= '0' && byte <= '9') return byte - '0';
  char letter = byte | 0x20;
  return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : 36;
}

static inline bool has_digit(const char *at, const char *end, int base) { return at < end && digit_value(*at) < base; }

static inline const char *skip_spaces(const char *at, const char *end) {
  while (at < end && (*at == ' ' || (*at >= '\t' && *at <= '\r'))) at++;
  return at;
}

static inline const char *skip_sign(const char *at, const char *end) {
  return at + (at < end && (*at == '+' || *at == '-'));
}

/* The end of a run of digits, with single underscores allowed between them. */
static inline const char *skip_digits(const char *at, const char *end, int base) {
  while (has_digit(at, end, base)) {
    at++;
    if (has_digit(at + 1, end, base) && *at == '_') at++;
  }
  return at;
}

/* Writes the digits so that they stop at `end`, and returns their start. */
static ALWAYS_INLINE char *write_digits_before(char *end, unsigned long number, unsigned base) {
  do *--end = "0123456789abcdefghijklmnopqrstuvwxyz"[number % base];
  while (number /= base);
  return end;
}
