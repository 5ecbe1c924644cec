/* Printability and case. */
#include "string/unicode.h"

#include "unicode_tables.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

PRIMITIVE(allocates) String *unicode_version(void) { return string_from_c(UNICODE_VERSION, ENCODING_US_ASCII); }

static bool is_printable(uint32_t unicode) {
  size_t low = 0, high = COUNT(printable_edges);
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (printable_edges[middle] <= unicode) low = middle + 1;
    else high = middle;
  }
  return low & 1;
}

bool encoding_can_print(long encoding, long code) {
  if (code < 0x80 || encoding_is_unicode(encoding)) return is_printable(code);
  if (!encoding_is_single_byte(encoding)) return true;
  long unicode = encoding_to_unicode(encoding, code);
  return unicode >= 0 && is_printable(unicode);
}

typedef enum CaseForm { FORM_UPPER, FORM_LOWER, FORM_TITLE, FORM_FOLDED, FORM_SWAPPED } CaseForm;

/* As in core/string/case.rb. */
enum { CASE_UP, CASE_DOWN, CASE_CAPITALIZE, CASE_FOLD, CASE_SWAP, CASE_CHANGE = 7, CASE_ASCII = 8, CASE_TURKIC = 16 };

enum { CAPITAL_DOTTED_I = 0x130, SMALL_DOTLESS_I = 0x131 };

static inline bool is_ascii_upper(uint32_t code) { return code - 'A' < 26; }
static inline bool is_ascii_lower(uint32_t code) { return code - 'a' < 26; }

static inline uint32_t change_ascii(uint32_t code, long change, bool is_first) {
  bool raises = change == CASE_UP || change == CASE_SWAP || (change == CASE_CAPITALIZE && is_first);
  bool lowers = change == CASE_SWAP || !raises;
  return code ^ ((raises & is_ascii_lower(code)) | (lowers & is_ascii_upper(code))) << 5;
}

/* A code point, or CASE_SEQUENCE plus an index. */
static uint32_t form_of(uint32_t unicode, CaseForm form) {
  size_t low = 0, high = COUNT(case_table);
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (case_table[middle].code == unicode) return case_table[middle].forms[form];
    if (case_table[middle].code < unicode) low = middle + 1;
    else high = middle;
  }
  return unicode;
}

/* Writes up to three code points, and returns their count. */
static int change_unicode(uint32_t unicode, long mode, bool is_first, uint32_t *changed) {
  long change = mode & CASE_CHANGE;
  CaseForm form = change == CASE_CAPITALIZE && !is_first ? FORM_LOWER : (CaseForm)change;
  uint32_t mapped = form_of(unicode, form);
  if ((mode & CASE_TURKIC) && mapped != unicode) {
    if (unicode == 'I') mapped = SMALL_DOTLESS_I;
    else if (unicode == 'i') mapped = CAPITAL_DOTTED_I;
    else if (unicode == CAPITAL_DOTTED_I) mapped = 'i';
  }
  changed[0] = mapped;
  if (mapped < CASE_SEQUENCE) return 1;
  int count = 0;
  for (const uint16_t *sequence = case_sequences[mapped - CASE_SEQUENCE]; count < 3 && sequence[count]; count++) {
    changed[count] = sequence[count];
  }
  return count;
}

/* Appends nothing, and fails, if the encoding lacks the changed character. */
static bool append_changed(String *result, uint32_t code, long mode, bool is_first) {
  int encoding = string_encoding(result);
  long unicode = encoding_to_unicode(encoding, code), codes[3];
  if (unicode < 0) return false;
  uint32_t changed[3];
  int count = change_unicode(unicode, mode, is_first, changed);
  for (int index = 0; index < count; index++) {
    if ((codes[index] = encoding_from_unicode(encoding, changed[index])) < 0) return false;
  }
  for (int index = 0; index < count; index++) string_append_codepoint(result, codes[index]);
  return true;
}

typedef uint8_t ByteVector __attribute__((vector_size(16)));

static String *change_bytes(String *string, long change) {
  long length = string->length;
  String *result = string_allocate(length);
  const uint8_t *restrict from = (uint8_t *)string->bytes;
  char *restrict to = result->bytes;
  uint8_t lower_flip = change_ascii('a', change, false) ^ 'a', upper_flip = change_ascii('A', change, false) ^ 'A';
  long offset = 0;
  for (ByteVector bytes; offset + (long)sizeof bytes <= length; offset += sizeof bytes) {
    memcpy(&bytes, from + offset, sizeof bytes);
    bytes ^= ((ByteVector)(bytes - 'a' < 26) & lower_flip) | ((ByteVector)(bytes - 'A' < 26) & upper_flip);
    memcpy(to + offset, &bytes, sizeof bytes);
  }
  for (; offset < length; offset++) to[offset] = change_ascii(from[offset], change, false);
  if (length > 0) to[0] = change_ascii(from[0], change, true);
  result->length = length;
  result->header.detail = string->header.detail;
  return result;
}

/* A copy in another case; nil if that needs a valid string and this is not one. */
PRIMITIVE(allocates, result = String, result = nil) VALUE string_change_case(String *string, long mode) {
  int encoding = string_encoding(string);
  long change = mode & CASE_CHANGE;
  bool is_ascii_enough = (mode & CASE_ASCII)
                             ? (encoding == ENCODING_UTF8 && change <= CASE_DOWN) || string_is_single_byte(string)
                             : !(mode & CASE_TURKIC) && string_is_ascii(string);
  if (is_ascii_enough || encoding == ENCODING_BINARY || encoding == ENCODING_US_ASCII) {
    return (VALUE)change_bytes(string, change);
  }
  if (!string_is_valid(string)) return NIL;

  if (!encoding_is_unicode(encoding) && !encoding_is_single_byte(encoding)) mode |= CASE_ASCII;
  String *result = string_buffer(string->length, encoding);
  for (long offset = 0; offset < string->length; offset += string_character_length(string, offset)) {
    uint32_t code = string_decode(string, offset);
    bool is_mapped = !(mode & CASE_ASCII) && (code >= 0x80 || (mode & CASE_TURKIC));
    if (is_mapped && append_changed(result, code, mode, offset == 0)) continue;
    string_append_codepoint(result, change_ascii(code, change, offset == 0));
  }
  return (VALUE)result;
}

/* `string.casecmp(other)` */
PRIMITIVE(reads) long string_compare_ignoring_case(String *string, String *other) {
  int encoding = string_encoding(string);
  if (encoding != ENCODING_UTF8 && !string_is_single_byte(string) && string_is_valid(string) &&
      string_is_valid(other)) {
    string = (String *)string_change_case(string, CASE_DOWN | CASE_ASCII);
    other = (String *)string_change_case(other, CASE_DOWN | CASE_ASCII);
    long order = memcmp(string->bytes, other->bytes, string->length < other->length ? string->length : other->length);
    if (order != 0) return order < 0 ? -1 : 1;
  }
  for (long offset = 0; offset < string->length && offset < other->length; offset++) {
    uint32_t first = change_ascii(string_byte(string, offset), CASE_DOWN, false);
    uint32_t second = change_ascii(string_byte(other, offset), CASE_DOWN, false);
    if (first != second) return first < second ? -1 : 1;
  }
  return (string->length > other->length) - (string->length < other->length);
}

/* The end of the run of characters that `inspect` shows as they are. Only UTF-8's can be beyond ASCII. */
PRIMITIVE(reads) long string_skip_plain(String *string, long offset, bool allows_utf8) {
  while (offset < string->length) {
    long byte = string_byte(string, offset);
    if (byte < ' ' || byte == '"' || byte == '\\' || byte == '#' || byte == 0x7f) break;
    if (byte >= 0x80) {
      long code = allows_utf8 ? string_decode(string, offset) : -1;
      if (code < 0 || !is_printable(code)) break;
    }
    offset += byte < 0x80 ? 1 : string_character_length(string, offset);
  }
  return offset;
}

const uint16_t *encoding_upper_half(int encoding) {
  static const uint16_t *halves[ENCODING_COUNT];
  static bool is_known[ENCODING_COUNT];
  for (size_t index = 0; !is_known[encoding] && index < COUNT(upper_halves); index++) {
    const char *name = upper_halves[index].name;
    if (encoding_named(name, strlen(name)) == encoding) halves[encoding] = upper_halves[index].codes;
  }
  is_known[encoding] = true;
  return halves[encoding];
}
