#include "string/bytes.h"

#include <stdlib.h>

#include "heap/extend.h"
#include "vm/context.h"

Validity bytes_validity(int encoding, const char *bytes, long length) {
  const char *end = bytes + length;
  if (encoding_extends_ascii(encoding) && (bytes = skip_ascii(bytes, end)) == end) return VALIDITY_ASCII;
  return skip_valid(encoding, bytes, end) == end ? VALIDITY_VALID : VALIDITY_BROKEN;
}

Validity string_scan_validity(String *string) {
  Validity validity = bytes_validity(string_encoding(string), string->bytes, string->length);
  string_set_validity(string, validity);
  string_forget_positions(string);
  return validity;
}

long string_common_encoding(String *string, String *other) {
  int first = string_encoding(string), second = string_encoding(other);
  if (first == second || other->length == 0) return first;
  if (string->length == 0) return encoding_extends_ascii(first) && string_is_ascii(other) ? first : second;
  if (!encoding_extends_ascii(first) || !encoding_extends_ascii(second)) return -1;
  return string_is_ascii(other) ? first : string_is_ascii(string) ? second : -1;
}

VALUE raise_incompatible(Frame *frame, int encoding, int other) {
  return raise_error(frame, "Encoding::CompatibilityError", "incompatible character encodings: %s and %s",
                     string_to_c(encoding_label(encoding)), string_to_c(encoding_label(other)));
}

VALUE raise_unjoinable(Frame *frame, String *string, String *other) {
  if (string_common_encoding(string, other) >= 0) return raise_no_memory(frame);
  return raise_incompatible(frame, string_encoding(string), string_encoding(other));
}

static String *string_over(char *bytes, long length, long capacity) {
  String *string = allocate_object(TYPE_STRING, CLASS_String, sizeof *string);
  string->bytes = bytes;
  string->length = length;
  string->capacity = capacity;
  return string;
}

String *string_with_buffer(long capacity) {
  capacity = heap_rounded_size(capacity);
  return string_over(allocate_bytes(capacity), 0, capacity);
}

String *string_new(const char *bytes, long length, int encoding) {
  String *string = string_allocate(length);
  copy_bytes(string->bytes, bytes, length);
  string->length = length;
  string_describe(string, encoding, VALIDITY_UNKNOWN);
  return string;
}

String *string_from_c(const char *text, int encoding) { return string_new(text, strlen(text), encoding); }

static bool splits_utf8(const char *at, const char *end) { return at < end && is_utf8_continuation(*at); }

static Validity slice_validity(String *string, long start, long count) {
  Validity known = string_known_validity(string);
  if (known == VALIDITY_ASCII || count == string->length) return known;
  bool is_valid_utf8 = known == VALIDITY_VALID && string_encoding(string) == ENCODING_UTF8;
  if (!is_valid_utf8 || count <= STRING_INLINE_LIMIT) return VALIDITY_UNKNOWN;
  /* Peeling a long string piece by piece must not scan all the rest each time. */
  const char *from = string->bytes + start, *to = from + count;
  if (splits_utf8(from, to) || splits_utf8(to, string_end(string))) return VALIDITY_BROKEN;
  return skip_ascii(from, to) == to ? VALIDITY_ASCII : VALIDITY_VALID;
}

/* Sharing makes the owner copy itself when it next changes, so a slice must be large enough to pay for that. */
static bool is_worth_sharing(String *string, long start, long count) {
  if (count <= STRING_INLINE_LIMIT) return false;
  return count >= string->length / 2 || (string->capacity <= 0 && start + count == string->length);
}

String *string_byteslice(String *string, long start, long count) {
  String *slice;
  if (is_worth_sharing(string, start, count)) {
    string->capacity = -labs(string->capacity);
    slice = string_over(string->bytes + start, count, 0);
  } else {
    slice = string_allocate(count);
    copy_bytes(slice->bytes, string->bytes + start, count);
    slice->length = count;
  }
  string_describe(slice, string_encoding(string), slice_validity(string, start, count));
  return slice;
}

String *string_copy(String *string) { return string_byteslice(string, 0, string->length); }

String *string_copy_as(String *string, long encoding) {
  String *copy = string_copy(string);
  string_set_encoding(copy, encoding);
  return copy;
}

String *string_frozen_copy(String *string) { return (String *)freeze((VALUE)string_copy(string)); }

void string_set_encoding(String *string, long encoding) {
  if (encoding == string_encoding(string)) return;
  bool stays_ascii = string_known_validity(string) == VALIDITY_ASCII && encoding_extends_ascii(encoding);
  string_describe(string, encoding, stays_ascii ? VALIDITY_ASCII : VALIDITY_UNKNOWN);
}

static void move_to_buffer(String *string, long capacity) {
  string->bytes = memcpy(allocate_bytes(capacity), string->bytes, string->length);
  string->capacity = capacity;
  write_barrier_all(string);
}

char *string_to_c(String *string) {
  long length = string->length, width = encoding_unit(string_encoding(string));
  if (length + width > labs(string->capacity)) move_to_buffer(string, heap_rounded_size(length + width));
  for (long index = 0; index < width; index++) string->bytes[length + index] = '\0';
  return string->bytes;
}

static bool grow(String *string, long capacity, bool may_fail) {
  long length = string->length, needed = capacity, extended;
  if (may_fail && heap_is_exhausted && length >= (long)SURELY_ALLOCATED) return false;
  if (capacity <= length) capacity = length;
  else if (capacity < 2 * length) capacity = 2 * length;
  capacity = heap_rounded_size(capacity < 32 ? 32 : capacity);
  if (string->capacity > 0 && (extended = heap_extend(string->bytes, needed, capacity))) {
    string->capacity = extended;
    return true;
  }
  if (may_fail && !heap_can_allocate(capacity)) return false;
  move_to_buffer(string, capacity);
  return true;
}

void string_reserve(String *string, long capacity) {
  if (string->capacity <= 0 || capacity > string->capacity) grow(string, capacity, false);
}

void string_make_room(String *string, long count) {
  if (string->length + count > labs(string->capacity)) string_reserve(string, string->length + count);
}

void string_keep(String *string, long start, long count) {
  if (string->capacity < 0) string->capacity = 0;
  string_set_validity(string, slice_validity(string, start, count));
  if (string->capacity != 0) string_forget_positions_from(string, start == 0 ? count : 0);
  if (string->capacity != 0 && count <= STRING_INLINE_LIMIT) {
    memmove(string->bytes, string->bytes + start, count);
  } else {
    string->bytes += count ? start : 0;
    if (string->capacity != 0) string->capacity -= start;
  }
  string->length = count;
}

void string_resize(String *string, long length) {
  if (length <= string->length) return string_keep(string, 0, length);
  memset(string_modify(string, length) + string->length, 0, length - string->length);
  string->length = length;
}

void string_replace(String *string, String *other) {
  if (string == other) return;
  if (other->length > STRING_INLINE_LIMIT) {
    string->capacity = other->capacity = 0;
    string->bytes = other->bytes;
    write_barrier_all(string);
  } else {
    string->length = 0;
    memcpy(string_modify(string, other->length), other->bytes, other->length);
  }
  string->length = other->length;
  string->header.detail = other->header.detail;
  string_forget_positions(string);
}

static Validity spliced_validity(String *string, long start, long count, String *other) {
  Validity known = string_known_validity(string);
  if (known == VALIDITY_ASCII && string_is_ascii(other)) return known;
  if (known != VALIDITY_VALID || string_encoding(string) != ENCODING_UTF8) return VALIDITY_UNKNOWN;
  const char *from = string->bytes + start, *to = from + count, *end = string_end(string);
  if (splits_utf8(from, end) || splits_utf8(to, end)) return VALIDITY_UNKNOWN;
  Validity added = bytes_validity(ENCODING_UTF8, other->bytes, other->length);
  if (added == VALIDITY_BROKEN) return VALIDITY_UNKNOWN;
  bool leaves_non_ascii = added == VALIDITY_VALID || skip_ascii(from, to) == to || skip_ascii(to, end) < end;
  return leaves_non_ascii ? VALIDITY_VALID : VALIDITY_UNKNOWN;
}

void string_splice(String *string, long start, long count, String *other) {
  if (start == 0 && other->length == 0) return string_keep(string, count, string->length - count);
  if (other == string) other = string_new(other->bytes, other->length, string_encoding(other));
  Validity validity = spliced_validity(string, start, count, other);
  bool keeps_positions = validity == VALIDITY_VALID && count == other->length && count > 0 &&
                         character_measure(ENCODING_UTF8, other->bytes, string_end(other)) == count &&
                         character_measure(ENCODING_UTF8, string->bytes + start, string_end(string)) == count;
  long length = string->length - count + other->length;
  char *at = string_modify(string, length) + start;
  if (count != other->length) memmove(at + other->length, at + count, string->length - start - count);
  memcpy(at, other->bytes, other->length);
  string->length = length;
  string_set_validity(string, validity);
  if (!keeps_positions) string_forget_positions_from(string, start);
}

/* `added` is the validity of the bytes in the string's encoding, if that is known. */
static inline void append_known(String *string, const char *bytes, long length, Validity added) {
  if (length == 0) return;
  Validity known = string_known_validity(string);
  if (known == VALIDITY_BROKEN) {
    string_set_validity(string, VALIDITY_UNKNOWN);
  } else if (known != VALIDITY_UNKNOWN) {
    if (added == VALIDITY_UNKNOWN) added = bytes_validity(string_encoding(string), bytes, length);
    if (added > known) string_set_validity(string, added);
  }
  string_make_room(string, length);
  copy_bytes(string->bytes + string->length, bytes, length);
  string->length += length;
}

__attribute__((noinline)) void string_append_bytes(String *string, const char *bytes, long length) {
  append_known(string, bytes, length, VALIDITY_UNKNOWN);
}

void string_append_slice(String *string, String *source, long start, long count) {
  bool is_ascii = string_known_validity(source) == VALIDITY_ASCII && encoding_extends_ascii(string_encoding(string));
  append_known(string, source->bytes + start, count, is_ascii ? VALIDITY_ASCII : VALIDITY_UNKNOWN);
}

bool string_append_codepoint(String *string, long code) {
  char bytes[MAX_CHARACTER_LENGTH];
  int length = character_encode(string_encoding(string), code, bytes);
  if (length > 0) string_append_bytes(string, bytes, length);
  return length > 0;
}

bool string_append(String *string, String *other) {
  long length = string->length + other->length;
  if (other->length && length > labs(string->capacity) && !grow(string, length, true)) return false;
  if (string_encoding(string) != string_encoding(other)) {
    long encoding = string_common_encoding(string, other);
    if (encoding < 0) return false;
    string_set_encoding(string, encoding);
  }
  /* The other keeps what is found out, since it may well be appended again. */
  bool is_tracked = string_known_validity(string) != VALIDITY_UNKNOWN;
  append_known(string, other->bytes, other->length, is_tracked ? string_validity(other) : VALIDITY_UNKNOWN);
  return true;
}
