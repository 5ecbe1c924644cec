/* rb_sprintf and its kin: C's formats, and PRIsVALUE. */
#include "boundary.h"

typedef struct Directive {
  char flags[8];
  int width, precision; /* the precision is negative if there is none */
  char size[3], conversion;
} Directive;

static int read_count(const char **cursor, va_list *values) {
  if (**cursor == '*') return ++*cursor, va_arg(*values, int);
  int count = 0;
  while (rb_isdigit(**cursor)) count = 10 * count + *(*cursor)++ - '0';
  return count;
}

static void read_run(const char **cursor, const char *wanted, char *target, size_t room) {
  size_t length = strspn(*cursor, wanted);
  memcpy(target, *cursor, length < room ? length : room - 1);
  *cursor += length;
}

static Directive read_directive(const char **cursor, va_list *values) {
  Directive directive = {.precision = -1};
  read_run(cursor, "-+ #0'", directive.flags, sizeof directive.flags);
  directive.width = read_count(cursor, values);
  if (**cursor == '.') ++*cursor, directive.precision = read_count(cursor, values);
  read_run(cursor, "hlqLjzt", directive.size, sizeof directive.size);
  if ((directive.conversion = **cursor)) ++*cursor;
  return directive;
}

static void append_padded(String *result, const Directive *directive, const char *bytes, long length) {
  if (directive->precision >= 0 && directive->precision < length) length = directive->precision;
  bool pads_after = directive->width < 0 || strchr(directive->flags, '-');
  if (pads_after) string_append_bytes(result, bytes, length);
  for (long count = abs(directive->width) - length; count > 0; count--) string_append_byte(result, ' ');
  if (!pads_after) string_append_bytes(result, bytes, length);
}

static void append_value(String *result, const Directive *directive, VALUE value) {
  String *text = (String *)(strchr(directive->flags, '+') ? RUBY("describe", value) : rb_obj_as_string(value));
  long encoding = string_common_encoding(result, text);
  if (encoding >= 0) string_set_encoding(result, encoding);
  else text = (String *)RUBY("readable_in", (VALUE)text, box_fixnum(string_encoding(result)));
  append_padded(result, directive, text->bytes, text->length);
}

static __attribute__((format(printf, 2, 0))) void append_by_c(String *result, const char *format, ...) {
  va_list values, again;
  va_start(values, format);
  va_copy(again, values);
  char room[128];
  int length = vsnprintf(room, sizeof room, format, values);
  char *text = length < (int)sizeof room ? room : allocate_bytes(length + 1L);
  if (text != room) vsnprintf(text, length + 1L, format, again);
  va_end(again);
  va_end(values);
  if (length > 0) string_append_bytes(result, text, length);
}

static void append_directive(String *result, const Directive *directive, va_list *values) {
  char format[24] = "%";
  *stpcpy(stpcpy(stpcpy(format + 1, directive->flags), "*.*"), directive->size) = directive->conversion;
#define APPEND(type) append_by_c(result, format, directive->width, directive->precision, va_arg(*values, type))
  if (directive->conversion == 's') {
    const char *text = va_arg(*values, const char *) ?: "(null)";
    append_padded(result, directive, text, directive->precision < 0 ? strlen(text) : strnlen(text, directive->precision));
  } else if (directive->conversion == 'p') {
    char text[24];
    append_padded(result, directive, text, snprintf(text, sizeof text, "0x%lx", va_arg(*values, unsigned long)));
  } else if (strchr("eEfFgGaA", directive->conversion)) {
    if (directive->size[0] == 'L') APPEND(long double);
    else APPEND(double);
  } else if (strchr("diouxXc", directive->conversion)) {
    if (directive->size[0] && directive->size[0] != 'h') APPEND(long);
    else APPEND(int);
  } else {
    string_append_byte(result, directive->conversion);
  }
}

API VALUE rb_str_vcatf(VALUE string, const char *format, va_list given) {
  String *result = (String *)StringValue(string);
  rb_str_modify(string);
  va_list values;
  va_copy(values, given);
  for (const char *mark; *(mark = strchrnul(format, '%'));) {
    string_append_bytes(result, format, mark - format);
    format = mark + 1;
    Directive directive = read_directive(&format, &values);
    if (directive.conversion == 'i' && *format == '\v') format++, append_value(result, &directive, va_arg(values, VALUE));
    else if (directive.conversion) append_directive(result, &directive, &values);
  }
  va_end(values);
  string_append_bytes(result, format, strlen(format));
  return string;
}

API VALUE rb_str_catf(VALUE string, const char *format, ...) {
  va_list values;
  va_start(values, format);
  string = rb_str_vcatf(string, format, values);
  va_end(values);
  return string;
}

API VALUE rb_vsprintf(const char *format, va_list values) { return rb_str_vcatf(rb_str_buf_new(64), format, values); }
API VALUE rb_sprintf(const char *format, ...) { return FORMATTED(format); }

API int ruby_vsnprintf(char *target, size_t size, const char *format, va_list values) { return vsnprintf(target, size, format, values); }

API int ruby_snprintf(char *target, size_t size, const char *format, ...) {
  va_list values;
  va_start(values, format);
  int length = vsnprintf(target, size, format, values);
  va_end(values);
  return length;
}
