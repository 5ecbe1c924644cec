/* Structs, Ranges and Times: what has variadic arguments, or gives its results through pointers. */
#include "boundary.h"
#include "collection/record.h"

#define MEMBER_NAMES(last) \
  ({ \
    VALUE names = rb_ary_new(); \
    va_list list; \
    va_start(list, last); \
    for (const char *member; (member = va_arg(list, const char *));) rb_ary_push(names, capi_symbol(member)); \
    va_end(list); \
    names; \
  })

API VALUE rb_struct_define(const char *name, ...) {
  VALUE klass = RUBY("define_struct", capi_text(name), MEMBER_NAMES(name));
  if (name) rb_gc_register_mark_object(klass);
  return klass;
}

API VALUE rb_struct_define_under(VALUE scope, const char *name, ...) {
  return RUBY("define_struct_under", scope, capi_symbol(name), MEMBER_NAMES(name));
}

API VALUE rb_data_define(VALUE superclass, ...) { return RUBY("define_data", superclass, MEMBER_NAMES(superclass)); }

API VALUE rb_struct_new(VALUE klass, ...) {
  long count = FIX2LONG(RUBY("member_count", klass));
  VARIADIC_VALUES(values, count, klass);
  return rb_class_new_instance(count, values, klass);
}

/* A Range counts as a Struct of its ends, and of whether it leaves the last out. */
API VALUE rb_struct_size(VALUE record) {
  Check_Type(record, T_STRUCT);
  return box_fixnum(record_size(record));
}

static long member_index(VALUE record, VALUE key) {
  bool is_position = FIXNUM_P(key) && FIX2ULONG(key) < FIX2ULONG(rb_struct_size(record));
  return FIX2LONG(is_position ? key : RUBY("member_index", record, key));
}

API VALUE rb_struct_aref(VALUE record, VALUE key) { return slot_get((Object *)record, member_index(record, key)); }

API VALUE rb_struct_aset(VALUE record, VALUE key, VALUE value) {
  long index = member_index(record, key);
  rb_check_frozen(record);
  slot_set((Object *)record, index, value);
  return value;
}

static bool read_parts(VALUE parts, rb_arithmetic_sequence_components_t *result) {
  if (parts == NIL) return false;
  const VALUE *items = RARRAY_CONST_PTR(parts);
  *result = (rb_arithmetic_sequence_components_t){items[0], items[1], items[2], RTEST(items[3])};
  return true;
}

API int rb_arithmetic_sequence_extract(VALUE value, rb_arithmetic_sequence_components_t *result) {
  return read_parts(RUBY("sequence_parts", value), result);
}

API int rb_range_values(VALUE range, VALUE *first, VALUE *last, int *excludes_end) {
  rb_arithmetic_sequence_components_t parts;
  if (!read_parts(RUBY("range_parts", range), &parts)) return Qfalse;
  *first = parts.begin, *last = parts.end, *excludes_end = parts.exclude_end;
  return Qtrue;
}

static bool find_span(const rb_arithmetic_sequence_components_t *parts, long *start, long *count, long length, bool is_clamped) {
  VALUE span = RUBY("span", parts->begin, parts->end, box_bool(parts->exclude_end), box_word(length), box_bool(is_clamped));
  if (span == NIL) return false;
  *start = NUM2LONG(RARRAY_AREF(span, 0));
  *count = NUM2LONG(RARRAY_AREF(span, 1));
  return true;
}

/* With a `strictness` of 0 a bad Range gives nil, and with 1 or 2 it raises. With 1 it may reach beyond the length. */
API VALUE rb_range_beg_len(VALUE range, long *start, long *count, long length, int strictness) {
  rb_arithmetic_sequence_components_t parts;
  if (!read_parts(RUBY("range_parts", range), &parts)) return Qfalse;
  if (find_span(&parts, start, count, length, strictness != 1)) return Qtrue;
  return strictness ? RUBY("refuse_range", range) : Qnil;
}

API VALUE rb_arithmetic_sequence_beg_len_step(VALUE value, long *start, long *count, long *step, long length, int strictness) {
  rb_arithmetic_sequence_components_t parts;
  if (!rb_arithmetic_sequence_extract(value, &parts)) return Qfalse;
  if ((*step = NUM2LONG(parts.step)) < 0) {
    VALUE first = parts.exclude_end && parts.end != NIL ? LONG2NUM(NUM2LONG(parts.end) + 1) : parts.end;
    parts = (rb_arithmetic_sequence_components_t){first, parts.begin, parts.step, parts.exclude_end && parts.end == NIL};
  }
  if (strictness != 0 || labs(*step) <= 1) return find_span(&parts, start, count, length, strictness != 1) ? Qtrue : Qnil;
  if (!find_span(&parts, start, count, length, false)) return Qnil;
  return *start > length || *count > length ? RUBY("refuse_range", value) : Qtrue;
}

API VALUE rb_get_values_at(VALUE object, long length, int count, const VALUE *selectors, VALUE (*get)(VALUE, long)) {
  VALUE values = rb_ary_new();
  for (int index = 0; index < count; index++) {
    long start, span;
    if (FIXNUM_P(selectors[index]) || !rb_range_beg_len(selectors[index], &start, &span, length, 1)) {
      rb_ary_push(values, get(object, NUM2LONG(selectors[index])));
      continue;
    }
    for (long at = start; at < start + span; at++) rb_ary_push(values, at < length ? get(object, at) : Qnil);
  }
  return values;
}

static struct timespec timespec_from(VALUE pair) {
  return (struct timespec){NUM2LONG(RARRAY_AREF(pair, 0)), NUM2LONG(RARRAY_AREF(pair, 1))};
}

static struct timeval timeval_from(VALUE pair) {
  return (struct timeval){NUM2LONG(RARRAY_AREF(pair, 0)), NUM2LONG(RARRAY_AREF(pair, 1)) / 1000};
}

API struct timespec rb_time_timespec(VALUE time) { return timespec_from(RUBY("time_parts", time)); }
API struct timespec rb_time_timespec_interval(VALUE time) { return timespec_from(RUBY("interval_parts", time)); }
API struct timeval rb_time_timeval(VALUE time) { return timeval_from(RUBY("time_parts", time)); }
API struct timeval rb_time_interval(VALUE time) { return timeval_from(RUBY("interval_parts", time)); }
API void rb_timespec_now(struct timespec *now) { clock_gettime(CLOCK_REALTIME, now); }

API VALUE rb_time_timespec_new(const struct timespec *time, int offset) {
  return RUBY("time_at", box_word(time->tv_sec), box_word(time->tv_nsec), box_fixnum(offset));
}
