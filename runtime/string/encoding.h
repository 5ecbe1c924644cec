/* Encodings, by number, and how each divides bytes into characters. The numbers are the order of `Encoding.list`. */
#pragma once

#include "string/string.h"

enum {
  ENCODING_UTF16BE = ENCODING_US_ASCII + 1,
  ENCODING_UTF16LE,
  ENCODING_UTF32BE,
  ENCODING_UTF32LE,
  ENCODING_UTF16,
  ENCODING_UTF32,
  ENCODING_COUNT = 103,
  ENCODING_LIMIT = 127,
};

#define MAX_CHARACTER_LENGTH 6

/* The schemes up to SCHEME_ASCII have one byte to a character. */
typedef enum Scheme {
  SCHEME_BYTES,
  SCHEME_DUMMY,
  SCHEME_ASCII,
  SCHEME_UTF8,
  SCHEME_CESU8,
  SCHEME_UTF16BE,
  SCHEME_UTF16LE,
  SCHEME_UTF32BE,
  SCHEME_UTF32LE,
  SCHEME_MULTIBYTE,
} Scheme;

/* An automaton that recognizes characters. A state is a list of ranges that covers all bytes, each beginning where the
 * one before it ends. */
typedef struct ByteRange {
  uint8_t last;
  int16_t next; /* the distance from here to the next state, which is negative; or one of these: */
} ByteRange;

enum { BYTE_ACCEPT, BYTE_REJECT };

/* tables/encodings.c.rb generates these. */
typedef struct EncodingEntry {
  uint8_t scheme;
  uint8_t widest_code;                /* in bytes, where that is not a matter of Unicode */
  uint16_t first_case, case_count;    /* its part of `case_rows` */
  const char *names;                  /* the name and then its aliases, with spaces between */
  const ByteRange *grammar;           /* for SCHEME_MULTIBYTE */
  uint8_t printable[16], letters[16]; /* a bit for each one-byte character from 128 up */
} EncodingEntry;

/* C extensions may add dummy encodings, and more names. */
extern EncodingEntry encoding_table[ENCODING_LIMIT];
extern int encoding_total;

static inline Scheme encoding_scheme(int encoding) { return encoding_table[encoding].scheme; }

PRIMITIVE(pure)
static inline bool encoding_is_single_byte(long encoding) { return encoding_scheme(encoding) <= SCHEME_ASCII; }
PRIMITIVE(pure)
static inline bool encoding_is_dummy(long encoding) { return encoding_scheme(encoding) == SCHEME_DUMMY; }

PRIMITIVE(pure) static inline bool encoding_is_unicode(long encoding) {
  return encoding_scheme(encoding) >= SCHEME_UTF8 && encoding_scheme(encoding) <= SCHEME_UTF32LE;
}

/* The length of the shortest character. */
PRIMITIVE(pure) static inline long encoding_unit(long encoding) {
  Scheme scheme = encoding_scheme(encoding);
  return scheme < SCHEME_UTF16BE || scheme > SCHEME_UTF32LE ? 1 : scheme <= SCHEME_UTF16LE ? 2 : 4;
}

/* Whether it is ASCII-compatible. */
PRIMITIVE(pure) static inline bool encoding_extends_ascii(long encoding) {
  return !encoding_is_dummy(encoding) && encoding_unit(encoding) == 1;
}

PRIMITIVE(pure) static inline long encoding_count(void) { return ENCODING_COUNT; }
PRIMITIVE(allocates) String *encoding_name(long encoding);
/* The name as messages give it: "BINARY (ASCII-8BIT)" for that one. */
PRIMITIVE(allocates) String *encoding_label(long encoding);
/* All its names, with spaces between. */
PRIMITIVE(allocates) String *encoding_names(long encoding);
/* -1 for an unknown name. */
PRIMITIVE(reads) long encoding_find(String *name);

/* These are negative so that they differ from lengths. A character is truncated if more bytes could complete it. */
enum { CHARACTER_INVALID = -1, CHARACTER_TRUNCATED = -2 };

/* The length of the character at `at`, which is before `end`; or one of the above. */
int character_measure(int encoding, const char *at, const char *end);

/* The same, by an automaton. */
int grammar_measure(const ByteRange *state, const char *at, const char *end);

/* How far to move on from `at`. Each unit of an invalid character counts as a character. */
static inline int character_step(int encoding, const char *at, const char *end) {
  if (encoding == ENCODING_UTF8 && (int8_t)*at >= 0) return 1;
  int length = character_measure(encoding, at, end);
  if (length > 0) return length;
  return encoding_unit(encoding) < end - at ? encoding_unit(encoding) : end - at;
}

/* The start of the character that holds the byte at `at`. */
const char *character_start(int encoding, const char *start, const char *at, const char *end);

/* The code point of a valid character. */
uint32_t character_decode(int encoding, const char *at, int length);

/* Writes at most MAX_CHARACTER_LENGTH bytes and returns their count: CHARACTER_INVALID if no character has this code
 * point, and CHARACTER_TRUNCATED if it is too wide for the encoding. */
int character_encode(int encoding, long code, char *bytes);

static inline bool is_utf8_continuation(char byte) { return (byte & 0xc0) == 0x80; }

/* The first byte that is not ASCII, or `end`. */
const char *skip_ascii(const char *at, const char *end);

/* The first byte that starts no valid character, or `end`. */
const char *skip_valid(int encoding, const char *at, const char *end);
