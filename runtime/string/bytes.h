/* Making, slicing and changing strings, by bytes.
 *
 * Encodings are numbers. Offsets and counts must be in range, and only the `try_` functions check for a frozen string.
 * An append keeps a known validity up to date. Any other change forgets it, or calls `string_forget_positions`.
 */
#pragma once

#include "string/chilled.h"
#include "string/encoding.h"

#define STRING_INLINE_LIMIT ((long)(EXACT_SIZE_LIMIT - sizeof(String)))

/* Most strings are short, and for those two overlapping words cost less than a call of the C library. */
static ALWAYS_INLINE char *copy_bytes(char *to, const char *from, long length) {
  if (length > 16) {
    memcpy(to, from, length);
  } else if (length >= 8) {
    memcpy(to, from, 8);
    memcpy(to + length - 8, from + length - 8, 8);
  } else if (length >= 4) {
    memcpy(to, from, 4);
    memcpy(to + length - 4, from + length - 4, 4);
  } else if (length > 0) {
    to[0] = from[0];
    to[length / 2] = from[length / 2];
    to[length - 1] = from[length - 1];
  }
  return to + length;
}

static ALWAYS_INLINE bool same_bytes(const char *a, const char *b, long length) {
  if (length > 16) return !memcmp(a, b, length);
  if (length >= 8) return !memcmp(a, b, 8) && !memcmp(a + length - 8, b + length - 8, 8);
  if (length >= 4) return !memcmp(a, b, 4) && !memcmp(a + length - 4, b + length - 4, 4);
  return length == 0 || (a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1]);
}

static inline const char *string_end(const String *string) { return string->bytes + string->length; }
static inline Validity string_known_validity(const String *string) { return string->header.detail >> 8; }

static inline void string_describe(String *string, int encoding, Validity validity) {
  string->header.detail = validity << 8 | encoding;
}

static inline void string_set_validity(String *string, Validity validity) {
  string_describe(string, string_encoding(string), validity);
}

Validity bytes_validity(int encoding, const char *bytes, long length);
Validity string_scan_validity(String *string);
/* Drops what is remembered about the characters from this offset on. */
void string_forget_positions_from(String *string, long offset);
static inline void string_forget_positions(String *string) { string_forget_positions_from(string, 0); }

static inline Validity string_validity(String *string) {
  Validity known = string_known_validity(string);
  return LIKELY(known != VALIDITY_UNKNOWN) ? known : string_scan_validity(string);
}

PRIMITIVE(reads)
static inline bool string_is_ascii(String *string) { return string_validity(string) == VALIDITY_ASCII; }
PRIMITIVE(reads)
static inline bool string_is_valid(String *string) { return string_validity(string) != VALIDITY_BROKEN; }
/* For its effect alone, which native code would drop from the two above. */
PRIMITIVE(writes) static inline void string_learn_validity(String *string) { string_validity(string); }
PRIMITIVE(reads) static inline bool string_is_empty(String *string) { return string->length == 0; }

/* Whether each character is one byte. */
PRIMITIVE(reads) static inline bool string_is_single_byte(String *string) {
  if (LIKELY(string_known_validity(string) == VALIDITY_ASCII)) return true;
  return encoding_is_single_byte(string_encoding(string)) || string_is_ascii(string);
}

/* The encoding that the two would have if joined, or -1. */
PRIMITIVE(reads) long string_common_encoding(String *string, String *other);
VALUE raise_incompatible(Frame *frame, int encoding, int other) COLD;

String *string_with_buffer(long capacity);

/* An empty binary String of unknown validity, to be filled through `bytes` and `length`. */
static ALWAYS_INLINE String *string_allocate(long capacity) {
  if (capacity > STRING_INLINE_LIMIT) return string_with_buffer(capacity);
  capacity = capacity ? (capacity + 7) & ~7L : 8;
  String *string = allocate_object(TYPE_STRING, CLASS_String, sizeof *string + capacity);
  string->bytes = string->inline_bytes;
  string->length = 0;
  string->capacity = capacity;
  return string;
}

/* An empty String with room for this many bytes. */
PRIMITIVE(allocates, plain) static inline String *string_buffer(long capacity, long encoding) {
  String *string = string_allocate(capacity);
  bool is_ascii = encoding <= ENCODING_US_ASCII || encoding_extends_ascii(encoding);
  string_describe(string, encoding, is_ascii ? VALIDITY_ASCII : VALIDITY_UNKNOWN);
  return string;
}

/* A String of one byte. */
PRIMITIVE(allocates) static inline String *string_from_byte(long byte, long encoding) {
  String *string = string_buffer(1, encoding);
  string->inline_bytes[0] = byte;
  string->length = 1;
  if (UNLIKELY(byte & 0x80)) string_set_validity(string, VALIDITY_UNKNOWN);
  return string;
}

String *string_from_c(const char *text, int encoding);

/* The string's own bytes, followed by a NUL character of its encoding's width. Both last until the string changes, and
 * the pointer keeps them alive. Only a string that has no room of its own after its bytes is copied, and only once.
 * To write through the pointer, call `string_modify` first. */
char *string_to_c(String *string);

/* A mutable, plain String with the same bytes and encoding. Long ones share their bytes until either changes. */
PRIMITIVE(allocates) String *string_copy(String *string);
PRIMITIVE(allocates) String *string_byteslice(String *string, long start, long count);
PRIMITIVE(allocates) String *string_copy_as(String *string, long encoding);

PRIMITIVE(writes) void string_set_encoding(String *string, long encoding);

/* Makes the bytes the string's own, with room for at least this many, growing geometrically. */
PRIMITIVE(writes) void string_reserve(String *string, long capacity);

/* For C that is about to write into the bytes, up to this length. */
static inline char *string_modify(String *string, long capacity) {
  if (string->capacity <= 0 || capacity > string->capacity) string_reserve(string, capacity);
  string_set_validity(string, VALIDITY_UNKNOWN);
  return string->bytes;
}

/* Cuts it short, or pads it with NULs. */
PRIMITIVE(writes) void string_resize(String *string, long length);
/* Keeps only this part. */
PRIMITIVE(writes) void string_keep(String *string, long start, long count);
/* Takes the other's bytes and encoding. */
PRIMITIVE(writes) void string_replace(String *string, String *other);
/* Replaces `count` bytes by all of the other's, whatever its encoding. */
PRIMITIVE(writes) void string_splice(String *string, long start, long count, String *other);

PRIMITIVE(reads, range = 0..255) static inline long string_byte(String *string, long index) { return (uint8_t)string->bytes[index]; }

PRIMITIVE(writes) static inline void string_set_byte(String *string, long index, long byte) {
  if (UNLIKELY(string->capacity <= 0)) string_reserve(string, string->length);
  if (string_known_validity(string) != VALIDITY_ASCII || (byte & 0x80)) string_set_validity(string, VALIDITY_UNKNOWN);
  string->bytes[index] = byte;
}

/* For C that is about to write this many bytes after the end, and nowhere else. */
void string_make_room(String *string, long count);

/* These three append bytes, whatever the encodings. */
void string_append_bytes(String *string, const char *bytes, long length);
PRIMITIVE(writes) void string_append_slice(String *string, String *source, long start, long count);

PRIMITIVE(writes) static inline void string_append_byte(String *string, long byte) {
  if (UNLIKELY(string->length >= string->capacity)) string_make_room(string, 1);
  Validity known = string_known_validity(string);
  if (known != VALIDITY_UNKNOWN && (known != VALIDITY_ASCII || (byte & 0x80))) {
    bool stays_valid = string_encoding(string) == ENCODING_BINARY ||
                       (known == VALIDITY_VALID && !(byte & 0x80) && string_encoding(string) == ENCODING_UTF8);
    string_set_validity(string, stays_valid ? VALIDITY_VALID : VALIDITY_UNKNOWN);
  }
  string->bytes[string->length++] = byte;
}

/* False if the string's encoding has no such character. */
PRIMITIVE(writes) bool string_append_codepoint(String *string, long code);

/* Appends text as `<<` does, settling the encoding. False if the encodings are incompatible or there is no memory. */
PRIMITIVE(writes, borrows = other) bool string_append(String *string, String *other);
/* Raises whichever it was. */
PRIMITIVE(calls, result = never) VALUE raise_unjoinable(Frame *frame, String *string, String *other);

/* The fast paths of String's own methods. */

PRIMITIVE(writes, partial, result = string, borrows = other)
static inline bool string_try_append(String *string, String *other, String **result) {
  *result = string;
  if (UNLIKELY(!try_allow_change(&string->header))) return false;
  long length = string->length, added = other->length;
  Validity validity = string_known_validity(other);
  bool keeps_detail = validity == VALIDITY_ASCII
                          ? string_encoding(string) <= ENCODING_US_ASCII
                          : string->header.detail == other->header.detail && validity != VALIDITY_BROKEN;
  if (UNLIKELY(!keeps_detail || length + added > string->capacity)) return string_append(string, other);
  string->length = length + added;
  if (added == 1) string->bytes[length] = other->bytes[0];
  else memcpy(string->bytes + length, other->bytes, added);
  return true;
}

PRIMITIVE(writes, partial, result = string)
static inline bool string_try_append_code(String *string, Word code, String **result) {
  *result = string;
  if (UNLIKELY(!try_allow_change(&string->header))) return false;
  long encoding = string_encoding(string);
  if (UNLIKELY(encoding > ENCODING_US_ASCII || (unsigned long)code > (encoding == ENCODING_BINARY ? 0xff : 0x7f))) {
    return string_append_codepoint(string, code);
  }
  string_append_byte(string, code);
  return true;
}

PRIMITIVE(reads, result = long, result = missing) static inline VALUE string_byte_at(String *string, Word index) {
  if (LIKELY((unsigned long)index < (unsigned long)string->length)) return box_fixnum(string_byte(string, index));
  return index < 0 && index + string->length >= 0 ? box_fixnum(string_byte(string, index + string->length)) : NIL;
}

PRIMITIVE(writes, partial) static inline bool string_try_set_byte(String *string, Word index, Word byte, Word *result) {
  *result = byte;
  if (UNLIKELY((unsigned long)index >= (unsigned long)string->length || !try_allow_change(&string->header))) {
    return false;
  }
  string_set_byte(string, index, byte);
  return true;
}
