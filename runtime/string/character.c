/* Measuring, decoding and encoding one character, in each scheme. */
#include "string/encoding.h"
#include "string/utf8.h"

typedef const uint8_t *Bytes;

static inline bool between(uint32_t value, uint32_t low, uint32_t high) { return value - low <= high - low; }
static inline bool is_surrogate(uint32_t code) { return between(code, 0xd800, 0xdfff); }

/* For a character of `length` bytes whose bytes from `from` on all lie in one range. */
static inline int measure_tail(Bytes at, long available, int from, int length, uint8_t low, uint8_t high) {
  for (int index = from; index < length; index++) {
    if (index >= available) return CHARACTER_TRUNCATED;
    if (!between(at[index], low, high)) return CHARACTER_INVALID;
  }
  return length;
}

static inline int measure_utf8(Bytes at, long available) {
  uint8_t lead = at[0];
  if (lead < 0x80) return 1;
  if (!between(lead, 0xc2, 0xf4)) return CHARACTER_INVALID;
  if (available < 2) return CHARACTER_TRUNCATED;
  uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  if (!between(at[1], low, high)) return CHARACTER_INVALID;
  return measure_tail(at, available, 2, lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4, 0x80, 0xbf);
}

static int measure_cesu8(Bytes at, long available) {
  static const uint8_t pair[6][2] = {{0xed, 0xed}, {0xa0, 0xaf}, {0x80, 0xbf},
                                     {0xed, 0xed}, {0xb0, 0xbf}, {0x80, 0xbf}};
  if (at[0] >= 0xf0) return CHARACTER_INVALID;
  if (at[0] != 0xed || available < 2 || at[1] < 0xa0) return measure_utf8(at, available);
  for (int index = 1; index < 6; index++) {
    if (index >= available) return CHARACTER_TRUNCATED;
    if (!between(at[index], pair[index][0], pair[index][1])) return CHARACTER_INVALID;
  }
  return 6;
}

/* `high` is the index of a unit's high byte. */
static int measure_utf16(Bytes at, long available, int high) {
  if (available > high && between(at[high], 0xdc, 0xdf)) return CHARACTER_INVALID;
  if (available < 2) return CHARACTER_TRUNCATED;
  if (!between(at[high], 0xd8, 0xdb)) return 2;
  if (available > 2 + high && !between(at[2 + high], 0xdc, 0xdf)) return CHARACTER_INVALID;
  return available < 4 ? CHARACTER_TRUNCATED : 4;
}

static uint32_t read_unit(Bytes at, int length, bool big_endian) {
  uint32_t unit = 0;
  for (int index = 0; index < length; index++) unit = unit << 8 | at[big_endian ? index : length - 1 - index];
  return unit;
}

static int write_unit(char *bytes, uint32_t unit, int length, bool big_endian) {
  for (int index = 0; index < length; index++) bytes[big_endian ? length - 1 - index : index] = unit >> 8 * index;
  return length;
}

static int measure_utf32(Bytes at, long available, bool big_endian) {
  if (available < 4) return CHARACTER_TRUNCATED;
  uint32_t code = read_unit(at, 4, big_endian);
  return code > 0x10ffff || is_surrogate(code) ? CHARACTER_INVALID : 4;
}

int grammar_measure(const ByteRange *state, const char *start, const char *end) {
  for (const char *at = start; at < end; at++, state += state->next) {
    while ((uint8_t)*at > state->last) state++;
    if (state->next >= 0) return state->next == BYTE_ACCEPT ? at + 1 - start : CHARACTER_INVALID;
  }
  return CHARACTER_TRUNCATED;
}

int character_measure(int encoding, const char *start, const char *end) {
  Bytes at = (Bytes)start;
  long available = end - start;
  Scheme scheme = encoding_scheme(encoding);
  switch (scheme) {
    case SCHEME_UTF8: return measure_utf8(at, available);
    case SCHEME_CESU8: return measure_cesu8(at, available);
    case SCHEME_UTF16BE:
    case SCHEME_UTF16LE: return measure_utf16(at, available, scheme == SCHEME_UTF16LE);
    case SCHEME_UTF32BE:
    case SCHEME_UTF32LE: return measure_utf32(at, available, scheme == SCHEME_UTF32BE);
    case SCHEME_MULTIBYTE: return grammar_measure(encoding_table[encoding].grammar, start, end);
    default: return scheme == SCHEME_ASCII && at[0] >= 0x80 ? CHARACTER_INVALID : 1;
  }
}

const char *character_start(int encoding, const char *start, const char *at, const char *end) {
  if (at >= end || encoding_is_single_byte(encoding)) return at;
  const char *from = at;
  long unit = encoding_unit(encoding);
  if (encoding_scheme(encoding) == SCHEME_UTF8) {
    while (from > start && at - from < 3 && is_utf8_continuation(*from)) from--;
  } else if (unit > 1) {
    from -= (at - start) % unit;
    if (unit == 2 && from > start && character_measure(encoding, from - 2, end) == 4) from -= 2;
  } else {
    /* A byte below '0' is never part of a longer character, so it is a safe place to read on from. */
    while (from > start && (uint8_t)*from >= '0') from--;
  }
  for (const char *next; (next = from + character_step(encoding, from, end)) <= at;) from = next;
  return from;
}

static inline uint32_t decode_utf8(Bytes at, int length) {
  if (length == 1) return at[0];
  uint32_t code = at[0] & 0x7f >> length;
  for (int index = 1; index < length; index++) code = code << 6 | (at[index] & 0x3f);
  return code;
}

static uint32_t join_surrogates(uint32_t high, uint32_t low) {
  return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}
static uint32_t high_surrogate(uint32_t code) { return 0xd7c0 + (code >> 10); }
static uint32_t low_surrogate(uint32_t code) { return 0xdc00 | (code & 0x3ff); }

uint32_t character_decode(int encoding, const char *start, int length) {
  Bytes at = (Bytes)start;
  Scheme scheme = encoding_scheme(encoding);
  switch (scheme) {
    case SCHEME_UTF8: return decode_utf8(at, length);
    case SCHEME_CESU8:
      return length < 6 ? decode_utf8(at, length) : join_surrogates(decode_utf8(at, 3), decode_utf8(at + 3, 3));
    case SCHEME_UTF16BE:
    case SCHEME_UTF16LE: {
      uint32_t first = read_unit(at, 2, scheme == SCHEME_UTF16BE);
      return length == 2 ? first : join_surrogates(first, read_unit(at + 2, 2, scheme == SCHEME_UTF16BE));
    }
    default: return read_unit(at, length, scheme != SCHEME_UTF32LE);
  }
}

static int encode_unicode(Scheme scheme, uint32_t code, char *bytes) {
  if (scheme == SCHEME_UTF32BE || scheme == SCHEME_UTF32LE) return write_unit(bytes, code, 4, scheme == SCHEME_UTF32BE);
  if (code > 0xffff && scheme != SCHEME_UTF8) {
    int length = encode_unicode(scheme, high_surrogate(code), bytes);
    return length + encode_unicode(scheme, low_surrogate(code), bytes + length);
  }
  return scheme <= SCHEME_CESU8 ? utf8_encode(code, bytes) : write_unit(bytes, code, 2, scheme == SCHEME_UTF16BE);
}

int character_encode(int encoding, long code, char *bytes) {
  Scheme scheme = encoding_scheme(encoding);
  if (code < 0 || code > UINT32_MAX) return CHARACTER_TRUNCATED;
  if (encoding_is_unicode(encoding)) {
    if (scheme == SCHEME_UTF8 && code > INT32_MAX) return CHARACTER_TRUNCATED;
    return code > 0x10ffff || is_surrogate(code) ? CHARACTER_INVALID : encode_unicode(scheme, code, bytes);
  }
  int length = code <= 0xff ? 1 : code <= 0xffff ? 2 : code <= 0xffffff ? 3 : 4;
  if (length > encoding_table[encoding].widest_code || (scheme == SCHEME_ASCII && code > 0x7f)) {
    return CHARACTER_TRUNCATED;
  }
  write_unit(bytes, code, length, true);
  return character_measure(encoding, bytes, bytes + length) == length ? length : CHARACTER_INVALID;
}

const char *skip_ascii(const char *at, const char *end) {
  const uint64_t high_bits = 0x8080808080808080;
  uint64_t words[4];
  bool has_word = end - at >= 8;
  for (; end - at >= 32; at += 32) {
    memcpy(words, at, 32);
    if ((words[0] | words[1] | words[2] | words[3]) & high_bits) break;
  }
  for (; end - at >= 8; at += 8) {
    memcpy(words, at, 8);
    if (words[0] & high_bits) break;
  }
  if (has_word && end - at < 8) {
    memcpy(words, end - 8, 8);
    if (!(words[0] & high_bits)) return end;
  }
  while (at < end && (int8_t)*at >= 0) at++;
  return at;
}

const char *skip_valid(int encoding, const char *at, const char *end) {
  Scheme scheme = encoding_scheme(encoding);
  if (scheme < SCHEME_ASCII) return end;
  bool extends_ascii = encoding_extends_ascii(encoding);
  while (at < end) {
    if (extends_ascii && (int8_t)*at >= 0) {
      at = skip_ascii(at, end);
      continue;
    }
    int length = scheme == SCHEME_UTF8 ? measure_utf8((Bytes)at, end - at) : character_measure(encoding, at, end);
    if (length < 0) break;
    at += length;
  }
  return at;
}
