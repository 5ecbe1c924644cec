/* The primitives on CRuby's own objects, for fast_paths.py and prelude.rb. None keeps a pointer into an object.
 * A partial one that fails has done nothing. None raises or runs Ruby, but for those that end in `_in_ruby`,
 * which compiled code reaches through a thunk. */
#pragma once

#include "value.h"

#pragma GCC visibility push(hidden)

#include "native/numbers.h"

/* The prelude's demands. Where one is not met, CRuby's own method does the whole call. */
PRIMITIVE(pure, speculatable) static inline long fixnum(long number) { return number; }
PRIMITIVE(pure, partial, overflows) static inline bool as_real(VALUE number, double *result) { return real_to_float(number, result); }
PRIMITIVE(pure, partial, overflows) static inline bool not_negative(double number, double *result) { return *result = number, !(number < 0); }
PRIMITIVE(pure, partial, overflows, result = nil) static inline bool expect(bool condition, VALUE *result) { return *result = Qnil, condition; }

/* Numbers */

PRIMITIVE(pure, speculatable) static inline Word word_itself(Word a) { return a; }
PRIMITIVE(pure, partial, speculatable, overflows) static inline bool word_predecessor(Word a, Word *result) { return word_subtract(a, 1, result); }
PRIMITIVE(pure, speculatable) static inline bool word_is_positive(Word a) { return a > 0; }
PRIMITIVE(pure, speculatable) static inline bool word_is_negative(Word a) { return a < 0; }
PRIMITIVE(pure, speculatable, range = 0..63) static inline long word_bit_length(Word a) { return 63 - __builtin_clrsbl(a); }
PRIMITIVE(pure, speculatable) static inline Word word_min(Word a, Word b) { return b < a ? b : a; }
PRIMITIVE(pure, speculatable) static inline Word word_max(Word a, Word b) { return b > a ? b : a; }
PRIMITIVE(pure, speculatable) static inline bool word_is_between(Word a, Word least, Word most) { return a >= least && a <= most; }
PRIMITIVE(pure, partial, overflows) static inline bool word_clamp(Word a, Word least, Word most, Word *result) { return *result = word_min(word_max(a, least), most), least <= most; }
PRIMITIVE(allocates, plain) static inline String *word_to_s(long a) { return RSTRING(rb_fix2str(box_fixnum(a), 10)); }

PRIMITIVE(pure, partial, overflows) static inline bool word_gcd(Word a, Word b, Word *result) {
  for (Word rest; b != 0; a = b, b = rest) word_modulo(a, b, &rest);
  return word_abs(a, result);
}

PRIMITIVE(pure, partial, overflows) static inline bool word_fdiv(Word a, Word b, double *result) {
  double x, y;
  return word_to_exact_float(a, &x) && word_to_exact_float(b, &y) && b != 0 && (*result = x / y, true);
}

PRIMITIVE(pure, speculatable) static inline bool float_is_zero(double a) { return a == 0; }
PRIMITIVE(pure, speculatable) static inline bool float_is_positive(double a) { return a > 0; }
PRIMITIVE(pure, speculatable) static inline bool float_is_negative(double a) { return a < 0; }
PRIMITIVE(pure, speculatable) static inline double float_itself(double a) { return a; }

PRIMITIVE(pure, partial, overflows) static inline bool float_try_power(double a, double b, double *result) { return !(a < 0) && !isnan(b) && (*result = float_power(a, b), true); }
PRIMITIVE(pure, partial, overflows) static inline bool float_try_modulo(double a, double b, double *result) { return isfinite(a) && isnormal(b) && (*result = float_modulo(a, b), true); }
PRIMITIVE(pure, partial, overflows) static inline bool float_clamp(double a, double least, double most, double *result) {
  return *result = a < least ? least : a > most ? most : a, least <= most && !isnan(a);
}

PRIMITIVE(pure, partial, overflows) static inline bool float_compare(double a, double b, long *result) { return *result = (a > b) - (a < b), !isunordered(a, b); }

/* For mixed_numbers.py. */

INLINE bool carried_to_float(VALUE number, const double *carried, double *result) {
  return carried && is_tagged_float(number) ? (*result = *carried, true) : real_to_float(number, result);
}

#define CARRIED_OPERATION(name) \
  INLINE bool carried_##name(VALUE a, const double *of_a, VALUE b, const double *of_b, VALUE *result, double *bare) { \
    double x, y; \
    if (USUALLY((((a ^ 2) | (b ^ 2)) & 3) == 0)) x = of_a ? *of_a : unbox_tagged_float(a), y = of_b ? *of_b : unbox_tagged_float(b); \
    else if (is_fixnum(a & b) || UNLIKELY(!carried_to_float(a, of_a, &x) || !carried_to_float(b, of_b, &y))) return number_##name(a, b, result); \
    return *result = box_float(*bare = float_##name(x, y)), true; \
  }

CARRIED_OPERATION(add)
CARRIED_OPERATION(subtract)
CARRIED_OPERATION(multiply)
CARRIED_OPERATION(divide)

/* A tie goes to the first. */
static inline bool number_extreme(VALUE a, VALUE b, int wanted, VALUE *result) {
  int order = LIKELY(is_fixnum(a & b)) ? ((Word)b < (Word)a ? ORDER_LESS : ORDER_GREATER) : number_order(b, a);
  return *result = order == wanted ? b : a, order && order != ORDER_NONE;
}

PRIMITIVE(pure, partial, overflows) static inline bool number_min(VALUE a, VALUE b, VALUE *result) { return number_extreme(a, b, ORDER_LESS, result); }
PRIMITIVE(pure, partial, overflows) static inline bool number_max(VALUE a, VALUE b, VALUE *result) { return number_extreme(a, b, ORDER_GREATER, result); }

/* For `min_by` and `max_by`. */
int order_of(VALUE a, VALUE b);
PRIMITIVE(reads, partial) static inline bool try_compare(VALUE a, VALUE b, long *result) {
  int order = order_of(a, b);
  return *result = (order == ORDER_GREATER) - (order == ORDER_LESS), order;
}

PRIMITIVE(writes) static inline long compare_in_ruby(VALUE a, VALUE b) { return word_compare(rb_cmpint(rb_funcall(a, rb_intern("<=>"), 1, b), a, b), 0); }

/* Where comparing the bits will do. A number asks an object whether that is equal to it. */
PRIMITIVE(pure, partial, borrows = a, borrows = b) static inline bool immediate_equal(VALUE a, VALUE b, bool *result) {
  return *result = a == b, is_fixnum(a) ? is_fixnum(b) : !is_heap(a) && !is_tagged_float(a);
}

/* For `sum`. */
PRIMITIVE(pure) static inline bool is_rational(VALUE value) { return has_type(value, T_RATIONAL); }
PRIMITIVE(pure) static inline double exact_to_float(VALUE value) { return is_fixnum(value) ? (double)unbox_fixnum(value) : NUM2DBL(value); }

/* Arrays */

INLINE bool is_embedded_array(const Array *array) { return array->basic.flags & RARRAY_EMBED_FLAG; }
INLINE VALUE *array_items(Array *array) { return (VALUE *)(is_embedded_array(array) ? array->as.ary : array->as.heap.ptr); }
INLINE bool is_own_array(const Array *array) { return !(array->basic.flags & (RUBY_FL_FREEZE | RUBY_ELTS_SHARED)); }

PRIMITIVE(reads, range = 0..2**60) static ALWAYS_INLINE long array_length(Array *array) {
  return is_embedded_array(array) ? RARRAY_EMBED_LEN((VALUE)array) : array->as.heap.len;
}

PRIMITIVE(reads, result = array.elements, result = missing) static ALWAYS_INLINE VALUE array_at(Array *array, Word index) {
  long length = array_length(array);
  if (LIKELY((unsigned long)index < (unsigned long)length)) return array_items(array)[index];
  return index < 0 && index + length >= 0 ? array_items(array)[index + length] : Qnil;
}

/* For an index that is not negative. Where a loop has just tested it, the C compiler drops this test. */
PRIMITIVE(reads, result = array.elements) static ALWAYS_INLINE VALUE array_get(Array *array, Word index) { return index < array_length(array) ? array_items(array)[index] : Qnil; }
PRIMITIVE(reads, result = array.elements, result = missing) static inline VALUE array_first(Array *array) { return array_at(array, 0); }
PRIMITIVE(reads, result = array.elements, result = missing) static inline VALUE array_last(Array *array) { return array_at(array, -1); }
PRIMITIVE(reads) static inline bool array_is_empty(Array *array) { return array_length(array) == 0; }
PRIMITIVE(reads) static inline bool array_is_unfrozen(Array *array) { return is_unfrozen((VALUE)array); }

PRIMITIVE(reads, partial, result = array.elements) static inline bool array_try_fetch(Array *array, Word index, VALUE *result) {
  return *result = array_at(array, index), (unsigned long)index < (unsigned long)array_length(array);
}

PRIMITIVE(writes, partial, overflows, array.elements = value, result = value) static ALWAYS_INLINE bool array_try_store(Array *array, Word index, VALUE value, VALUE *result) {
  long length = array_length(array);
  if (LIKELY(is_own_array(array) && (unsigned long)index < (unsigned long)length)) store_reference((VALUE)array, &array_items(array)[index], value);
  else if (is_unfrozen((VALUE)array) && index >= -length && index < length + (1 << 20)) rb_ary_store((VALUE)array, index, value);
  else return false;
  return *result = value, true;
}

PRIMITIVE(writes, array.elements = value) static ALWAYS_INLINE void array_push(Array *array, VALUE value) {
  bool has_room = !is_embedded_array(array) && is_own_array(array) && array->as.heap.len < array->as.heap.aux.capa;
  if (has_room) store_reference((VALUE)array, &array_items(array)[array->as.heap.len++], value);
  else rb_ary_push((VALUE)array, value);
}

/* CRuby shrinks one that is under a third full. */
INLINE VALUE array_pop(Array *array) {
  bool is_quick = !is_embedded_array(array) && is_own_array(array) && 3 * array->as.heap.len > array->as.heap.aux.capa;
  return is_quick ? array->as.heap.ptr[--array->as.heap.len] : rb_ary_pop((VALUE)array);
}

#define IF_UNFROZEN(object, call) return is_unfrozen((VALUE)object) && (*result = call, true)

PRIMITIVE(writes, partial, overflows, array.elements = value, result = array) static inline bool array_try_push(Array *array, VALUE value, VALUE *result) { IF_UNFROZEN(array, (array_push(array, value), (VALUE)array)); }
PRIMITIVE(writes, partial, overflows, array.elements = value, result = array) static inline bool array_try_unshift(Array *array, VALUE value, VALUE *result) { IF_UNFROZEN(array, rb_ary_unshift((VALUE)array, value)); }
PRIMITIVE(writes, partial, overflows, result = array.elements, result = nil) static inline bool array_try_pop(Array *array, VALUE *result) { IF_UNFROZEN(array, array_pop(array)); }
PRIMITIVE(writes, partial, overflows, result = array.elements, result = nil) static inline bool array_try_shift(Array *array, VALUE *result) { IF_UNFROZEN(array, rb_ary_shift((VALUE)array)); }
PRIMITIVE(allocates, plain, result.elements = a.elements, result.elements = b.elements) static inline Array *array_plus(Array *a, Array *b) { return RARRAY(rb_ary_plus((VALUE)a, (VALUE)b)); }
PRIMITIVE(allocates, plain) static inline Array *array_new(long room) { return RARRAY(rb_ary_new_capa(room < 0 || room > 1 << 24 ? 0 : room)); }
PRIMITIVE(allocates, plain, result.elements = value) Array *array_filled(long length, VALUE value);
PRIMITIVE(reads, partial, touches = everything, result = array.elements, result = missing) bool array_try_min(Array *array, VALUE *result);
PRIMITIVE(reads, partial, touches = everything, result = array.elements, result = missing) bool array_try_max(Array *array, VALUE *result);
PRIMITIVE(writes, result = Array, result.elements = VALUE) static inline VALUE as_array_in_ruby(VALUE value) { return rb_ary_to_ary(value); }
PRIMITIVE(writes, result = Array, result.elements = VALUE) VALUE pair_in_ruby(VALUE value);
PRIMITIVE(writes, result = Array, result.elements = items.elements) VALUE sort_in_ruby(VALUE items, VALUE keys);
PRIMITIVE(writes) static inline long long_in_ruby(VALUE value) { return NUM2LONG(value); }
PRIMITIVE(writes, array.elements = more.elements) static inline void array_concat(Array *array, Array *more) { rb_ary_concat((VALUE)array, (VALUE)more); }
PRIMITIVE(allocates, plain, result.elements = array.elements) static inline Array *array_slice(Array *array, long start, long count) { return RARRAY(rb_ary_new_from_values(count, array_items(array) + start)); }
PRIMITIVE(writes) static inline void array_remove(Array *array, long start, long count) { while (count-- > 0) rb_ary_delete_at((VALUE)array, start); }
PRIMITIVE(reads, partial, borrows = value) bool array_try_includes(Array *array, VALUE value, bool *result);

PRIMITIVE(allocates, partial, result = Array, result.elements = array.elements) static inline bool array_try_copy(Array *array, VALUE *result) {
  return rb_ivar_count((VALUE)array) == 0 && (*result = rb_ary_resurrect((VALUE)array), true);
}

PRIMITIVE(allocates, partial, result = Array, result = missing, result.elements = array.elements) static inline bool array_try_slice(Array *array, long start, long length, VALUE *result) {
  return start >= 0 && (*result = rb_ary_subseq((VALUE)array, start, length), true);
}

PRIMITIVE(allocates, partial, result = Array, result.elements = long) static inline bool word_divmod(Word a, Word b, VALUE *result) {
  Word quotient, rest;
  return word_divide(a, b, &quotient) && word_modulo(a, b, &rest) && (*result = rb_assoc_new(box_word(quotient), box_word(rest)), true);
}

/* Strings. One that `lends` gives a shared, frozen character, which passes.py has copied wherever it may be kept. */

enum { BINARY, UTF_8, US_ASCII };
extern VALUE characters[3][128];
VALUE lend_character(int encoding, int byte);

INLINE int encoding_of(const String *string) { return RB_ENCODING_GET_INLINED((VALUE)string); }
INLINE unsigned char *bytes_of(const String *string) { return (unsigned char *)RSTRING_PTR((VALUE)string); }
INLINE VALUE character(int encoding, int byte) { return characters[encoding][byte] ?: lend_character(encoding, byte); }

/* A String with one of these flags may be locked, or may warn. */
INLINE bool is_plainly_changed(const String *string) { return !(string->basic.flags & (RUBY_FL_FREEZE | RUBY_FL_USER2 | RUBY_FL_USER3 | RUBY_FL_USER7)); }

/* What to use in place of a value that may be on loan. */
VALUE copy_if_lent(VALUE string);
INLINE VALUE owned(VALUE value) { return has_type(value, T_STRING) && !is_unfrozen(value) ? copy_if_lent(value) : value; }

INLINE bool is_ascii(const String *string) {
  int range = RB_ENC_CODERANGE((VALUE)string);
  if (UNLIKELY(range == RUBY_ENC_CODERANGE_UNKNOWN)) range = rb_enc_str_coderange((VALUE)string);
  return range == RUBY_ENC_CODERANGE_7BIT && encoding_of(string) <= US_ASCII;
}

PRIMITIVE(reads, borrows = string, range = 0..2**60) static ALWAYS_INLINE long string_bytesize(String *string) { return RSTRING_LEN((VALUE)string); }
PRIMITIVE(reads, borrows = string, range = 0..2**60) static inline long string_length(String *string) { return is_ascii(string) ? string_bytesize(string) : unbox_fixnum(rb_str_length((VALUE)string)); }
PRIMITIVE(reads, borrows = string) static inline bool string_is_empty(String *string) { return string_bytesize(string) == 0; }
PRIMITIVE(reads, borrows = string, range = 0..255) static inline long string_byte(String *string, Word index) { return index < string_bytesize(string) ? bytes_of(string)[index] : 0; }
PRIMITIVE(allocates, partial, result = String) static inline bool word_lends_character(Word code, VALUE *result) { return code >= 0 && code < 128 && (*result = character(US_ASCII, code), true); }

PRIMITIVE(reads, partial, borrows = string) static inline bool string_try_byte(String *string, Word index, long *result) {
  return (unsigned long)index < (unsigned long)string_bytesize(string) && (*result = bytes_of(string)[index], true);
}

PRIMITIVE(allocates, partial, borrows = string, result = String, result = nil) static inline bool string_lends_character(String *string, Word index, VALUE *result) {
  long length = string_bytesize(string);
  if (index < 0) index += length;
  return is_ascii(string) && (*result = (unsigned long)index < (unsigned long)length ? character(encoding_of(string), bytes_of(string)[index]) : Qnil, true);
}

/* For `each_char`, which goes through the text as it was at the start. */
PRIMITIVE(allocates, plain) static inline String *string_snapshot(String *string) { return RSTRING(rb_str_new_frozen((VALUE)string)); }
PRIMITIVE(reads, borrows = string, range = 0..2**31) static inline long string_character_size(String *string, Word offset) {
  if (LIKELY(bytes_of(string)[offset] < 128 && encoding_of(string) <= US_ASCII)) return 1;
  return rb_enc_mbclen((char *)bytes_of(string) + offset, RSTRING_END((VALUE)string), rb_enc_get((VALUE)string));
}

PRIMITIVE(allocates, plain) static inline String *string_lends_part(String *string, Word offset, Word size) {
  bool is_plain = bytes_of(string)[offset] < 128 && encoding_of(string) <= US_ASCII;
  return RSTRING(LIKELY(is_plain) ? character(encoding_of(string), bytes_of(string)[offset]) : rb_str_subseq((VALUE)string, offset, size));
}

PRIMITIVE(reads, borrows = a, borrows = b) static inline bool string_equal(String *a, String *b) {
  if (a == b) return true;
  long length = string_bytesize(a);
  if (length != string_bytesize(b) || (length > 0 && *bytes_of(a) != *bytes_of(b))) return false;
  return (length == 1 && is_ascii(a) && is_ascii(b)) || RTEST(rb_str_equal((VALUE)a, (VALUE)b));
}

PRIMITIVE(reads, borrows = a, borrows = b, range = -1..1) static inline long string_compare(String *a, String *b) {
  bool are_letters = string_bytesize(a) == 1 && string_bytesize(b) == 1 && *bytes_of(a) != *bytes_of(b);
  return are_letters ? word_compare(*bytes_of(a), *bytes_of(b)) : rb_str_cmp((VALUE)a, (VALUE)b);
}

PRIMITIVE(reads, borrows = a, borrows = b) static inline bool string_unequal(String *a, String *b) { return !string_equal(a, b); }
PRIMITIVE(reads, borrows = a, borrows = b) static inline bool string_less(String *a, String *b) { return string_compare(a, b) < 0; }
PRIMITIVE(reads, borrows = a, borrows = b) static inline bool string_less_or_equal(String *a, String *b) { return string_compare(a, b) <= 0; }
PRIMITIVE(reads, borrows = a, borrows = b) static inline bool string_greater(String *a, String *b) { return string_compare(a, b) > 0; }
PRIMITIVE(reads, borrows = a, borrows = b) static inline bool string_greater_or_equal(String *a, String *b) { return string_compare(a, b) >= 0; }
PRIMITIVE(reads, borrows = a, borrows = low, borrows = high) static inline bool string_is_between(String *a, String *low, String *high) { return string_compare(a, low) >= 0 && string_compare(a, high) <= 0; }
PRIMITIVE(reads, partial, borrows = string) static inline bool string_try_ord(String *string, long *result) { return is_ascii(string) && string_try_byte(string, 0, result); }
PRIMITIVE(reads, partial, borrows = string, result = Symbol) static inline bool string_try_intern(String *string, VALUE *result) { return is_ascii(string) && (*result = rb_str_intern((VALUE)string), true); }
PRIMITIVE(allocates, borrows = string, result = String, result = nil) static inline VALUE string_slice(String *string, long start, long length) { return rb_str_substr((VALUE)string, start, length); }
PRIMITIVE(allocates, partial, borrows = a, borrows = b, result = String) static inline bool string_try_join(String *a, String *b, VALUE *result) {
  return encoding_of(a) <= US_ASCII && rb_enc_compatible((VALUE)a, (VALUE)b) && (*result = rb_str_plus((VALUE)a, (VALUE)b), true);
}

PRIMITIVE(allocates, partial, result = String) static inline bool string_try_thaw(String *string, VALUE *result) {
  if (is_unfrozen((VALUE)string)) return *result = (VALUE)string, is_plainly_changed(string);
  return *result = rb_str_dup((VALUE)string), true;
}

PRIMITIVE(writes, partial, borrows = part, result = string) bool string_try_append(String *string, String *part, VALUE *result);
PRIMITIVE(writes, partial, result = string) static inline bool string_try_append_code(String *string, Word code, VALUE *result) {
  return word_lends_character(code, result) && string_try_append(string, RSTRING(*result), result);
}

PRIMITIVE(reads, partial, borrows = string, result = long) static inline bool string_try_to_i(String *string, VALUE *result) {
  if (string_bytesize(string) > 18 || !is_ascii(string)) return false;
  bool is_digit = string_bytesize(string) == 1 && rb_isdigit(*bytes_of(string));
  return *result = is_digit ? box_fixnum(*bytes_of(string) - '0') : rb_str_to_inum((VALUE)string, 10, false), true;
}

PRIMITIVE(reads, partial, borrows = string, borrows = part) static inline bool string_try_includes(String *string, String *part, bool *result) {
  return is_ascii(string) && is_ascii(part) && (*result = memmem(bytes_of(string), string_bytesize(string), bytes_of(part), string_bytesize(part)), true);
}

static inline bool string_has_at(String *string, String *part, bool is_at_end, bool *result) {
  if (!is_ascii(string) || !is_ascii(part)) return false;
  long count = string_bytesize(part), rest = string_bytesize(string) - count;
  return *result = rest >= 0 && memcmp(bytes_of(string) + (is_at_end ? rest : 0), bytes_of(part), count) == 0, true;
}

PRIMITIVE(reads, partial, borrows = string, borrows = part) static inline bool string_try_starts_with(String *string, String *part, bool *result) { return string_has_at(string, part, false, result); }
PRIMITIVE(reads, partial, borrows = string, borrows = part) static inline bool string_try_ends_with(String *string, String *part, bool *result) { return string_has_at(string, part, true, result); }

PRIMITIVE(writes, partial) static inline bool string_try_set_byte(String *string, Word index, Word byte, Word *result) {
  if (!is_plainly_changed(string) || (unsigned long)index >= (unsigned long)string_bytesize(string)) return false;
  rb_str_modify((VALUE)string);
  return bytes_of(string)[index] = byte, *result = byte, true;
}

/* Interpolation, in a UTF-8 file, of Strings that need no thought about encodings. */
bool strings_try_join(long count, const VALUE *parts, VALUE *result);

/* Hashes and Ranges */

/* CRuby's headers leave these flags out. The extension checks them when it is loaded. */
#define HAS_DEFAULT_PROC RUBY_FL_USER2
#define IS_ITERATED (RUBY_FL_USER13 * (VALUE)0x7f)

/* Finding one of these runs no Ruby. */
INLINE bool is_plain_key(VALUE key) { return !is_heap(key) || RBASIC(key)->klass == rb_cString || BUILTIN_TYPE(key) == T_SYMBOL; }

/* A Hash of up to eight pairs has them in a row, and its flags say how many places are or were in use. A larger one has an
 * `st_table`, whose entries are a hash code and a pair. Since 3.3 both are inside it. */
#define IS_LARGE_HASH RUBY_FL_USER3
#define PAIR_COUNT_SHIFT (RUBY_FL_USHIFT + 8)
extern bool has_known_pairs; /* whether that was seen to be so */

INLINE const VALUE *small_pairs(const Hash *hash) { return RUBY_API_VERSION_CODE >= 30300 ? (const VALUE *)(hash + 1) + 2 : *(const VALUE **)(hash + 1); }
INLINE const st_table *large_table(const Hash *hash) { return RUBY_API_VERSION_CODE >= 30300 ? (const st_table *)((const VALUE *)(hash + 1) + 1) : *(const st_table **)(hash + 1); }
INLINE long place_count(const Hash *hash) { return hash->flags & IS_LARGE_HASH ? large_table(hash)->entries_bound : hash->flags >> PAIR_COUNT_SHIFT & 15; }

/* NULL for one that has been deleted, or is past the end. */
INLINE const VALUE *pair_at(const Hash *hash, long place) {
  if (place >= place_count(hash)) return NULL;
  if (!(hash->flags & IS_LARGE_HASH)) return small_pairs(hash)[2 * place] == Qundef ? NULL : small_pairs(hash) + 2 * place;
  const VALUE *entry = (const VALUE *)large_table(hash)->entries + 3 * place;
  return entry[0] == ~(VALUE)0 ? NULL : entry + 1;
}

/* Only finds the very key, so a miss proves nothing. */
INLINE bool find_inner_pair(const Hash *hash, VALUE key, VALUE *result) {
  if (!has_known_pairs || hash->flags & IS_LARGE_HASH) return false;
  const VALUE *pair = small_pairs(hash);
  for (long left = place_count(hash); left > 0; left--, pair += 2) {
    if (pair[0] == key) return *result = pair[1], true;
  }
  return false;
}

PRIMITIVE(reads, range = -1..2**60) static inline long hash_next_place(Hash *hash, long place) {
  if (place < 0 && hash->flags & IS_LARGE_HASH) place += large_table(hash)->entries_start;
  while (++place < place_count(hash)) {
    if (pair_at(hash, place)) return place;
  }
  return -1;
}

PRIMITIVE(reads, result = hash.keys) static inline VALUE hash_key_at(Hash *hash, long place) { return pair_at(hash, place) ? pair_at(hash, place)[0] : Qnil; }
PRIMITIVE(reads, result = hash.values) static inline VALUE hash_value_at(Hash *hash, long place) { return pair_at(hash, place) ? pair_at(hash, place)[1] : Qnil; }

/* CRuby counts the loops over a Hash in its flags, and refuses new keys meanwhile. A frozen one needs no count, and one
 * that is full is kept elsewhere. */
PRIMITIVE(reads) static inline bool hash_can_iterate(Hash *hash) { return has_known_pairs && !(hash->flags & (VALUE)RUBY_FL_USER13 << 6); }
PRIMITIVE(writes) static inline bool hash_start_iterating(Hash *hash) { return is_unfrozen((VALUE)hash) && (hash->flags += RUBY_FL_USER13); }
PRIMITIVE(writes) static inline void hash_stop_iterating(Hash *hash, bool is_counted) {
  if (is_counted && (hash->flags & IS_ITERATED) != IS_ITERATED) hash->flags -= RUBY_FL_USER13;
}

INLINE VALUE hash_find(Hash *hash, VALUE key, VALUE fallback) {
  VALUE found;
  return find_inner_pair(hash, key, &found) ? found : rb_hash_lookup2((VALUE)hash, key, fallback);
}

PRIMITIVE(reads, range = 0..2**60) static inline long hash_size(Hash *hash) { return RHASH_SIZE((VALUE)hash); }
PRIMITIVE(reads) static inline bool hash_is_empty(Hash *hash) { return hash_size(hash) == 0; }
PRIMITIVE(allocates, plain, result.values = fallback) static inline Hash *hash_with_default(VALUE fallback) { return RBASIC(rb_hash_set_ifnone(rb_hash_new(), fallback)); }

PRIMITIVE(reads, partial, borrows = key, result = hash.values) static inline bool hash_try_fetch(Hash *hash, VALUE key, VALUE *result) {
  return is_plain_key(key) && (*result = hash_find(hash, key, Qundef)) != Qundef;
}

PRIMITIVE(reads, partial, borrows = key, result = hash.values, result = fallback) static inline bool hash_try_fetch_or(Hash *hash, VALUE key, VALUE fallback, VALUE *result) {
  return is_plain_key(key) && (*result = hash_find(hash, key, fallback), true);
}

PRIMITIVE(reads, partial, borrows = key, result = hash.values, result = missing) static inline bool hash_try_get(Hash *hash, VALUE key, VALUE *result) {
  if (hash->flags & HAS_DEFAULT_PROC) return hash_try_fetch(hash, key, result);
  return is_plain_key(key) && (find_inner_pair(hash, key, result) || (*result = rb_hash_aref((VALUE)hash, key), true));
}

PRIMITIVE(reads, partial, borrows = key) static inline bool hash_try_has_key(Hash *hash, VALUE key, bool *result) {
  return is_plain_key(key) && (*result = hash_find(hash, key, Qundef) != Qundef, true);
}

PRIMITIVE(writes, partial, result = value) static inline bool hash_try_store(Hash *hash, VALUE key, VALUE value, VALUE *result) {
  return !(hash->flags & (RUBY_FL_FREEZE | IS_ITERATED)) && is_plain_key(key) && (*result = rb_hash_aset((VALUE)hash, key, value), true);
}

PRIMITIVE(writes, partial, borrows = key, result = hash.values, result = nil) static inline bool hash_try_delete(Hash *hash, VALUE key, VALUE *result) {
  return is_unfrozen((VALUE)hash) && is_plain_key(key) && (*result = rb_hash_delete((VALUE)hash, key), true);
}

/* Its begin, its end, or whether it leaves that out. */
static inline VALUE range_part(VALUE range, long index) {
  VALUE ends[2];
  int is_exclusive;
  rb_range_values(range, &ends[0], &ends[1], &is_exclusive);
  return index < 2 ? ends[index] : box_bool(is_exclusive);
}

PRIMITIVE(reads, partial, borrows = value) bool range_try_cover(VALUE range, VALUE value, bool *result);
PRIMITIVE(reads, partial) static inline bool range_try_include(VALUE range, long number, bool *result) { return range_try_cover(range, box_fixnum(number), result); }

/* Any object */

PRIMITIVE(reads, borrows = value) static inline bool is_kind_of(VALUE value, VALUE module) { return RTEST(rb_obj_is_kind_of(value, module)); }

/* The front end uses this for `defined?(@name)`. */
PRIMITIVE(reads, result = undefined, result = bool) static inline VALUE ivar_get(VALUE object, VALUE name) { return RTEST(rb_ivar_defined(object, SYM2ID(name))) ? Qtrue : Qundef; }

#pragma GCC visibility pop
