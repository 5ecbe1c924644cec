/* Numbers and Base64 to and from bytes, for `pack` and `unpack`. */
#include <endian.h>

#include "number/nan.h"
#include "collection/array.h"
#include "number/integer.h"
#include "string/bytes.h"
#include "string/utf8.h"

/* In these two the size is 1, 2, 4 or 8. */
static inline void write_word(char *at, uint64_t word, long size, bool is_big_endian) {
  word = is_big_endian ? htobe64(word << (64 - 8 * size)) : htole64(word);
  if (size == 1) memcpy(at, &word, 1);
  else if (size == 2) memcpy(at, &word, 2);
  else if (size == 4) memcpy(at, &word, 4);
  else memcpy(at, &word, 8);
}

static inline uint64_t read_word(const char *at, long size, bool is_big_endian) {
  if (size == 1) return (uint8_t)*at;
  uint64_t word = 0;
  if (size == 2) memcpy(&word, at, 2);
  else if (size == 4) memcpy(&word, at, 4);
  else memcpy(&word, at, 8);
  return is_big_endian ? be64toh(word) >> (64 - 8 * size) : le64toh(word);
}

PRIMITIVE(pure) bool is_big_endian_machine(void) { return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__; }

/* Appends up to `count` items from `start` on, stopping at one that is not an Integer. Returns how many. */
PRIMITIVE(writes)
long pack_integers(String *result, Array *items, long start, long count, long size, bool is_big_endian) {
  long available = 0;
  while (available < count && start + available < items->length && is_integer(array_get(items, start + available))) {
    available++;
  }
  char *at = string_modify(result, result->length + available * size) + result->length;
  for (long index = 0; index < available; index++, at += size) {
    VALUE item = array_get(items, start + index);
    write_word(at, is_fixnum(item) ? (uint64_t)unbox_fixnum(item) : integer_low_word(item), size, is_big_endian);
  }
  result->length += available * size;
  return available;
}

PRIMITIVE(writes) void pack_float(String *result, double number, long size, bool is_big_endian) {
  number = float_without_identity(number);
  union { double wide; uint64_t bits; } as_double = {number};
  union { float narrow; uint32_t bits; } as_float = {number};
  char bytes[8];
  write_word(bytes, size == 8 ? as_double.bits : as_float.bits, size, is_big_endian);
  string_append_bytes(result, bytes, size);
}

PRIMITIVE(reads) Integer unpack_integer(String *string, long offset, long size, bool is_signed, bool is_big_endian) {
  uint64_t word = read_word(string->bytes + offset, size, is_big_endian);
  int unused_bits = 64 - 8 * size;
  if (is_signed) return box_word((long)(word << unused_bits) >> unused_bits);
  return word <= FIXNUM_MAX ? box_fixnum(word) : integer_from_unsigned(word);
}

PRIMITIVE(writes, items.elements = Integer)
void unpack_integers(Array *items, String *string, long offset, long count, long size, bool is_signed,
                     bool is_big_endian) {
  array_reserve(items, items->length + count);
  for (; count > 0; count--, offset += size) {
    array_push(items, unpack_integer(string, offset, size, is_signed, is_big_endian));
  }
}

PRIMITIVE(writes, items.elements = double)
void unpack_floats(Array *items, String *string, long offset, long count, long size, bool is_big_endian) {
  for (; count > 0; count--, offset += size) {
    uint64_t word = read_word(string->bytes + offset, size, is_big_endian);
    union { uint64_t bits; double wide; } as_double = {word};
    union { uint32_t bits; float narrow; } as_float = {word};
    array_push(items, box_float(size == 8 ? as_double.wide : as_float.narrow));
  }
}

/* A record has a byte for each field: its size, plus these. The last two are "x" and "X". */
enum { FIELD_SIZE = 15, FIELD_SIGNED = 16, FIELD_FLOAT = 32, FIELD_BIG_ENDIAN = 64, FIELD_FORWARD = 0, FIELD_BACK = 128 };

/* nil unless there is a fixnum or a Float for each field, as it wants. */
PRIMITIVE(allocates, result = String, result = nil) VALUE pack_record(Array *items, String *record) {
  long room = 0;
  for (long index = 0; index < record->length; index++) room += (record->bytes[index] & FIELD_SIZE) ?: 1;
  if (!heap_can_allocate(room)) return NIL;
  String *result = string_allocate(room);
  for (long index = 0, taken = 0; index < record->length; index++) {
    long field = string_byte(record, index), size = field & FIELD_SIZE;
    VALUE item = size ? array_at(items, taken++) : NIL;
    if (field == FIELD_FORWARD) {
      result->bytes[result->length++] = 0;
    } else if (field == FIELD_BACK) {
      if (result->length == 0) return NIL;
      result->length--;
    } else if (field & FIELD_FLOAT) {
      if (!is_float(item)) return NIL;
      pack_float(result, unbox_float(item), size, field & FIELD_BIG_ENDIAN);
    } else {
      if (!is_fixnum(item)) return NIL;
      write_word(result->bytes + result->length, unbox_fixnum(item), size, field & FIELD_BIG_ENDIAN);
      result->length += size;
    }
  }
  return (VALUE)result;
}

/* nil unless the string holds all the fields. */
PRIMITIVE(allocates, result = Array, result = nil, result.elements = Integer, result.elements = double)
VALUE unpack_record(String *string, long offset, String *record) {
  if (offset < 0 || offset > string->length) return NIL;
  Array *items = array_new(record->length);
  for (long index = 0; index < record->length; index++) {
    long field = string_byte(record, index), size = field & FIELD_SIZE;
    long next = offset + (field == FIELD_BACK ? -1 : size ?: 1);
    if (next < 0 || next > string->length) return NIL;
    if (field & FIELD_FLOAT) unpack_floats(items, string, offset, 1, size, field & FIELD_BIG_ENDIAN);
    else if (size) array_push(items, unpack_integer(string, offset, size, field & FIELD_SIGNED, field & FIELD_BIG_ENDIAN));
    offset = next;
  }
  return (VALUE)items;
}

/* Like `pack_integers`, for numbers of up to 31 bits. */
PRIMITIVE(writes) long pack_utf8(String *result, Array *items, long start, long count) {
  long done = 0;
  for (; done < count && start + done < items->length; done++) {
    VALUE item = array_get(items, start + done);
    if (!is_fixnum(item) || (unsigned long)unbox_fixnum(item) > INT32_MAX) break;
    char *at = string_modify(result, result->length + MAX_CHARACTER_LENGTH) + result->length;
    result->length += utf8_encode(unbox_fixnum(item), at);
  }
  return done;
}

/* Reads up to `count` valid characters, and returns the offset after them. */
PRIMITIVE(writes, items.elements = long) long unpack_utf8(Array *items, String *string, long offset, long count) {
  for (int length; count > 0 && offset < string->length; count--, offset += length) {
    const char *at = string->bytes + offset;
    if ((length = (int8_t)*at >= 0 ? 1 : character_measure(ENCODING_UTF8, at, string_end(string))) < 0) break;
    array_push(items, box_fixnum(length == 1 ? (uint8_t)*at : character_decode(ENCODING_UTF8, at, length)));
  }
  return offset;
}

/* Binary or hexadecimal digits, for one or four bits. */
PRIMITIVE(allocates) String *unpack_digits(String *string, long offset, long count, long bits, bool is_high_first) {
  String *result = string_buffer(count, ENCODING_US_ASCII);
  const uint8_t *from = (const uint8_t *)string->bytes + offset;
  char *to = result->bytes;
  for (unsigned long position = 0; position < (unsigned long)(count * bits); position += bits) {
    int shift = is_high_first ? 8 - bits - position % 8 : position % 8;
    *to++ = "0123456789abcdef"[from[position / 8] >> shift & ((1 << bits) - 1)];
  }
  result->length = count;
  return result;
}

/* Appends six bits to a character. The alphabet has 64 of them and then the padding. */
PRIMITIVE(writes) void pack_sextets(String *result, String *source, long start, long count, String *alphabet) {
  char *at = string_modify(result, result->length + (count + 2) / 3 * 4) + result->length;
  const char *letters = alphabet->bytes;
  for (const uint8_t *from = (const uint8_t *)source->bytes + start; count > 0; count -= 3, from += 3) {
    uint32_t group = from[0] << 16 | (count > 1 ? from[1] << 8 : 0) | (count > 2 ? from[2] : 0);
    char text[] = {letters[group >> 18], letters[group >> 12 & 63], letters[count > 1 ? group >> 6 & 63 : 64],
                   letters[count > 2 ? group & 63 : 64]};
    at = mempcpy(at, text, sizeof text);
  }
  result->length = at - result->bytes;
}

static inline int base64_value(char byte) {
  if (byte >= 'A' && byte <= 'Z') return byte - 'A';
  if (byte >= 'a' && byte <= 'z') return byte - 'a' + 26;
  if (byte >= '0' && byte <= '9') return byte - '0' + 52;
  return byte == '+' ? 62 : byte == '/' ? 63 : -1;
}

/* Decodes from an offset up to the padding or the end, skipping what is not in the alphabet. */
PRIMITIVE(allocates) String *unpack_base64(String *string, long offset) {
  String *result = string_allocate((string->length - offset) * 3 / 4);
  uint32_t group = 0;
  for (int sextets = 0; offset < string->length && (string->bytes[offset] != '=' || sextets < 2); offset++) {
    int value = base64_value(string->bytes[offset]);
    if (value < 0) continue;
    group = group << 6 | value;
    if (sextets > 0) result->bytes[result->length++] = group >> (6 - 2 * sextets);
    sextets = (sextets + 1) % 4;
  }
  return result;
}

/* For "p" and "P": the address of the String's own bytes, with a NUL after them until it changes. */
PRIMITIVE(writes) long string_terminated_address(String *string) {
  char *bytes = string_modify(string, string->length + 1);
  bytes[string->length] = 0;
  return (long)bytes;
}
