/* The byte loops of String's everyday methods. */
#include "collection/array.h"
#include "string/search.h"
#include "vm/context.h"

/* Whether it is an instance of String itself, with no singleton class and no instance variables. */
PRIMITIVE(reads) bool string_is_bare(String *string) {
  return string->header.class_id == CLASS_String && !(string->header.flags & FLAG_EXTRAS);
}

PRIMITIVE(allocates) String *string_repeat(String *string, long times) {
  long length = string->length * times;
  String *result = string_allocate(length);
  if (string->length == 1) {
    memset(result->bytes, string->bytes[0], length);
  } else if (length > 0) {
    memcpy(result->bytes, string->bytes, string->length);
    for (long done = string->length; done < length; done *= 2) {
      memcpy(result->bytes + done, result->bytes, done < length - done ? done : length - done);
    }
  }
  result->length = length;
  bool stays_valid = length > 0 && string_known_validity(string) == VALIDITY_VALID;
  Validity validity = stays_valid ? VALIDITY_VALID : string_is_ascii(string) ? VALIDITY_ASCII : VALIDITY_UNKNOWN;
  string_describe(result, string_encoding(string), validity);
  return result;
}

PRIMITIVE(allocates) String *string_reverse(String *string) {
  long length = string->length;
  String *result = string_allocate(length);
  const char *restrict from = string->bytes;
  char *restrict to = result->bytes;
  if (string_is_single_byte(string)) {
    for (long offset = 0; offset < length; offset++) to[length - 1 - offset] = from[offset];
  } else {
    for (long offset = 0, step; offset < length; offset += step) {
      step = string_character_length(string, offset);
      memcpy(to + length - offset - step, from + offset, step);
    }
  }
  result->length = length;
  string_describe(result, string_encoding(string),
                  string_is_valid(string) ? string_validity(string) : VALIDITY_UNKNOWN);
  return result;
}

/* The code of the ASCII character in the unit at this offset, or something beyond ASCII. */
static inline long ascii_at(String *string, long offset, long unit) {
  if (LIKELY(unit == 1)) return string_byte(string, offset);
  long code = offset % unit == 0 ? string_decode(string, offset) : -1;
  return code < 0 ? 0x80 : code;
}

static inline bool is_space(long code) { return code == ' ' || (code >= '\t' && code <= '\r'); }
static inline bool is_blank(long code) { return code == 0 || is_space(code); }

/* The offset after the leading whitespace and NULs. */
PRIMITIVE(reads) long string_skip_blanks(String *string) {
  long unit = encoding_unit(string_encoding(string)), offset = 0;
  while (offset < string->length && is_blank(ascii_at(string, offset, unit))) offset += unit;
  return offset;
}

/* The offset of the trailing whitespace and NULs, but at least `start`. */
PRIMITIVE(reads) long string_skip_blanks_back(String *string, long start) {
  long unit = encoding_unit(string_encoding(string)), stop = string->length;
  while (stop - unit >= start && is_blank(ascii_at(string, stop - unit, unit))) stop -= unit;
  return stop;
}

/* The offset of the control character before `stop`, if it is this one; otherwise `stop`. */
PRIMITIVE(reads) long string_skip_control_back(String *string, long stop, long code) {
  long unit = encoding_unit(string_encoding(string));
  return stop >= unit && ascii_at(string, stop - unit, unit) == code ? stop - unit : stop;
}

static inline void push_slice(Array *pieces, String *string, long start, long stop) {
  array_push(pieces, (VALUE)string_byteslice(string, start, stop - start));
}

/* These three make at most `limit` pieces if that is positive, and keep empty ones at the end. */

PRIMITIVE(allocates, result.elements = String) Array *string_split(String *string, String *separator, long limit) {
  Array *pieces = array_new(5);
  long start = 0;
  string_validity(string);
  for (long found; --limit != 0 && (found = string_find(string, separator, start)) >= 0;
       start = found + separator->length) {
    push_slice(pieces, string, start, found);
  }
  push_slice(pieces, string, start, string->length);
  return pieces;
}

PRIMITIVE(allocates, result.elements = String) Array *string_split_words(String *string, long limit) {
  Array *pieces = array_new(5);
  long unit = encoding_unit(string_encoding(string)), length = string->length;
  string_validity(string);
  for (long start = 0, stop;; start = stop) {
    while (start < length && is_space(ascii_at(string, start, unit))) start += unit;
    stop = --limit == 0 ? length : start;
    while (stop < length && !is_space(ascii_at(string, stop, unit))) stop += unit;
    push_slice(pieces, string, start, stop);
    if (stop == length) return pieces;
  }
}

PRIMITIVE(allocates, result.elements = String) Array *string_split_characters(String *string, long limit) {
  Array *pieces = array_new(limit > 0 ? 5 : string_length(string));
  long offset = 0;
  for (; offset < string->length && --limit != 0; offset += string_character_length(string, offset)) {
    array_push(pieces, (VALUE)string_character(string, offset));
  }
  if (offset < string->length) push_slice(pieces, string, offset, string->length);
  return pieces;
}

PRIMITIVE(allocates, result.elements = long) Array *string_bytes(String *string) {
  Array *bytes = array_new(string->length);
  VALUE *places = array_extend(bytes, string->length);
  for (long offset = 0; offset < string->length; offset++) places[offset] = box_fixnum(string_byte(string, offset));
  return bytes;
}

PRIMITIVE(reads) long string_count_byte(String *string, long byte) {
  long count = 0, offset = 0;
  for (uint64_t word, ones = 0x0101010101010101; string->length - offset >= 8; offset += 8) {
    memcpy(&word, string->bytes + offset, sizeof word);
    word ^= byte * ones;
    uint64_t zeros = ~(((word & 0x7f * ones) + 0x7f * ones) | word) >> 7 & ones;
    count += zeros * ones >> 56;
  }
  for (; offset < string->length; offset++) count += string_byte(string, offset) == byte;
  return count;
}

PRIMITIVE(reads) long string_sum(String *string) {
  long sum = 0;
  for (long offset = 0; offset < string->length; offset++) sum += string_byte(string, offset);
  return sum;
}

/* Appends this many characters of the padding, repeated. It is not empty. */
PRIMITIVE(writes) void string_append_padding(String *string, String *padding, long count) {
  if (count <= 0) return;
  if (padding->length == 1) {
    bool stays_ascii = string_known_validity(string) == VALIDITY_ASCII && string_is_ascii(padding);
    memset(string_modify(string, string->length + count) + string->length, padding->bytes[0], count);
    string->length += count;
    if (stays_ascii) string_set_validity(string, VALIDITY_ASCII);
    return;
  }
  for (long length = string_length(padding); count > 0; count -= length) {
    string_append_slice(string, padding, 0, string_advance(padding, 0, count));
  }
}

static bool append_part(String *result, String *source, long start, long stop) {
  if (string_encoding(result) != string_encoding(source)) {
    return string_append(result, string_byteslice(source, start, stop - start));
  }
  string_append_slice(result, source, start, stop - start);
  return true;
}

/* One step of `gsub`: appends a part of the source, and then the text that replaces what follows it. */
PRIMITIVE(calls, result = nil)
VALUE string_append_replacing(Frame *frame, String *result, String *source, long start, long stop, String *text) {
  String *misfit = !append_part(result, source, start, stop) ? source : !string_append(result, text) ? text : NULL;
  return misfit ? raise_unjoinable(frame, result, misfit) : NIL;
}

/* The same for each occurrence of a pattern that is not empty. Returns where the last one ends. */
PRIMITIVE(calls, result = long)
VALUE string_append_replacing_all(Frame *frame, String *result, String *source, String *pattern, String *text) {
  long copied = 0;
  for (long found; (found = string_find(source, pattern, copied)) >= 0; copied = found + pattern->length) {
    if (string_append_replacing(frame, result, source, copied, found, text) == UNWIND) return UNWIND;
  }
  return box_fixnum(copied);
}

/* Where to search next after a match. An empty one is stepped over, which may lead past the end. */
PRIMITIVE(reads) long string_resume_after(String *string, long start, long stop) {
  return stop > start ? stop : stop + (stop < string->length ? string_character_length(string, stop) : 1);
}
