/* Mapping characters to and from Unicode: by tables for single bytes, and else through the C library's iconv. */
#include <iconv.h>
#include <langinfo.h>
#include <locale.h>

#include "string/unicode.h"

#define NO_CONVERTER ((iconv_t)-1)

/* Where iconv's name for an encoding is not Ruby's. */
static const char *const iconv_names[][2] = {
    {"Windows-31J", "CP932"}, {"Shift_JIS", "SJIS"}, {"eucJP-ms", "EUC-JP-MS"}, {"EUC-JIS-2004", "EUC-JISX0213"},
};

static iconv_t converter_for(int encoding, bool decodes) {
  static iconv_t converters[ENCODING_COUNT][2];
  iconv_t *converter = &converters[encoding][decodes];
  if (*converter) return *converter;
  const char *name = string_to_c(encoding_name(encoding));
  for (size_t index = 0; index < sizeof iconv_names / sizeof *iconv_names; index++) {
    if (strcmp(name, iconv_names[index][0]) == 0) name = iconv_names[index][1];
  }
  return *converter = decodes ? iconv_open("UTF-8", name) : iconv_open(name, "UTF-8");
}

static bool is_ascii_or_binary(int encoding) { return encoding == ENCODING_BINARY || encoding == ENCODING_US_ASCII; }

bool encoding_is_convertible(long encoding) {
  if (is_ascii_or_binary(encoding) || encoding_is_unicode(encoding) || encoding_upper_half(encoding)) return true;
  return converter_for(encoding, true) != NO_CONVERTER;
}

static long convert_code(iconv_t converter, int from, long code, int to) {
  char source[MAX_CHARACTER_LENGTH], target[16], *in = source, *out = target;
  int length = character_encode(from, code, source);
  size_t in_left = length, out_left = sizeof target;
  if (converter == NO_CONVERTER || length < 0) return -1;
  bool is_converted = iconv(converter, &in, &in_left, &out, &out_left) == 0;
  iconv(converter, NULL, NULL, &out, &out_left);
  if (!is_converted || out == target || character_measure(to, target, out) != out - target) return -1;
  return character_decode(to, target, out - target);
}

static bool is_same_as_unicode(int encoding, long code) {
  return (code < 0x80 && !encoding_is_dummy(encoding)) || encoding_is_unicode(encoding);
}

long encoding_to_unicode(long encoding, long code) {
  if (is_same_as_unicode(encoding, code)) return code;
  const uint16_t *half = encoding_upper_half(encoding);
  if (half) return code < 0x100 ? half[code - 0x80] ?: -1 : -1;
  return is_ascii_or_binary(encoding) ? -1 : convert_code(converter_for(encoding, true), encoding, code, ENCODING_UTF8);
}

long encoding_from_unicode(long encoding, long unicode) {
  if (is_same_as_unicode(encoding, unicode)) return unicode;
  const uint16_t *half = encoding_upper_half(encoding);
  if (half && unicode < 0x100 && half[unicode - 0x80] == unicode) return unicode;
  for (long index = 0; half && index < 0x80; index++) {
    if (half[index] == unicode) return 0x80 + index;
  }
  if (half || is_ascii_or_binary(encoding)) return -1;
  long code = convert_code(converter_for(encoding, false), ENCODING_UTF8, unicode, encoding);
  /* iconv has one-way mappings to ASCII, such as the yen sign to a backslash, which Ruby lacks. */
  return code < 0x80 && !encoding_is_dummy(encoding) ? -1 : code;
}

/* Appends the characters from an offset on, in the target's encoding. Returns the offset of the first that is invalid
 * or has no mapping, or the length. */
PRIMITIVE(writes) long string_append_converted(String *target, String *source, long offset) {
  int from = string_encoding(source), to = string_encoding(target);
  bool share_ascii = encoding_extends_ascii(from) && encoding_extends_ascii(to);
  const char *at = source->bytes + offset, *end = string_end(source);
  while (at < end) {
    long length = share_ascii ? skip_ascii(at, end) - at : 0;
    if (length > 0) {
      string_append_bytes(target, at, length);
    } else {
      length = character_measure(from, at, end);
      long code = length < 0 ? -1 : encoding_to_unicode(from, character_decode(from, at, length));
      if (code < 0 || (code = encoding_from_unicode(to, code)) < 0) break;
      char *room = string_modify(target, target->length + MAX_CHARACTER_LENGTH) + target->length;
      int written = character_encode(to, code, room);
      if (written < 0) break;
      target->length += written;
    }
    at += length;
  }
  return at - source->bytes;
}

/* The first offset, from this one on, where no valid character starts; or the length. */
PRIMITIVE(reads) long string_skip_valid(String *string, long offset) {
  return skip_valid(string_encoding(string), string->bytes + offset, string_end(string)) - string->bytes;
}

/* How many bytes at this offset are the beginning of some character, though not a whole one. */
PRIMITIVE(reads) long string_truncated_length(String *string, long offset) {
  const char *at = string->bytes + offset;
  long length = 0;
  while (offset + length < string->length &&
         character_measure(string_encoding(string), at, at + length + 1) == CHARACTER_TRUNCATED) {
    length++;
  }
  return length;
}

/* The length of the character with this code point, or CHARACTER_INVALID or CHARACTER_TRUNCATED. */
PRIMITIVE(pure) long encoding_code_length(long encoding, long code) {
  char bytes[MAX_CHARACTER_LENGTH];
  return character_encode(encoding, code, bytes);
}

/* The name of the environment's character set. */
PRIMITIVE(allocates) String *locale_charmap(void) {
  locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
  String *name = string_from_c(locale ? nl_langinfo_l(CODESET, locale) : nl_langinfo(CODESET), ENCODING_US_ASCII);
  if (locale) freelocale(locale);
  return name;
}
