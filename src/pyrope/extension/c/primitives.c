/* The primitives that are too long to be inlined. */
#include "primitives.h"

/* Longer bignums may let other threads run. */
#define MOST_BIGNUM_BYTES 512

VALUE characters[3][128];
bool has_known_pairs;

static bool is_modest(VALUE value) {
  return is_fixnum(value) || (has_type(value, T_BIGNUM) && rb_absint_size(value, NULL) <= MOST_BIGNUM_BYTES);
}

static VALUE as_bignum(VALUE integer) { return is_fixnum(integer) ? rb_int2big(unbox_fixnum(integer)) : integer; }

VALUE number_operate(NumberOperation operation, VALUE a, VALUE b) {
  static VALUE (*const on_bignums[])(VALUE, VALUE) = {
    rb_big_plus, rb_big_minus, rb_big_mul, rb_big_div, rb_big_modulo, rb_big_and, rb_big_or, rb_big_xor, rb_big_lshift, rb_big_rshift,
  };
  Word word;
  if (is_modest(a) && is_modest(b)) {
    bool divides = operation == NUMBER_DIVIDE || operation == NUMBER_MODULO;
    if (divides && b == box_fixnum(0)) return 0;
    if (divides && is_fixnum(a & b)) return (operation == NUMBER_DIVIDE ? word_divide : word_modulo)(unbox_fixnum(a), unbox_fixnum(b), &word), box_word(word);
    if (operation >= NUMBER_SHIFT_LEFT && !(is_fixnum(b) && labs(unbox_fixnum(b)) <= 8 * MOST_BIGNUM_BYTES)) return 0;
    VALUE result = on_bignums[operation](as_bignum(a), b);
    return is_fixnum(result) ? result : rb_big_norm(result);
  }
  return operate_on_reals(operation, a, b);
}

static int order_of_sign(long sign) { return sign < 0 ? ORDER_LESS : sign > 0 ? ORDER_GREATER : ORDER_EQUAL; }

int number_order(VALUE a, VALUE b) {
  double x, y;
  if (is_fixnum(a & b)) return order_of_sign(word_compare(a, b));
  if (is_integer(a) && is_integer(b)) return order_of_sign(is_fixnum(a) ? -unbox_fixnum(rb_big_cmp(b, a)) : unbox_fixnum(rb_big_cmp(a, b)));
  if (!real_to_exact_float(a, &x) || !real_to_exact_float(b, &y)) return 0;
  return isunordered(x, y) ? ORDER_NONE : order_of_sign((x > y) - (x < y));
}

Array *array_filled(long length, VALUE value) {
  VALUE array = rb_ary_new_capa(length), batch[64];
  for (long index = 0; index < 64 && index < length; index++) batch[index] = value;
  for (long left = length; left > 0; left -= 64) rb_ary_cat(array, batch, left < 64 ? left : 64);
  return RARRAY(array);
}

static bool array_extreme(Array *array, int wanted, VALUE *result) {
  *result = array_at(array, 0);
  for (long index = 1; index < array_length(array); index++) {
    if (!number_extreme(*result, array_at(array, index), wanted, result)) return false;
  }
  return true;
}

bool array_try_min(Array *array, VALUE *result) { return array_extreme(array, ORDER_LESS, result); }
bool array_try_max(Array *array, VALUE *result) { return array_extreme(array, ORDER_GREATER, result); }

bool array_try_includes(Array *array, VALUE value, bool *result) {
  *result = false;
  for (long index = 0; !*result && index < array_length(array); index++) {
    VALUE item = array_at(array, index);
    if (has_exact_class(item, rb_cString) && is_string(value)) *result = string_equal(RSTRING(item), RSTRING(value));
    else if (!immediate_equal(item, value, result)) return false;
  }
  return true;
}

VALUE pair_in_ruby(VALUE value) {
  VALUE hash = rb_funcall(rb_funcall(rb_ary_new_from_args(1, value), rb_intern("each"), 0), rb_intern("to_h"), 0);
  return rb_funcall(hash, rb_intern("shift"), 0);
}

static VALUE next_key(RB_BLOCK_CALL_FUNC_ARGLIST(item, keys)) { return rb_ary_shift(keys); }
VALUE sort_in_ruby(VALUE items, VALUE keys) { return rb_block_call(items, rb_intern("sort_by"), 0, NULL, next_key, keys); }

VALUE lend_character(int encoding, int byte) {
  VALUE made = rb_obj_freeze(rb_enc_str_new(&(char){byte}, 1, rb_enc_from_index(encoding)));
  rb_gc_register_mark_object(made);
  return characters[encoding][byte] = made;
}

VALUE copy_if_lent(VALUE string) {
  String *text = RSTRING(string);
  bool is_lent = string_bytesize(text) == 1 && is_ascii(text) && characters[encoding_of(text)][*bytes_of(text)] == string;
  return is_lent ? rb_enc_str_new(RSTRING_PTR(string), 1, rb_enc_get(string)) : string;
}

bool string_try_append(String *string, String *part, VALUE *result) {
  bool is_compatible = encoding_of(string) <= US_ASCII && (encoding_of(part) == encoding_of(string) || is_ascii(part));
  return is_plainly_changed(string) && is_compatible && (*result = rb_str_append((VALUE)string, (VALUE)part), true);
}

bool strings_try_join(long count, const VALUE *parts, VALUE *result) {
  long length = 0, deciding = 0;
  /* The result has the first encoding that is not US-ASCII. */
  while (deciding < count - 1 && encoding_of(RSTRING(parts[deciding])) == US_ASCII) deciding++;
  if (encoding_of(RSTRING(parts[deciding])) != UTF_8) return false;
  for (long index = 0; index < count; index++) {
    if (encoding_of(RSTRING(parts[index])) != UTF_8 && !is_ascii(RSTRING(parts[index]))) return false;
    length += RSTRING_LEN(parts[index]);
  }
  char *next = RSTRING_PTR(*result = rb_utf8_str_new(NULL, length));
  for (long index = 0; index < count; index++) next = mempcpy(next, RSTRING_PTR(parts[index]), RSTRING_LEN(parts[index]));
  return true;
}

int order_of(VALUE a, VALUE b) {
  bool are_strings = has_exact_class(a, rb_cString) && has_exact_class(b, rb_cString);
  return are_strings ? order_of_sign(string_compare(RSTRING(a), RSTRING(b))) : number_order(a, b) & ~ORDER_NONE;
}

bool range_try_cover(VALUE range, VALUE value, bool *result) {
  VALUE low, high;
  int is_exclusive;
  rb_range_values(range, &low, &high, &is_exclusive);
  int below = order_of(low, value), above = order_of(value, high);
  return *result = below != ORDER_GREATER && (above == ORDER_LESS || (above == ORDER_EQUAL && !is_exclusive)), below && above;
}
