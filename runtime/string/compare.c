/* Equality, order and hashing. */
#include "string/search.h"

/* Whether the same bytes would be the same text in both. */
static bool string_is_comparable(String *string, String *other) {
  if (string_encoding(string) == string_encoding(other) || string->length == 0 || other->length == 0) return true;
  if (string_is_ascii(string)) return encoding_extends_ascii(string_encoding(other));
  return string_is_ascii(other) && encoding_extends_ascii(string_encoding(string));
}

bool string_equal_at_length(String *string, String *other) {
  return memcmp(string->bytes, other->bytes, string->length) == 0 && string_is_comparable(string, other);
}

long string_compare(String *string, String *other) {
  long order = memcmp(string->bytes, other->bytes, string->length < other->length ? string->length : other->length);
  if (order == 0) order = string->length - other->length;
  if (order == 0 && !string_is_comparable(string, other)) order = string_encoding(string) - string_encoding(other);
  return (order > 0) - (order < 0);
}

static inline uint64_t read_word(const char *at, size_t size) {
  uint64_t word = 0;
  memcpy(&word, at, size);
  return word;
}

static inline uint64_t fold_product(uint64_t a, uint64_t b) {
  unsigned __int128 product = (unsigned __int128)(a ^ 0x9e3779b97f4a7c15) * (b ^ 0xd6e8feb86659fd93);
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

long string_hash_code(String *string) {
  const char *at = string->bytes, *end = string_end(string);
  long length = string->length;
  uint64_t state = 0, first = 0, last = 0;
  for (; end - at > 16; at += 16) state = fold_product(read_word(at, 8), read_word(at + 8, 8) ^ state);
  /* The last two reads may overlap each other, or what came before. */
  if (length >= 8) {
    first = read_word(length > 16 ? end - 16 : at, 8);
    last = read_word(end - 8, 8);
  } else if (length >= 4) {
    first = read_word(at, 4);
    last = read_word(end - 4, 4);
  } else if (length > 0) {
    first = (uint8_t)at[0] << 16 | (uint8_t)at[length / 2] << 8 | (uint8_t)end[-1];
  }
  return (long)fold_product(fold_product(first, last ^ state), length) >> 1;
}
