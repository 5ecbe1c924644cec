/* Strings: bytes, an encoding, and what is known of their validity. The bytes have a NUL after them only
 * once `string_to_c` has asked for one.
 *
 * `bytes` points inside the object, into a buffer, or at a literal in the binary. With no capacity they are shared,
 * and must be copied before they are changed. A negative capacity says the same, but that the room after the bytes is
 * still this string's own, to append to.
 */
#pragma once

#include "heap/heap.h"

struct String {
  Header header; /* the detail's low byte is the encoding, and its high byte a Validity */
  char *bytes;
  long length;
  long capacity;
  char inline_bytes[];
};

enum { ENCODING_BINARY, ENCODING_UTF8, ENCODING_US_ASCII };

typedef enum Validity { VALIDITY_UNKNOWN, VALIDITY_ASCII, VALIDITY_VALID, VALIDITY_BROKEN } Validity;

PRIMITIVE(reads) static inline long string_encoding(String *string) { return string->header.detail & 0xff; }
PRIMITIVE(reads, speculatable, range = 0..2**48, borrows = string) static inline long string_bytesize(String *string) { return string->length; }

/* The rest of the runtime relies on the functions below. */

/* A copy of the bytes. */
String *string_new(const char *bytes, long length, int encoding);

/* A new, mutable String that shares the bytes of a frozen one. */
static inline String *string_from_literal(const String *literal, bool is_chilled) {
  String *string = allocate_object(TYPE_STRING, CLASS_String, sizeof *string);
  string->header.flags = is_chilled ? FLAG_CHILLED : 0;
  string->header.detail = literal->header.detail;
  string->bytes = literal->bytes;
  string->length = literal->length;
  string->capacity = 0;
  return string;
}

/* The one frozen String with this content, from a weak table. */
String *string_intern(const char *bytes, long length, int encoding);
bool string_is_interned(String *string);
/* Call this after the hash secret has changed. */
void interned_strings_rehash(void);

/* Each part is a String, a fixnum or a Symbol. */
VALUE string_interpolate(Frame *frame, int encoding, const VALUE *parts, long count);

/* A frozen String with the same content, for a Hash to keep as its key. */
String *string_frozen_copy(String *string);

/* -1 for an unknown name. */
int encoding_named(const char *name, long length);
bool encoding_is_ascii_compatible(int encoding);

bool string_equal_at_length(String *string, String *other);

PRIMITIVE(reads, borrows = string, borrows = other) static inline bool string_equal(String *string, String *other) {
  if (string->length != other->length) return false;
  if (string->length == 0) return true;
  if (string->bytes[0] != other->bytes[0]) return false;
  if (string->length == 1 && string_encoding(string) == string_encoding(other)) return true;
  return string_equal_at_length(string, other);
}

/* Equal for equal strings. */
PRIMITIVE(reads) long string_hash_code(String *string);
