/* Character selectors, such as "a-z" and "^0-9": the loops of `count`, `delete`, `squeeze`, `tr` and `strip`. */
#include "collection/array.h"
#include "string/characters.h"
#include "vm/context.h"

#define TABLE_SIZE 256
#define UNSELECTED (-1L)
#define WHOLE INT64_MAX

typedef struct CodeRange {
  long first, last;
} CodeRange;

typedef struct Selector {
  CodeRange *ranges;
  long count, size; /* of ranges, and of characters */
  bool is_negated, has_wide;
  struct Selector *next; /* a character must be in all of them */
} Selector;

static VALUE raise_broken(Frame *frame, String *string) {
  return raise_error(frame, "ArgumentError", "invalid byte sequence in %s",
                     string_to_c(encoding_name(string_encoding(string))));
}

/* Returns -1 for an invalid character. A string of single bytes has none. */
static inline long next_code(String *string, bool is_single_byte, long *offset) {
  if (LIKELY(is_single_byte)) return string_byte(string, (*offset)++);
  long code = string_decode(string, *offset);
  *offset += string_character_length(string, *offset);
  return code;
}

/* Stops once it has `wanted` characters, so a fault beyond them goes unnoticed. Only a whole one may be negated. */
static VALUE parse_selector(Frame *frame, String *text, long wanted, CodeRange *ranges, Selector *selector) {
  if (!string_is_valid(text)) return raise_broken(frame, text);
  bool is_single_byte = string_is_single_byte(text);
  long offset = 0, end = text->length, after = 0;
  *selector = (Selector){.ranges = ranges};
  if (wanted == WHOLE && end > 0 && next_code(text, is_single_byte, &after) == '^' && after < end) {
    selector->is_negated = true;
    offset = after;
  }
  while (offset < end && selector->size < wanted) {
    long first = next_code(text, is_single_byte, &offset);
    if (first == '\\' && offset < end) first = next_code(text, is_single_byte, &offset);
    long last = first;
    if ((after = offset) < end && next_code(text, is_single_byte, &after) == '-' && after < end) {
      last = next_code(text, is_single_byte, &after);
      offset = after;
    }
    if (first > last && first >= 0x80) {
      return raise_error(frame, "ArgumentError", "invalid range in string transliteration");
    }
    if (first > last) {
      return raise_error(frame, "ArgumentError", "invalid range \"%c-%c\" in string transliteration", (int)first,
                         (int)last);
    }
    ranges[selector->count++] = (CodeRange){first, last};
    selector->size += last - first + 1;
    selector->has_wide |= last >= TABLE_SIZE;
  }
  return NIL;
}

/* Where the character last occurs in the selector's ranges, laid end to end; or UNSELECTED. */
static long position_in(const Selector *selector, long code) {
  long found = UNSELECTED, position = 0;
  for (const CodeRange *range = selector->ranges; range < selector->ranges + selector->count; range++) {
    if (code >= range->first && code <= range->last) found = position + code - range->first;
    position += range->last - range->first + 1;
  }
  return found;
}

/* The last character stands for all positions beyond it. */
static long code_at(const Selector *selector, long position) {
  for (const CodeRange *range = selector->ranges; range < selector->ranges + selector->count; range++) {
    if (position <= range->last - range->first) return range->first + position;
    position -= range->last - range->first + 1;
  }
  return selector->ranges[selector->count - 1].last;
}

typedef struct CharacterSet {
  Selector *selectors;
  bool table[TABLE_SIZE];
} CharacterSet;

static VALUE parse_set(Frame *frame, Array *texts, CharacterSet *set) {
  size_t size = 0;
  for (long index = 0; index < texts->length; index++) {
    size += sizeof(Selector) + ((String *)array_get(texts, index))->length * sizeof(CodeRange);
  }
  /* One block holds them all, because the collector does not look inside it. */
  Selector *selector = allocate_bytes(size);
  set->selectors = NULL;
  if (texts->length == 0) memset(set->table, true, TABLE_SIZE);
  for (long index = 0; index < texts->length; index++) {
    if (parse_selector(frame, (String *)array_get(texts, index), WHOLE, (CodeRange *)(selector + 1), selector) == UNWIND) {
      return UNWIND;
    }
    bool later[TABLE_SIZE], *table = index == 0 ? set->table : later;
    memset(table, selector->is_negated, TABLE_SIZE);
    for (CodeRange *range = selector->ranges; range < selector->ranges + selector->count; range++) {
      for (long code = range->first; code <= range->last && code < TABLE_SIZE; code++) table[code] = !selector->is_negated;
    }
    for (int code = 0; index > 0 && code < TABLE_SIZE; code++) set->table[code] &= later[code];
    selector->next = set->selectors;
    set->selectors = selector;
    selector = (Selector *)(selector->ranges + selector->count);
  }
  return NIL;
}

static inline bool set_includes(const CharacterSet *set, long code) {
  if (LIKELY((unsigned long)code < TABLE_SIZE)) return set->table[code];
  for (const Selector *selector = set->selectors; selector; selector = selector->next) {
    if ((position_in(selector, code) != UNSELECTED) == selector->is_negated) return false;
  }
  return true;
}

/* The selectors of the next three are Strings whose encodings are compatible with the string's. */

PRIMITIVE(calls, result = long) VALUE string_count_selected(Frame *frame, String *string, Array *selectors) {
  CharacterSet set;
  if (parse_set(frame, selectors, &set) == UNWIND) return UNWIND;
  bool is_single_byte = string_is_single_byte(string);
  if (!string_is_valid(string)) return raise_broken(frame, string);
  long count = 0, offset = 0;
  for (; is_single_byte && offset < string->length; offset++) count += set.table[string_byte(string, offset)];
  while (offset < string->length) {
    count += set_includes(&set, next_code(string, is_single_byte, &offset));
  }
  return box_fixnum(count);
}

/* A copy without the selected characters, or only without their repetitions. */
PRIMITIVE(calls) String *string_remove_selected(Frame *frame, String *string, Array *selectors, bool only_repeats) {
  CharacterSet set;
  if (parse_set(frame, selectors, &set) == UNWIND) return NULL;
  bool is_single_byte = string_is_single_byte(string);
  if (!(is_single_byte && only_repeats) && !string_is_valid(string)) return raise_broken(frame, string), NULL;
  String *result = string_allocate(string->length);
  char *to = result->bytes;
  long offset = 0;
  if (is_single_byte) {
    const uint8_t *from = (uint8_t *)string->bytes;
    for (long length = string->length, previous = -1; offset < length; previous = from[offset++]) {
      uint8_t byte = from[offset];
      *to = byte;
      to += (set.table[byte] ^ 1) | (only_repeats & (byte != previous));
    }
  }
  for (long previous = -1; offset < string->length;) {
    long start = offset, code = next_code(string, is_single_byte, &offset);
    if (!set_includes(&set, code) || (only_repeats && code != previous)) {
      while (start < offset) *to++ = string->bytes[start++];
    }
    previous = code;
  }
  result->length = to - result->bytes;
  string_describe(result, string_encoding(string), string_is_ascii(string) ? VALIDITY_ASCII : VALIDITY_UNKNOWN);
  return result;
}

/* The offset at which the selected characters at one end of the string stop. */
PRIMITIVE(calls, result = long)
VALUE string_skip_selected(Frame *frame, String *string, Array *selectors, bool from_end) {
  CharacterSet set;
  if (parse_set(frame, selectors, &set) == UNWIND) return UNWIND;
  long edge = from_end ? string->length : 0;
  while (from_end ? edge > 0 : edge < string->length) {
    long start = from_end ? string_character_start(string, edge - 1) : edge, stop = start;
    long code = next_code(string, false, &stop);
    if (code < 0) return raise_broken(frame, string);
    if (!set_includes(&set, code)) break;
    edge = from_end ? start : stop;
  }
  return box_fixnum(edge);
}

static long translate_code(const Selector *from, const Selector *to, long code) {
  long position = position_in(from, code);
  if ((position == UNSELECTED) != from->is_negated) return UNSELECTED;
  return code_at(to, from->is_negated ? INT64_MAX : position);
}

/* Translates into an empty `result` while both sides are ASCII, and returns how far it came. */
static long translate_ascii_prefix(String *string, const Selector *from, const Selector *to, String *result,
                                   bool *is_changed) {
  if (!string_is_ascii(string)) return 0;
  uint8_t known[0x80] = {0}; /* 0x80 plus the translation */
  const uint8_t *source = (uint8_t *)string->bytes;
  char *target = result->bytes;
  long offset = 0;
  for (long length = string->length; offset < length; offset++) {
    uint8_t byte = source[offset];
    if (UNLIKELY(!known[byte])) {
      long translated = translate_code(from, to, byte);
      if (translated >= 0x80) break;
      *is_changed |= translated != UNSELECTED;
      known[byte] = 0x80 | (translated == UNSELECTED ? byte : translated);
    }
    target[offset] = known[byte] & 0x7f;
  }
  return result->length = offset;
}

/* `tr` and `tr_s`, into a copy with this encoding; nil if no character is selected. `targets` is not empty. */
PRIMITIVE(calls, result = String, result = nil)
VALUE string_translate(Frame *frame, String *string, String *sources, String *targets, long encoding, bool squeezes) {
  Selector from, to;
  CodeRange *ranges = allocate_bytes((sources->length + targets->length) * sizeof *ranges);
  if (parse_selector(frame, sources, WHOLE, ranges, &from) == UNWIND ||
      parse_selector(frame, targets, from.is_negated ? WHOLE - 1 : from.size, ranges + from.count, &to) == UNWIND) {
    return UNWIND;
  }
  bool is_single_byte = string_is_single_byte(string);
  if ((!is_single_byte || squeezes) && !string_is_valid(string)) return raise_broken(frame, string);

  /* Filled on demand, since most strings are shorter than the table. Each entry is the translation plus two. */
  uint32_t known[TABLE_SIZE] = {0};
  bool is_changed = false, is_narrow = encoding_unit(encoding) == 1;
  String *result = string_allocate(string->length);
  string_describe(result, encoding, VALIDITY_UNKNOWN);
  long offset = is_narrow && !squeezes ? translate_ascii_prefix(string, &from, &to, result, &is_changed) : 0;
  for (long previous = UNSELECTED; offset < string->length;) {
    long start = offset, code = next_code(string, is_single_byte, &offset);
    long translated = code < TABLE_SIZE && known[code] ? known[code] - 2L : translate_code(&from, &to, code);
    if (code < TABLE_SIZE) known[code] = translated + 2;
    else if (squeezes && !from.has_wide) translated = UNSELECTED; /* as in CRuby, even after a "^" */
    bool is_repeat = squeezes && translated != UNSELECTED && translated == previous;
    is_changed |= translated != UNSELECTED;
    previous = translated;
    if (is_repeat) continue;
    long written = translated == UNSELECTED ? code : translated;
    if (written < 0x80 && is_narrow) string_append_byte(result, written);
    else if (translated == UNSELECTED) string_append_slice(result, string, start, offset - start);
    else string_append_codepoint(result, translated);
  }
  return is_changed ? (VALUE)result : NIL;
}
