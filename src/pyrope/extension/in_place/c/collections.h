/* Fast paths on CRuby's Arrays, Strings and Hashes, where they lie. No pointer into one is kept across a call. */
#pragma once

#include <ruby/encoding.h>

#include "support.h"

INLINE bool has_class(VALUE value, VALUE klass) { return is_heap(value) && RBASIC(value)->klass == klass; }
INLINE bool is_array(VALUE value) { return is_heap(value) && BUILTIN_TYPE(value) == T_ARRAY; }
INLINE bool is_string(VALUE value) { return is_heap(value) && BUILTIN_TYPE(value) == T_STRING; }
INLINE bool is_module(VALUE value) { return RB_TYPE_P(value, T_CLASS) || RB_TYPE_P(value, T_MODULE); }
INLINE bool is_thawed(VALUE object) { return !(RBASIC(object)->flags & RUBY_FL_FREEZE); }

typedef struct Items {
  VALUE *start;
  long length;
} Items;

INLINE Items items_of(VALUE array) {
  struct RArray *parts = RARRAY(array);
  if (parts->basic.flags & RARRAY_EMBED_FLAG) return (Items){(VALUE *)parts->as.ary, RARRAY_EMBED_LEN(array)};
  return (Items){(VALUE *)parts->as.heap.ptr, parts->as.heap.len};
}

INLINE VALUE array_at(VALUE array, long index) {
  Items items = items_of(array);
  if (LIKELY((unsigned long)index < (unsigned long)items.length)) return items.start[index];
  return index < 0 && index + items.length >= 0 ? items.start[index + items.length] : Qnil;
}

INLINE bool array_fetch(VALUE array, long index, VALUE *out) {
  Items items = items_of(array);
  return LIKELY((unsigned long)index < (unsigned long)items.length) && (*out = items.start[index], true);
}

INLINE bool array_store(VALUE array, long index, VALUE value) {
  Items items = items_of(array);
  bool is_own = !(RBASIC(array)->flags & (RUBY_FL_FREEZE | RUBY_ELTS_SHARED));
  if (UNLIKELY(!is_own || (unsigned long)index >= (unsigned long)items.length)) return false;
  return store(array, &items.start[index], value), true;
}

INLINE bool array_has_truth(VALUE array, VALUE *out) {
  Items items = items_of(array);
  return (items.length == 0 || RTEST(items.start[0])) && (*out = truth(items.length > 0), true);
}

static inline bool array_extreme(VALUE array, long sign, VALUE *out) {
  Items items = items_of(array);
  *out = items.length > 0 ? items.start[0] : Qnil;
  for (long index = 1; index < items.length; index++) {
    if (!value_extreme(sign, *out, items.start[index], out)) return false;
  }
  return true;
}

/* What multiple assignment takes apart. */
INLINE VALUE as_list(VALUE value) {
  if (LIKELY(is_array(value))) return value;
  VALUE list = rb_check_array_type(value);
  return NIL_P(list) ? rb_ary_new_from_values(1, &value) : list;
}

static inline VALUE array_filled(long length, VALUE value) {
  VALUE array = rb_ary_new_capa(length), batch[64];
  for (long index = 0; index < 64 && index < length; index++) batch[index] = value;
  for (long left = length; left > 0; left -= 64) rb_ary_cat(array, batch, left < 64 ? left : 64);
  return array;
}

INLINE bool fixnum_divmod(VALUE a, VALUE b, VALUE *out) {
  VALUE quotient, remainder;
  if (!fixnum_divide(a, b, &quotient) || !fixnum_modulo(a, b, &remainder)) return false;
  return *out = rb_assoc_new(quotient, remainder), true;
}

enum { BINARY, UTF_8, US_ASCII };

INLINE bool has_plain_encoding(VALUE string) { return RB_ENCODING_GET_INLINED(string) <= US_ASCII; }

INLINE bool is_ascii(VALUE string) {
  int range = RB_ENC_CODERANGE(string);
  if (UNLIKELY(range == RUBY_ENC_CODERANGE_UNKNOWN)) range = rb_enc_str_coderange(string);
  return range == RUBY_ENC_CODERANGE_7BIT && has_plain_encoding(string);
}

INLINE bool string_byte(VALUE string, long index, VALUE *out) {
  if (UNLIKELY((unsigned long)index >= (unsigned long)RSTRING_LEN(string))) return false;
  return *out = tag((unsigned char)RSTRING_PTR(string)[index]), true;
}

/* A character that is only looked at need not be made: a frozen one is lent in its place. Whatever might keep or change
 * a value that may be on loan gets `owned(value)`. */
extern __attribute__((visibility("hidden"))) VALUE characters[3][128];
VALUE lend_character(int encoding, char byte);

INLINE VALUE character_at(VALUE string, long offset) {
  int encoding = RB_ENCODING_GET_INLINED(string);
  char byte = RSTRING_PTR(string)[offset];
  return characters[encoding][(int)byte] ?: lend_character(encoding, byte);
}

INLINE bool ascii_character(unsigned long code, VALUE *out) {
  return code < 128 && (*out = characters[US_ASCII][code] ?: lend_character(US_ASCII, code), true);
}

INLINE bool string_character(VALUE string, long index, VALUE *out) {
  if (!is_ascii(string)) return *out = rb_str_substr(string, index, 1), !NIL_P(*out) && RSTRING_LEN(*out) > 0;
  long length = RSTRING_LEN(string);
  if (index < 0) index += length;
  return *out = (unsigned long)index < (unsigned long)length ? character_at(string, index) : Qnil, true;
}

APART VALUE own_string(VALUE string) {
  bool is_short = RSTRING_LEN(string) == 1 && has_plain_encoding(string) && !(*RSTRING_PTR(string) & 128);
  bool is_lent = is_short && characters[RB_ENCODING_GET_INLINED(string)][(int)*RSTRING_PTR(string)] == string;
  return is_lent ? rb_str_resurrect(string) : string;
}

INLINE VALUE owned(VALUE value) {
  return is_string(value) && !is_thawed(value) ? own_string(value) : value;
}

/* Since 3.4 a literal is "chilled": `+` copies it, and changing it may warn. The template has the flag. */
#define CHILLED_FLAGS (RUBY_API_VERSION_CODE >= 30400 ? RUBY_FL_USER2 | RUBY_FL_USER3 : 0)

INLINE VALUE string_from_literal(VALUE literal) {
  if (!is_thawed(literal)) return literal;
  VALUE string = rb_str_resurrect(literal);
  RBASIC(string)->flags |= RBASIC(literal)->flags & CHILLED_FLAGS;
  return string;
}

INLINE bool strings_equal(VALUE a, VALUE b) {
  if (a == b) return true;
  long length = RSTRING_LEN(a);
  if (length != RSTRING_LEN(b) || (length > 0 && *RSTRING_PTR(a) != *RSTRING_PTR(b))) return false;
  return (length == 1 && is_ascii(a) && is_ascii(b)) || RTEST(rb_str_equal(a, b));
}

INLINE bool string_includes(VALUE string, VALUE part, VALUE *out) {
  if (!is_string(part) || !is_ascii(string) || !is_ascii(part)) return false;
  const char *bytes = RSTRING_PTR(string), *wanted = RSTRING_PTR(part);
  long length = RSTRING_LEN(string), count = RSTRING_LEN(part);
  return *out = truth(count == 1 ? memchr(bytes, *wanted, length) : memmem(bytes, length, wanted, count)), true;
}

INLINE bool string_has_at(VALUE string, VALUE part, bool is_at_end, VALUE *out) {
  if (!is_string(part) || !is_ascii(string) || !is_ascii(part)) return false;
  long count = RSTRING_LEN(part), rest = RSTRING_LEN(string) - count;
  long offset = is_at_end ? rest : 0;
  return *out = truth(rest >= 0 && memcmp(RSTRING_PTR(string) + offset, RSTRING_PTR(part), count) == 0), true;
}

/* Interpolation, in a UTF-8 file, of Strings that need no thought about encodings. */
APART bool join_strings(long count, const VALUE *parts, VALUE *out) {
  long length = 0;
  for (long index = 0; index < count; index++) {
    if (RB_ENCODING_GET_INLINED(parts[index]) != UTF_8 && !is_ascii(parts[index])) return false;
    length += RSTRING_LEN(parts[index]);
  }
  char *next = RSTRING_PTR(*out = rb_utf8_str_new(NULL, length));
  for (long index = 0; index < count; index++) {
    next = mempcpy(next, RSTRING_PTR(parts[index]), RSTRING_LEN(parts[index]));
  }
  return true;
}

INLINE VALUE as_text(VALUE value, bool is_to_s_intact) {
  return is_string(value) ? value : FIXNUM_P(value) && is_to_s_intact ? rb_fix2str(value, 10) : rb_obj_as_string(value);
}

INLINE bool string_set_byte(VALUE string, VALUE index, VALUE byte) {
  if (!are_fixnums(index, byte) || !is_thawed(string)) return false;
  if ((unsigned long)untag(index) >= (unsigned long)RSTRING_LEN(string)) return false;
  rb_str_modify(string);
  return RSTRING_PTR(string)[untag(index)] = untag(byte), true;
}

INLINE bool hash_find(VALUE hash, VALUE key, VALUE *out) {
  return (*out = rb_hash_lookup2(hash, key, Qundef)) != Qundef;
}

/* A key that is on loan can go no further than a search, since the Hash may keep it or hand it to a default Proc. */
INLINE bool hash_read(VALUE hash, VALUE key, bool may_be_lent, VALUE *out) {
  return may_be_lent && is_string(key) ? hash_find(hash, key, out) : (*out = rb_hash_aref(hash, key), true);
}

INLINE bool hash_write(VALUE hash, VALUE key, bool may_be_lent, VALUE value) {
  VALUE old;
  if (!is_thawed(hash) || (may_be_lent && is_string(key) && !hash_find(hash, key, &old))) return false;
  return rb_hash_aset(hash, key, value), true;
}

INLINE bool range_of_fixnums(VALUE range, long *first, long *limit) {
  VALUE low, high;
  int is_exclusive;
  if (!rb_range_values(range, &low, &high, &is_exclusive) || !are_fixnums(low, high)) return false;
  return *first = untag(low), *limit = untag(high) + !is_exclusive, true;
}

INLINE bool range_covers(VALUE range, VALUE value, VALUE *out) {
  long first, limit;
  if (!FIXNUM_P(value) || !range_of_fixnums(range, &first, &limit)) return false;
  return *out = truth(untag(value) >= first && untag(value) < limit), true;
}

INLINE bool range_covers_text(VALUE range, VALUE text, VALUE *out) {
  VALUE low, high;
  int is_exclusive;
  if (!is_string(text) || !rb_range_values(range, &low, &high, &is_exclusive)) return false;
  if (RBASIC(text)->klass != rb_cString || !has_class(low, rb_cString) || !is_string(high)) return false;
  return *out = truth(rb_str_cmp(low, text) <= 0 && rb_str_cmp(text, high) < !is_exclusive), true;
}
