#include <locale.h>

#include "boundary.h"
#include "number/text.h"
#include "ruby/util.h"

API const char ruby_hexdigits[] = "0123456789abcdef0123456789ABCDEF";

#define FIVE(first, value) [first] = value, value + 1, value + 2, value + 3, value + 4
#define LETTERS(a) FIVE(a, 10), FIVE(a + 5, 15), FIVE(a + 10, 20), FIVE(a + 15, 25), FIVE(a + 20, 30), 35

API const signed char ruby_digit36_to_number_table[256] = {
  [0 ... '0' - 1] = -1, FIVE('0', 0), FIVE('5', 5), ['9' + 1 ... 'A' - 1] = -1,
  LETTERS('A'), ['Z' + 1 ... 'a' - 1] = -1, LETTERS('a'), ['z' + 1 ... 255] = -1,
};

API char *ruby_strdup(const char *text) { return strcpy(xmalloc(strlen(text) + 1), text); }
API char *ruby_getcwd(void) { return ruby_strdup(RSTRING_PTR(rb_dir_getwd())); }
API void ruby_setenv(const char *name, const char *value) { RUBY("set_environment", capi_text(name), capi_text(value)); }
API void ruby_unsetenv(const char *name) { ruby_setenv(name, NULL); }

/* Unlike C's it knows no words, such as "inf", and no locale. */
API double ruby_strtod(const char *text, char **end) {
  static locale_t plain;
  if (!plain) plain = newlocale(LC_ALL_MASK, "C", NULL);
  const char *digits = text + strspn(text, " \t\n\v\f\r");
  digits += *digits == '+' || *digits == '-';
  if (rb_isdigit(digits[*digits == '.'])) return strtod_l(text, end, plain);
  if (end) *end = (char *)text;
  return 0;
}

/* A negative `*room` means no limit. */
API unsigned long ruby_scan_digits(const char *text, ssize_t *room, int base, size_t *used, int *overflows) {
  unsigned long number = 0;
  for (*used = *overflows = 0; *room != 0 && digit_value(text[*used]) < base; ++*used, *room -= *room > 0) {
    *overflows |= __builtin_mul_overflow(number, base, &number);
    *overflows |= __builtin_add_overflow(number, digit_value(text[*used]), &number);
  }
  return number;
}

API unsigned long ruby_scan_oct(const char *text, size_t length, size_t *used) {
  return ruby_scan_digits(text, &(ssize_t){length}, 8, used, &(int){0});
}

API unsigned long ruby_scan_hex(const char *text, size_t length, size_t *used) {
  return ruby_scan_digits(text, &(ssize_t){length}, 16, used, &(int){0});
}
