/* Reading JSON. Messages, and the options that call Ruby, belong to JSON::Ext::ParserConfig's hidden methods. */
#include "collection/array.h"
#include "collection/hash.h"
#include "library/byte_runs.h"
#include "number/float.h"
#include "number/integer.h"
#include "number/text.h"
#include "string/bytes.h"
#include "string/utf8.h"
#include "vm/call.h"

#define LONGEST_FIXNUM 18
#define KEY_CACHE_SIZE 64
#define END_OF_INPUT (-1)

typedef struct SharedText {
  String *string;
  Symbol symbol; /* 0 until it is needed */
} SharedText;

typedef struct Reader {
  Frame *frame;
  VALUE config;
  String *source;
  const char *at, *end;
  long flags, depth, max_nesting;
  Array *pending; /* the items of the containers that are still open */
  SharedText recent[KEY_CACHE_SIZE];
} Reader;

static VALUE offset_of(Reader *reader, const char *at) { return box_fixnum(at - reader->source->bytes); }

/* "%s" in the message stands for the text at that place. */
static COLD VALUE fail_at(Reader *reader, const char *message, const char *at) {
  VALUE text = (VALUE)string_from_c(message, ENCODING_UTF8);
  return CALL_METHOD(reader->frame, reader->config, "%fail", (VALUE)reader->source, text, offset_of(reader, at));
}

static VALUE fail(Reader *reader, const char *message) { return fail_at(reader, message, reader->at); }

static bool comes_next(Reader *reader, const char *text) {
  long length = strlen(text);
  return reader->end - reader->at >= length && memcmp(reader->at, text, length) == 0;
}

/* Stops at a slash that begins no whole comment. */
static bool skip_comment(Reader *reader) {
  const char *after = NULL;
  if (comes_next(reader, "//")) {
    after = memchr(reader->at, '\n', reader->end - reader->at) ?: reader->end;
  } else if (comes_next(reader, "/*") && (after = memmem(reader->at + 2, reader->end - reader->at - 2, "*/", 2))) {
    after += 2;
  }
  if (after) reader->at = after;
  return after;
}

/* The next byte that is not space or comment. */
static inline int peek(Reader *reader) {
  do {
    const char *at = reader->at;
    while (at < reader->end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) at++;
    reader->at = at;
    if (at == reader->end) return END_OF_INPUT;
  } while (UNLIKELY(*reader->at == '/') && skip_comment(reader));
  return (uint8_t)*reader->at;
}

/* For a byte that `peek` gave and nothing expects. */
static VALUE unexpected(Reader *reader, const char *message) {
  if (comes_next(reader, "/*")) return fail(reader, "unterminated comment, expected closing '*/'");
  return fail(reader, comes_next(reader, "/") ? "unexpected token %s" : message);
}

static VALUE reported(Reader *reader, VALUE value) {
  if (LIKELY(!(reader->flags & JSON_REPORTS_VALUES)) || value == UNWIND) return value;
  return CALL_METHOD(reader->frame, reader->config, "%loaded", value);
}

/* The closing quote of a string that has escapes or control characters from `at` on; NULL after raising. */
static const char *find_closing_quote(Reader *reader, const char *at) {
  const char *stop = reader->end;
  for (; at < reader->end && *at != '"'; at = skip_json_text(at + 1, reader->end)) {
    if (*at == '\\') {
      if (++at == reader->end) {
        stop++;
        break;
      }
    } else if (!(reader->flags & JSON_ALLOWS_CONTROL_CHARACTERS)) {
      return fail_at(reader, "invalid ASCII control character in string: %s", at), NULL;
    }
  }
  if (at < reader->end) return at;
  return fail_at(reader, "unexpected end of input, expected closing \"", stop), NULL;
}

/* The four digits after the "\u" at this place, or -1. */
static long read_code_unit(const char *escape) {
  long code = 0;
  for (const char *digit = escape + 2; digit < escape + 6; digit++) {
    if (digit_value(*digit) >= 16) return -1;
    code = code << 4 | digit_value(*digit);
  }
  return code;
}

/* Returns where the escape ends, or NULL after raising. `run` is the start of the plain text before it. */
static const char *read_unicode_escape(Reader *reader, String *text, const char *run, const char *at, const char *end) {
  static const char incomplete[] = "incomplete unicode character escape sequence at %s";
  if (end - at < 6) return fail_at(reader, incomplete, run), NULL;
  long code = read_code_unit(at);
  if (code < 0) return fail_at(reader, incomplete, at), NULL;
  if ((code & 0xfc00) == 0xd800) {
    at += 6;
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') {
      return fail_at(reader, "incomplete surrogate pair at %s", run), NULL;
    }
    long low = read_code_unit(at);
    if (low < 0) return fail_at(reader, incomplete, at), NULL;
    if ((low & 0xfc00) != 0xdc00) return fail_at(reader, "invalid surrogate pair at %s", run), NULL;
    code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
  }
  text->length += utf8_encode(code, text->bytes + text->length);
  return at + 6;
}

static const char *read_escape(Reader *reader, String *text, const char *run, const char *at, const char *end) {
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  if (at[1] == 'u') return read_unicode_escape(reader, text, run, at, end);
  const char *letter = memchr(letters, at[1], sizeof letters - 1);
  if (letter) {
    text->bytes[text->length++] = meanings[letter - letters];
    return at + 2;
  }
  const char *problem = (uint8_t)at[1] >= ' ' || (reader->flags & JSON_ALLOWS_CONTROL_CHARACTERS)
                            ? "invalid escape character in string: %s"
                        : at[1] == '\n' ? "Invalid unescaped newline character (\\n) in string: %s"
                                        : "invalid ASCII control character in string: %s";
  return fail_at(reader, problem, at), NULL;
}

static String *read_escaped_text(Reader *reader, const char *start, const char *first_special) {
  const char *end = find_closing_quote(reader, first_special);
  if (!end) return NULL;
  String *text = string_allocate(end - start);
  string_describe(text, ENCODING_UTF8, VALIDITY_UNKNOWN);
  while (start < end) {
    const char *escape = memchr(start, '\\', end - start) ?: end;
    memcpy(text->bytes + text->length, start, escape - start);
    text->length += escape - start;
    if (!(start = escape == end ? end : read_escape(reader, text, start, escape, end))) return NULL;
  }
  reader->at = end + 1;
  return text;
}

static SharedText *share_text(Reader *reader, const char *bytes, long length) {
  unsigned slot = length == 0 ? 0 : length * 31 + bytes[0] * 7 + bytes[length / 2] * 3 + bytes[length - 1];
  SharedText *recent = &reader->recent[slot % KEY_CACHE_SIZE];
  if (!recent->string || recent->string->length != length || memcmp(recent->string->bytes, bytes, length) != 0) {
    *recent = (SharedText){string_intern(bytes, length, ENCODING_UTF8), 0};
  }
  return recent;
}

static VALUE read_string(Reader *reader, bool is_key) {
  const char *start = reader->at + 1, *stop = skip_json_text(start, reader->end);
  bool is_shared = is_key || (reader->flags & JSON_FREEZES);
  if (LIKELY(stop < reader->end && *stop == '"')) {
    reader->at = stop + 1;
    if (!is_shared) return (VALUE)string_new(start, stop - start, ENCODING_UTF8);
  } else {
    String *text = read_escaped_text(reader, start, stop);
    if (!text || !is_shared) return or_unwind(text);
    start = text->bytes;
    stop = string_end(text);
  }
  SharedText *shared = share_text(reader, start, stop - start);
  if (!is_key || !(reader->flags & JSON_SYMBOLIZES)) return (VALUE)shared->string;
  if (!string_is_valid(shared->string)) return CALL_METHOD(reader->frame, (VALUE)shared->string, "to_sym");
  return shared->symbol ?: (shared->symbol = symbol_from_string(shared->string));
}

static VALUE read_word(Reader *reader, const char *word, VALUE value) {
  if (!comes_next(reader, word) || (is_float(value) && !(reader->flags & JSON_ALLOWS_NAN))) {
    return fail(reader, "unexpected token %s");
  }
  reader->at += strlen(word);
  return value;
}

/* Returns NULL if there are none. */
static const char *skip_decimal_digits(const char *at, const char *end) {
  const char *start = at;
  while (at < end && *at >= '0' && *at <= '9') at++;
  return at > start ? at : NULL;
}

static VALUE read_number(Reader *reader) {
  const char *start = reader->at, *end = reader->end, *first = start + (*start == '-');
  if (first < end && *first == 'I') return read_word(reader, "-Infinity", box_float(-INFINITY));
  const char *point = skip_decimal_digits(first, end), *stop = point;
  if (stop && stop < end && *stop == '.') stop = skip_decimal_digits(stop + 1, end);
  if (stop && stop < end && (*stop | 0x20) == 'e') stop = skip_decimal_digits(skip_sign(stop + 1, end), end);
  if (!stop || (*first == '0' && point > first + 1)) return fail(reader, "invalid number: %s");
  reader->at = stop;
  if (stop == point && stop - first <= LONGEST_FIXNUM) {
    long number = 0;
    for (const char *digit = first; digit < stop; digit++) number = number * 10 + *digit - '0';
    return box_fixnum(first > start ? -number : number);
  }
  String *text = string_new(start, stop - start, ENCODING_US_ASCII);
  if (stop == point) return integer_parse(text, 10, false);
  if (!(reader->flags & JSON_CONVERTS_DECIMALS)) return float_parse(text, false);
  return CALL_METHOD(reader->frame, reader->config, "%decimal", (VALUE)text);
}

static VALUE read_value(Reader *reader);

static VALUE enter(Reader *reader) {
  if (++reader->depth > reader->max_nesting && reader->max_nesting != 0) {
    return raise_error(reader->frame, "JSON::NestingError", "nesting of %ld is too deep", reader->depth);
  }
  return needs_attention() ? pay_attention(reader->frame) : NIL;
}

static bool push(Reader *reader, VALUE value) {
  if (value != UNWIND) array_push(reader->pending, value);
  return value != UNWIND;
}

/* After an item: 1 if another follows, 0 at the closing bracket, and -1 at anything else. */
static int skip_separator(Reader *reader, char closing) {
  int byte = peek(reader);
  if (byte != ',') return byte == closing ? 0 : -1;
  reader->at++;
  return !(reader->flags & JSON_ALLOWS_TRAILING_COMMA) || peek(reader) != closing;
}

static VALUE leave(Reader *reader, long base, VALUE container) {
  reader->depth -= reader->pending->length > base;
  array_truncate(reader->pending, base);
  reader->at++;
  return reader->flags & JSON_FREEZES ? freeze(container) : container;
}

static VALUE read_array(Reader *reader) {
  Array *pending = reader->pending;
  long base = pending->length;
  reader->at++;
  int more = peek(reader) != ']';
  if (more && enter(reader) == UNWIND) return UNWIND;
  for (; more > 0; more = skip_separator(reader, ']')) {
    if (!push(reader, read_value(reader))) return UNWIND;
  }
  if (more < 0) return unexpected(reader, "expected ',' or ']' after array value");
  return leave(reader, base, (VALUE)array_from(array_view(pending) + base, pending->length - base));
}

static VALUE read_member(Reader *reader, bool is_first) {
  if (peek(reader) != '"') {
    return unexpected(reader, is_first ? "expected object key, got %s" : "expected object key, got: %s");
  }
  if (!push(reader, reported(reader, read_string(reader, true)))) return UNWIND;
  if (peek(reader) != ':') {
    return unexpected(reader, is_first ? "expected ':' after object key" : "expected ':' after object key, got: %s");
  }
  reader->at++;
  return read_value(reader);
}

static VALUE read_object(Reader *reader) {
  Array *pending = reader->pending;
  long base = pending->length;
  VALUE start = offset_of(reader, reader->at++);
  int more = peek(reader) != '}';
  if (more && enter(reader) == UNWIND) return UNWIND;
  for (; more > 0; more = skip_separator(reader, '}')) {
    if (!push(reader, read_member(reader, pending->length == base))) return UNWIND;
  }
  if (more < 0) return unexpected(reader, "expected ',' or '}' after object value, got: %s");
  long count = pending->length - base;
  VALUE hash = hash_from(reader->frame, array_view(pending) + base, count);
  if (hash == UNWIND) return UNWIND;
  if (hash_size((Hash *)hash) < count / 2) {
    VALUE members = (VALUE)array_slice(pending, base, count), source = (VALUE)reader->source;
    if (CALL_METHOD(reader->frame, reader->config, "%duplicated", source, members, start) == UNWIND) return UNWIND;
  }
  return leave(reader, base, hash);
}

static inline VALUE read_unreported_value(Reader *reader) {
  switch (peek(reader)) {
    case '"': return read_string(reader, false);
    case '{': return read_object(reader);
    case '[': return read_array(reader);
    case '-':
    case '0' ... '9': return read_number(reader);
    case 't': return read_word(reader, "true", TRUE_VALUE);
    case 'f': return read_word(reader, "false", FALSE_VALUE);
    case 'n': return read_word(reader, "null", NIL);
    case 'N': return read_word(reader, "NaN", box_float(NAN));
    case 'I': return read_word(reader, "Infinity", box_float(INFINITY));
    case '\0':
    case END_OF_INPUT: return fail(reader, "unexpected end of input");
    default: return unexpected(reader, "unexpected character: %s");
  }
}

static VALUE read_value(Reader *reader) { return reported(reader, read_unreported_value(reader)); }

/* The source is UTF-8, and nothing may change it meanwhile. */
PRIMITIVE(calls) VALUE json_read(Frame *frame, VALUE config, String *source, long flags, long max_nesting) {
  Reader reader = {frame, config, source, source->bytes, string_end(source), flags, .max_nesting = max_nesting};
  reader.pending = array_new(12);
  VALUE value = read_value(&reader);
  if (value == UNWIND || peek(&reader) == END_OF_INPUT) return value;
  return unexpected(&reader, "unexpected token at end of stream %s");
}
