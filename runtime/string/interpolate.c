/* "#{a} and #{b}", with one allocation. */
#include "number/text.h"
#include "object/symbol.h"
#include "string/bytes.h"
#include "vm/context.h"

/* The count of bits gives that of digits, or one too few. 1233 / 4096 is about the logarithm of 2. */
static inline long decimal_length(long number) {
  static const unsigned long powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
  unsigned long magnitude = (number < 0 ? -number : number) | 1;
  long digits = (64 - __builtin_clzl(magnitude)) * 1233 >> 12;
  return (number < 0) + digits + (magnitude >= powers[digits]);
}

static inline long write_decimal(char *at, long number) {
  long length = decimal_length(number);
  *at = '-';
  write_digits_before(at + length, number < 0 ? -number : number, 10);
  return length;
}

static inline String *text_of(VALUE part) { return is_symbol(part) ? symbol_name(part) : (String *)part; }

/* For parts whose encodings differ in a way that matters. */
static COLD VALUE interpolate_mixed(Frame *frame, int encoding, const VALUE *parts, long count, long length) {
  String *result = string_buffer(length, encoding);
  for (long index = 0; index < count; index++) {
    char digits[24];
    VALUE part = parts[index];
    String *text = is_fixnum(part) ? string_new(digits, write_decimal(digits, unbox_fixnum(part)), ENCODING_US_ASCII)
                                   : text_of(part);
    if (!string_append(result, text)) return raise_unjoinable(frame, result, text);
    if (string_encoding(result) == ENCODING_US_ASCII && !is_fixnum(part)) {
      string_set_encoding(result, string_encoding(text));
    }
  }
  return (VALUE)result;
}

/* Of several parts, the first that is not US-ASCII gives its encoding to the whole. */
VALUE string_interpolate(Frame *frame, int source_encoding, const VALUE *parts, long count) {
  int first_encoding = count > 1 ? ENCODING_US_ASCII : source_encoding, encoding = first_encoding;
  long length = 0;
  Validity validity = VALIDITY_ASCII;
  bool is_mixed = false;
  for (long index = 0; index < count; index++) {
    if (is_fixnum(parts[index])) {
      length += decimal_length(unbox_fixnum(parts[index]));
      continue;
    }
    String *text = text_of(parts[index]);
    length += text->length;
    int own = string_encoding(text);
    if (encoding == ENCODING_US_ASCII) encoding = own;
    if (own != ENCODING_UTF8 || encoding != ENCODING_UTF8) is_mixed |= !string_is_ascii(text);
    /* A short part is often a lasting one, and what it learns spares every later result a scan. */
    Validity known = text->length <= STRING_INLINE_LIMIT ? string_validity(text) : string_known_validity(text);
    if (known == VALIDITY_UNKNOWN || known == VALIDITY_BROKEN) validity = VALIDITY_UNKNOWN;
    else if (validity == VALIDITY_ASCII) validity = known;
  }
  if (UNLIKELY(!heap_can_allocate(length))) return raise_no_memory(frame);
  if (UNLIKELY(is_mixed)) return interpolate_mixed(frame, first_encoding, parts, count, length);

  String *result = string_allocate(length);
  string_describe(result, encoding, validity);
  result->length = length;
  char *at = result->bytes;
  for (long index = 0; index < count; index++) {
    if (is_fixnum(parts[index])) {
      at += write_decimal(at, unbox_fixnum(parts[index]));
    } else {
      String *text = text_of(parts[index]);
      at = copy_bytes(at, text->bytes, text->length);
    }
  }
  return (VALUE)result;
}
