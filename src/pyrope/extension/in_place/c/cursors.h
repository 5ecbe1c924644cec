/* The core's iterators as loops. Each `next_` looks at the collection afresh, as CRuby does. */
#pragma once

#include "collections.h"

typedef struct Cursor {
  VALUE collection; /* false while it counts */
  long index, limit, step;
  VALUE previous, current;
} Cursor;

INLINE bool start_at(Cursor *cursor, VALUE collection, long index) {
  return *cursor = (Cursor){.collection = collection, .index = index, .step = 1}, true;
}

INLINE bool start_count(Cursor *cursor, VALUE first, VALUE last, bool is_exclusive, VALUE step) {
  if (UNLIKELY(!are_fixnums(first & step, last) || step == tag(0))) return false;
  long beyond = is_exclusive ? 0 : untag(step) > 0 ? 1 : -1;
  return *cursor = (Cursor){.index = untag(first), .limit = untag(last) + beyond, .step = untag(step)}, true;
}

INLINE bool next_count(Cursor *cursor, VALUE *item) {
  if (cursor->step > 0 ? cursor->index >= cursor->limit : cursor->index <= cursor->limit) return false;
  return *item = tag(cursor->index), cursor->index += cursor->step, true;
}

INLINE bool next_item(Cursor *cursor, VALUE *item) {
  Items items = items_of(cursor->collection);
  return cursor->index < items.length && (*item = items.start[cursor->index++], true);
}

INLINE bool next_neighbour(Cursor *cursor, VALUE *item) {
  if (cursor->index == 0 && !next_item(cursor, &cursor->current)) return false;
  cursor->previous = cursor->current;
  return next_item(cursor, item) && (cursor->current = *item, true);
}

INLINE bool start_range(Cursor *cursor, VALUE range) {
  long first, limit;
  if (!range_of_fixnums(range, &first, &limit)) return false;
  return *cursor = (Cursor){.index = first, .limit = limit, .step = 1}, true;
}

INLINE bool next_item_or_count(Cursor *cursor, VALUE *item) {
  return LIKELY(cursor->collection) ? next_item(cursor, item) : next_count(cursor, item);
}

INLINE VALUE current_item(const Cursor *cursor, VALUE given) {
  return cursor->collection ? array_at(cursor->collection, cursor->index - 1) : given;
}

INLINE long expected_count(const Cursor *cursor) {
  if (cursor->collection) return is_array(cursor->collection) ? items_of(cursor->collection).length : 0;
  long count = (cursor->limit - cursor->index) / cursor->step;
  return count < 0 || count > 1 << 20 ? 0 : count;
}

INLINE bool next_index(Cursor *cursor, VALUE *item) {
  return cursor->index < items_of(cursor->collection).length && (*item = tag(cursor->index++), true);
}

INLINE bool next_item_backwards(Cursor *cursor, VALUE *item) {
  Items items = items_of(cursor->collection);
  if (cursor->index > items.length) cursor->index = items.length;
  return cursor->index > 0 && (*item = items.start[--cursor->index], true);
}

INLINE bool next_byte(Cursor *cursor, VALUE *item) { return string_byte(cursor->collection, cursor->index++, item); }

/* It goes through the text as it was at the start. */
INLINE bool start_characters(Cursor *cursor, VALUE string) {
  if (!has_plain_encoding(string) || rb_enc_str_coderange(string) == RUBY_ENC_CODERANGE_BROKEN) return false;
  return start_at(cursor, rb_str_new_frozen(string), 0);
}

INLINE bool next_character(Cursor *cursor, VALUE *item) {
  VALUE string = cursor->collection;
  if (cursor->index >= RSTRING_LEN(string)) return false;
  unsigned char lead = RSTRING_PTR(string)[cursor->index];
  if (LIKELY(lead < 128)) return *item = character_at(string, cursor->index++), true;
  long length = RB_ENCODING_GET_INLINED(string) != UTF_8 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  *item = rb_str_subseq(string, cursor->index, length);
  return cursor->index += length, true;
}

/* `sum` adds Integers and Rationals exactly, and from the first Float on carries its rounding errors along. */
typedef struct Sum {
  VALUE exact; /* UNBOXED while the total is the Float */
  double total, error;
  bool is_plain; /* something else has come, so that from now on it only calls `+` */
} Sum;

static inline bool is_exact(VALUE value) { return is_integer(value) || RB_TYPE_P(value, T_RATIONAL); }

INLINE void sum_add_finite(Sum *sum, double term) {
  double total = sum->total + term;
  sum->error += fabs(sum->total) >= fabs(term) ? sum->total - total + term : term - total + sum->total;
  sum->total = total;
}

APART Sum sum_add_slowly(Sum sum, VALUE term) {
  bool is_first_float = !sum.is_plain && sum.exact != UNBOXED && RB_FLOAT_TYPE_P(term);
  if (is_first_float) sum = (Sum){UNBOXED, NUM2DBL(sum.exact), 0, false};
  if (!is_exact(term) && !RB_FLOAT_TYPE_P(term)) sum = (Sum){boxed((Number){sum.exact, sum.total}), 0, 0, true};
  if (sum.exact != UNBOXED) return sum.exact = rb_funcallv(sum.exact, '+', 1, &term), sum;
  double value = NUM2DBL(term);
  if (isfinite(value) && isfinite(sum.total)) sum_add_finite(&sum, value);
  else if (!isfinite(value)) sum.total += value;
  return sum;
}

INLINE void sum_add(Sum *sum, Number term) {
  VALUE whole;
  if (are_fixnums(sum->exact, term.boxed) && fixnum_add(sum->exact, term.boxed, &whole)) sum->exact = whole;
  else if (sum->exact == UNBOXED && is_real(term) && isfinite(sum->total + term.real)) sum_add_finite(sum, term.real);
  else if (sum->exact == tag(0) && !sum->is_plain && is_real(term)) *sum = (Sum){UNBOXED, 0.0 + term.real, 0, false};
  else *sum = sum_add_slowly(*sum, boxed(term));
}

INLINE Number sum_result(const Sum *sum) {
  return sum->exact == UNBOXED ? real(sum->total + sum->error) : unboxed(sum->exact);
}

/* For `min_by` and `max_by`. */
APART long order_slowly(VALUE a, VALUE b) {
  long order;
  if (number_order(operand(a), operand(b), &order)) return order;
  return rb_cmpint(rb_funcallv(a, rb_intern("<=>"), 1, &b), a, b);
}

INLINE long order_of(VALUE a, VALUE b) { return are_fixnums(a, b) ? untag(a) - untag(b) : order_slowly(a, b); }
