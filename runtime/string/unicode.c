/* Printability and case. */
#include "string/unicode.h"

PRIMITIVE(allocates) String *unicode_version(void) { return string_from_c(unicode_version_text, ENCODING_US_ASCII); }

static bool is_printable(uint32_t unicode) {
  size_t low = 0, high = printable_edge_count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (printable_edges[middle] <= unicode) low = middle + 1;
    else high = middle;
  }
  return low & 1;
}

static bool has_byte(const uint8_t *upper_half, long byte) { return upper_half[(byte - 0x80) / 8] >> byte % 8 & 1; }

bool encoding_can_print(long encoding, long code) {
  if (code < 0x80 || encoding_is_unicode(encoding)) return is_printable(code);
  return code > 0xff || has_byte(encoding_table[encoding].printable, code);
}

/* For a character beyond ASCII, in an encoding that is not one of Unicode's. */
PRIMITIVE(reads) bool encoding_has_letter(long encoding, long code) {
  return code >= 0x80 && code <= 0xff && has_byte(encoding_table[encoding].letters, code);
}

typedef enum CaseForm { FORM_UPPER, FORM_LOWER, FORM_TITLE, FORM_FOLDED, FORM_SWAPPED } CaseForm;

/* It counts as printable, but `inspect` escapes it. */
enum { NEXT_LINE = 0x85 };

static inline bool is_ascii_upper(uint32_t code) { return code - 'A' < 26; }
static inline bool is_ascii_lower(uint32_t code) { return code - 'a' < 26; }

static inline uint32_t change_ascii(uint32_t code, long change, bool is_first) {
  bool raises = change == CASE_UP || change == CASE_SWAP || (change == CASE_CAPITALIZE && is_first);
  bool lowers = change == CASE_SWAP || !raises;
  return code ^ ((int)(raises & is_ascii_lower(code)) | (lowers & is_ascii_upper(code))) << 5;
}

static const CaseRow *find_case_row(int encoding, uint32_t code) {
  const CaseRow *low = case_rows + encoding_table[encoding].first_case;
  for (const CaseRow *high = low + encoding_table[encoding].case_count; low < high;) {
    const CaseRow *middle = low + (high - low) / 2;
    if (middle->code == code) return middle;
    if (middle->code < code) low = middle + 1;
    else high = middle;
  }
  return NULL;
}

static void append_changed(String *result, uint32_t code, long mode, bool is_first) {
  int encoding = string_encoding(result);
  long change = mode & CASE_CHANGE;
  const CaseRow *row = mode & CASE_TURKIC ? find_case_row(encoding, CASE_TURKIC_ROW + code) : NULL;
  if (!row && code >= 0x80 && !(mode & CASE_ASCII)) row = find_case_row(encoding, code);
  CaseForm form = change == CASE_CAPITALIZE && !is_first ? FORM_LOWER : (CaseForm)change;
  int32_t distance = row ? case_distances[row->distances][form] : 0;
  if (distance < CASE_SEQUENCE) {
    string_append_codepoint(result, row ? code + distance : change_ascii(code, change, is_first));
    return;
  }
  const uint16_t *sequence = case_sequences[distance - CASE_SEQUENCE];
  for (int index = 0; index < LONGEST_CASE_SEQUENCE && sequence[index]; index++) {
    string_append_codepoint(result, sequence[index]);
  }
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

  String *result = string_buffer(string->length, encoding);
  bool has_plain_ascii = encoding == ENCODING_UTF8 && !(mode & CASE_TURKIC);
  for (long offset = 0; offset < string->length;) {
    long byte = string_byte(string, offset);
    bool is_plain = has_plain_ascii && byte < 0x80;
    if (is_plain) string_append_byte(result, change_ascii(byte, change, offset == 0));
    else append_changed(result, string_decode(string, offset), mode, offset == 0);
    offset += is_plain ? 1 : string_character_length(string, offset);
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
      if (code < 0 || code == NEXT_LINE || !is_printable(code)) break;
    }
    offset += byte < 0x80 ? 1 : string_character_length(string, offset);
  }
  return offset;
}
