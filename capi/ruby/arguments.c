/* Taking a C method's arguments apart. */
#include "boundary.h"

API int rb_keyword_given_p(void) { return pyrope_call->has_keywords; }

static int take_digit(const char **format) { return rb_isdigit(**format) ? *(*format)++ - '0' : 0; }
static bool take(const char **format, char wanted) { return **format == wanted && ++*format; }

#define GIVE(value) \
  ({ \
    VALUE *target_ = va_arg(*targets, VALUE *); \
    if (target_) *target_ = (value); \
  })

static int scan(bool has_keywords, int count, const VALUE *values, const char *format, va_list *targets) {
  const char *cursor = format;
  int leading = take_digit(&cursor), optional = take_digit(&cursor);
  bool has_rest = take(&cursor, '*');
  int trailing = take_digit(&cursor);
  bool takes_keywords = take(&cursor, ':'), takes_block = take(&cursor, '&');
  if (*cursor) rb_fatal("bad scan arg format: %s", format);
  VALUE keywords = takes_keywords && has_keywords && count > 0 ? rb_hash_dup(values[--count]) : NIL;
  rb_check_arity(count, leading + trailing, has_rest ? UNLIMITED_ARGUMENTS : leading + optional + trailing);
  int spare = count - leading - trailing, next = 0;
  for (; next < leading; next++) GIVE(values[next]);
  for (int index = 0; index < optional; index++) GIVE(index < spare ? values[next + index] : NIL);
  if (has_rest) GIVE(spare > optional ? (VALUE)array_from(values + next + optional, spare - optional) : rb_ary_new());
  for (next = count - trailing; next < count; next++) GIVE(values[next]);
  if (takes_keywords) GIVE(keywords);
  if (takes_block) GIVE(pyrope_call->block);
  return count;
}

/* Most formats are only the counts of required and optional arguments, as "11" is. */
static inline bool fits_plainly(int count, const char *format) {
  if (!rb_isdigit(format[0]) || !rb_isdigit(format[1]) || format[2]) return false;
  return (unsigned)(count - (format[0] - '0')) <= (unsigned)(format[1] - '0');
}

API int rb_scan_args(int count, const VALUE *values, const char *format, ...) {
  va_list targets;
  va_start(targets, format);
  if (fits_plainly(count, format)) {
    for (int index = 0, most = format[0] - '0' + format[1] - '0'; index < most; index++) {
      VALUE *target = va_arg(targets, VALUE *);
      if (target) *target = index < count ? values[index] : NIL;
    }
  } else {
    count = scan(pyrope_call->has_keywords, count, values, format, &targets);
  }
  va_end(targets);
  return count;
}

API int rb_scan_args_kw(int manner, int count, const VALUE *values, const char *format, ...) {
  bool has_keywords = manner == RB_SCAN_ARGS_PASS_CALLED_KEYWORDS ? pyrope_call->has_keywords
                      : manner == RB_SCAN_ARGS_KEYWORDS || (count > 0 && is_hash(values[count - 1]));
  va_list targets;
  va_start(targets, format);
  count = scan(has_keywords, count, values, format, &targets);
  va_end(targets);
  return count;
}

/* A negative `optional` allows other keywords. Those that go into `values` are taken out of the Hash. */
API int rb_get_kwargs(VALUE keywords, const ID *names, int required, int optional, VALUE *values) {
  bool allows_others = optional < 0;
  int total = required + (allows_others ? -1 - optional : optional), found = 0;
  VALUE missing = NIL;
  for (int index = 0; index < total; index++) {
    Symbol name = ID2SYM(names[index]);
    VALUE value = !RTEST(keywords) ? Qundef : values ? CHECKED(hash_delete, (Hash *)keywords, name) : rb_hash_lookup2(keywords, name, Qundef);
    if (values) values[index] = value;
    found += value != Qundef;
    if (value == Qundef && index < required) missing = rb_ary_push(missing == NIL ? rb_ary_new() : missing, name);
  }
  if (missing != NIL) RUBY("refuse_missing_keywords", missing);
  if (!allows_others && RTEST(keywords) && RHASH_SIZE(keywords) > (values ? 0 : (size_t)found)) {
    VALUE known = rb_ary_new();
    for (int index = 0; index < total; index++) rb_ary_push(known, ID2SYM(names[index]));
    RUBY("refuse_other_keywords", keywords, known);
  }
  return found;
}

/* Gives the entries whose keys are Symbols, and leaves the others. Each part is false if it is empty. */
API VALUE rb_extract_keywords(VALUE *hash) {
  if (RHASH_EMPTY_P(*hash)) {
    VALUE given = *hash;
    *hash = Qfalse;
    return given;
  }
  VALUE parts = RUBY("split_keywords", *hash);
  *hash = RARRAY_AREF(parts, 1);
  return RARRAY_AREF(parts, 0);
}
