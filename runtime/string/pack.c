/* Numbers and Base64 to and from bytes, for `pack` and `unpack`. */
#include "number/nan.h"
#include "collection/array.h"
#include "number/integer.h"
#include "string/bytes.h"
#include "string/utf8.h"

static inline void write_word(char *at, uint64_t word, long size, bool is_big_endian) {
  for (long index = 0; index < size; index++) at[is_big_endian ? size - 1 - index : index] = word >> 8 * index;
}

static inline uint64_t read_word(const char *at, long size, bool is_big_endian) {
  uint64_t word = 0;
  for (long index = 0; index < size; index++) word = word << 8 | (uint8_t)at[is_big_endian ? index : size - 1 - index];
  return word;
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

/* A record has a byte for each field: its size, plus these. */
enum { FIELD_SIZE = 15, FIELD_SIGNED = 16, FIELD_FLOAT = 32, FIELD_BIG_ENDIAN = 64 };

/* nil unless there is a number of the right kind for each field. */
PRIMITIVE(allocates, result = String, result = nil) VALUE pack_record(Array *items, String *record) {
  if (items->length < record->length) return NIL;
  String *result = string_allocate(record->length * 8);
  for (long index = 0; index < record->length; index++) {
    long field = record->bytes[index], size = field & FIELD_SIZE;
    if (!(field & FIELD_FLOAT)) {
      if (pack_integers(result, items, index, 1, size, field & FIELD_BIG_ENDIAN) == 0) return NIL;
    } else {
      if (!is_float(array_get(items, index))) return NIL;
      pack_float(result, unbox_float(array_get(items, index)), size, field & FIELD_BIG_ENDIAN);
    }
  }
  return (VALUE)result;
}

/* nil unless the string holds all the fields. */
PRIMITIVE(allocates, result = Array, result = nil, result.elements = Integer, result.elements = double)
VALUE unpack_record(String *string, long offset, String *record) {
  Array *items = array_new(record->length);
  for (long index = 0; index < record->length; index++) {
    long field = record->bytes[index], size = field & FIELD_SIZE;
    if (offset < 0 || size > string->length - offset) return NIL;
    if (field & FIELD_FLOAT) unpack_floats(items, string, offset, 1, size, field & FIELD_BIG_ENDIAN);
    else array_push(items, unpack_integer(string, offset, size, field & FIELD_SIGNED, field & FIELD_BIG_ENDIAN));
    offset += size;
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
  for (long position = 0; result->length < count; position += bits) {
    int shift = is_high_first ? 8 - bits - position % 8 : position % 8;
    int digit = string_byte(string, offset + position / 8) >> shift & ((1 << bits) - 1);
    result->bytes[result->length++] = "0123456789abcdef"[digit];
  }
  return result;
}

/* Appends six bits to a character. The alphabet has 64 of them and then the padding. */
PRIMITIVE(writes) void pack_sextets(String *result, String *source, long start, long count, String *alphabet) {
  char *at = string_modify(result, result->length + (count + 2) / 3 * 4) + result->length;
  for (const char *from = source->bytes + start; count > 0; count -= 3, from += 3) {
    long size = count < 3 ? count : 3;
    uint32_t group = read_word(from, size, true) << 8 * (3 - size);
    for (long index = 0; index < 4; index++) {
      *at++ = alphabet->bytes[index > size ? 64 : group >> (18 - 6 * index) & 63];
    }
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

/* Where the bytes are, for as long as the string lives unchanged. */
/* For "p" and "P": the address of the String's own bytes, with a NUL after them until it changes. */
PRIMITIVE(writes) long string_terminated_address(String *string) {
  char *bytes = string_modify(string, string->length + 1);
  bytes[string->length] = 0;
  return (long)bytes;
}
