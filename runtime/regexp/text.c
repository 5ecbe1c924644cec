/* Loops over the bytes of a pattern's text. */
#include "string/characters.h"

/* As in `\u{10ffff`. */
#define LONGEST_ESCAPE 9

/* What follows the backslash, for the characters that need one. */
static const char escape_letters[0x80] = {
    ['\t'] = 't', ['\n'] = 'n', ['\v'] = 'v', ['\f'] = 'f', ['\r'] = 'r', [' '] = ' ', ['#'] = '#',
    ['$'] = '$',  ['('] = '(',  [')'] = ')',  ['*'] = '*',  ['+'] = '+',  ['-'] = '-', ['.'] = '.',
    ['?'] = '?',  ['['] = '[',  ['\\'] = '\\', [']'] = ']', ['^'] = '^',  ['{'] = '{', ['|'] = '|', ['}'] = '}',
};

PRIMITIVE(allocates) String *regexp_escape(String *text) {
  String *escaped = string_buffer(text->length + 8, string_is_ascii(text) ? ENCODING_US_ASCII : string_encoding(text));
  long copied = 0;
  for (long offset = 0, length; offset < text->length; offset += length) {
    length = string_character_length(text, offset);
    unsigned long code = string_codepoint(text, offset);
    if (code >= sizeof escape_letters || !escape_letters[code]) continue;
    string_append_slice(escaped, text, copied, offset - copied);
    string_append_codepoint(escaped, '\\');
    string_append_codepoint(escaped, escape_letters[code]);
    copied = offset + length;
  }
  string_append_slice(escaped, text, copied, text->length - copied);
  return escaped;
}

/* Whether more bytes could make a character of these, for a pattern that spells one in escapes. */
PRIMITIVE(reads) bool regexp_is_partial_character(String *bytes) {
  return character_measure(string_encoding(bytes), bytes->bytes, string_end(bytes)) == CHARACTER_TRUNCATED;
}

/* Whether the text may stop in the middle of an escape, such as `\x` or the first byte of `\xc3\xa9`. */
PRIMITIVE(reads) bool regexp_may_end_in_escape(String *text) {
  long backslash = text->length - 1;
  while (backslash >= 0 && text->length - backslash <= LONGEST_ESCAPE && text->bytes[backslash] != '\\') backslash--;
  if (backslash < 0 || text->bytes[backslash] != '\\') return false;
  return backslash == text->length - 1 || strchr("xucCM23", text->bytes[backslash + 1]);
}
