/* Strings as characters. An "index" counts characters and an "offset" bytes. */
#pragma once

#include "string/bytes.h"

long string_count_characters(String *string);
long string_walk_to_index(String *string, long index);

PRIMITIVE(reads, range = 0..2**48, borrows = string) static inline long string_length(String *string) {
  return LIKELY(string_is_single_byte(string)) ? string->length : string_count_characters(string);
}

/* The offset of a character, counting from the end if the index is negative; the length for the index just past the
 * last; otherwise -1. */
PRIMITIVE(reads) static inline long string_offset_of(String *string, Word index) {
  if (UNLIKELY(!string_is_single_byte(string))) return string_walk_to_index(string, index);
  if (index < 0) index += string->length;
  return index < 0 || index > string->length ? -1 : index;
}

/* How many characters start before this offset. */
PRIMITIVE(reads) long string_index_of(String *string, long offset);

/* The offset `count` characters further on, or the length. */
PRIMITIVE(reads) long string_advance(String *string, long offset, Word count);

/* The length of the character at an offset before the end. An invalid byte counts as a character. */
PRIMITIVE(reads) static inline long string_character_length(String *string, long offset) {
  if (LIKELY(string_known_validity(string) == VALIDITY_ASCII)) return 1;
  return character_step(string_encoding(string), string->bytes + offset, string_end(string));
}

/* The start of the character that holds the byte at this offset. */
PRIMITIVE(reads) static inline long string_character_start(String *string, long offset) {
  if (LIKELY(string_known_validity(string) == VALIDITY_ASCII)) return offset;
  return character_start(string_encoding(string), string->bytes, string->bytes + offset, string_end(string)) -
         string->bytes;
}

PRIMITIVE(reads) static inline bool string_is_boundary(String *string, long offset) {
  return string_character_start(string, offset) == offset;
}

bool string_seems_to_start_character(String *string, long offset);

/* The same by looking only backwards, as CRuby does for suffixes and byte offsets. It differs in broken text. */
PRIMITIVE(reads) static inline bool string_is_left_boundary(String *string, long offset) {
  return LIKELY(string_known_validity(string) == VALIDITY_ASCII) || string_seems_to_start_character(string, offset);
}

long string_decode(String *string, long offset);

/* The code point at an offset before the end, or -1 if the character is invalid. */
PRIMITIVE(reads) static inline long string_codepoint(String *string, long offset) {
  return LIKELY(string_known_validity(string) == VALIDITY_ASCII) ? string_byte(string, offset)
                                                                 : string_decode(string, offset);
}

/* The character at an offset before the end. */
PRIMITIVE(allocates) static inline String *string_character(String *string, long offset) {
  if (UNLIKELY(!string_is_single_byte(string))) {
    return string_byteslice(string, offset, string_character_length(string, offset));
  }
  return string_from_byte(string_byte(string, offset), string_encoding(string));
}

/* `string[index]` */
PRIMITIVE(allocates, result = String, result = missing) static inline VALUE string_at(String *string, Word index) {
  long offset = string_offset_of(string, index);
  return (unsigned long)offset < (unsigned long)string->length ? (VALUE)string_character(string, offset) : NIL;
}

/* `string[index, count]` */
PRIMITIVE(allocates, result = String, result = missing) VALUE string_substring(String *string, Word index, Word count);

/* `string.ord`, unless that would raise. */
PRIMITIVE(reads, partial) static inline bool string_try_ord(String *string, long *result) {
  return string->length > 0 && (*result = string_codepoint(string, 0)) >= 0;
}
