/* Converting between indexes and offsets.
 *
 * A few long, valid UTF-8 texts remember their length and two recent positions, so that a loop over their indexes is
 * linear, even one that works from both ends. They are known by the address of their bytes, which copies share.
 */
#include "string/characters.h"

#define SHORTEST_REMEMBERED 48
#define BOOKMARK_COUNT 4
#define LONGEST_STEP 32

typedef struct Position {
  long index, offset;
} Position;

typedef struct Bookmark {
  const char *bytes;
  Position latest, earlier;
  Position counted; /* the end, as it was before any appends */
} Bookmark;

static Bookmark bookmarks[BOOKMARK_COUNT];

static void forget_all(bool full) {
  (void)full;
  memset(bookmarks, 0, sizeof bookmarks);
}

static void forget_beyond(Bookmark *bookmark, long offset) {
  if (bookmark->earlier.offset > offset) bookmark->earlier = (Position){0};
  if (bookmark->latest.offset > offset) bookmark->latest = bookmark->earlier;
  if (bookmark->counted.offset > offset) bookmark->counted = bookmark->latest;
}

void string_forget_positions_from(String *string, long offset) {
  for (Bookmark *bookmark = bookmarks; bookmark < bookmarks + BOOKMARK_COUNT; bookmark++) {
    if (bookmark->bytes == string->bytes) forget_beyond(bookmark, offset);
  }
}

/* A short string gets the blank one. */
static Bookmark *bookmark_of(String *string, Bookmark *blank) {
  static unsigned long taken;
  if (string->length < SHORTEST_REMEMBERED) return blank;
  for (Bookmark *bookmark = bookmarks; bookmark < bookmarks + BOOKMARK_COUNT; bookmark++) {
    if (bookmark->bytes != string->bytes) continue;
    forget_beyond(bookmark, string->length);
    return bookmark;
  }
  if (taken == 0) heap_add_weak_table(forget_all);
  Bookmark *bookmark = &bookmarks[taken++ % BOOKMARK_COUNT];
  *bookmark = (Bookmark){.bytes = string->bytes};
  return bookmark;
}

static inline long distance(Position position, long target, bool by_index) {
  return __builtin_labs((by_index ? position.index : position.offset) - target);
}

/* The known position that is closest to an index or an offset. */
static inline Position nearest(const Bookmark *bookmark, long target, bool by_index) {
  Position best = {0}, known[] = {bookmark->latest, bookmark->earlier, bookmark->counted};
  for (size_t slot = 0; slot < sizeof known / sizeof *known; slot++) {
    if (distance(known[slot], target, by_index) < distance(best, target, by_index)) best = known[slot];
  }
  return best;
}

static inline void remember(Bookmark *bookmark, Position position) {
  if (distance(bookmark->latest, position.index, true) > LONGEST_STEP) bookmark->earlier = bookmark->latest;
  bookmark->latest = position;
}

static bool is_valid_utf8(String *string) {
  return string_encoding(string) == ENCODING_UTF8 && string_is_valid(string);
}

static inline int leads_in_word(const char *at) {
  uint64_t word;
  memcpy(&word, at, sizeof word);
  uint64_t leads = (~word >> 7 | word >> 6) & 0x0101010101010101;
  return leads * 0x0101010101010101 >> 56;
}

static long count_utf8(const char *at, const char *end) {
  long count = 0;
  for (; end - at >= 8; at += 8) count += leads_in_word(at);
  for (; at < end; at++) count += !is_utf8_continuation(*at);
  return count;
}

/* These two move over `*count` characters, and leave in it how many there was no room for. */
static const char *skip_forward(String *string, const char *at, long *count) {
  const char *end = string_end(string);
  if (is_valid_utf8(string)) {
    for (; *count >= 8 && end - at >= 8; at += 8) *count -= leads_in_word(at);
    for (; at < end && (is_utf8_continuation(*at) || *count > 0); at++) *count -= !is_utf8_continuation(*at);
  } else {
    for (; *count > 0 && at < end; --*count) at += character_step(string_encoding(string), at, end);
  }
  return at;
}

static const char *skip_utf8_backward(String *string, const char *at, long *count) {
  for (; *count > 8 && at - string->bytes >= 8; at -= 8) *count -= leads_in_word(at - 8);
  while (*count > 0 && at > string->bytes) *count -= !is_utf8_continuation(*--at);
  return at;
}

static long count_by_steps(String *string, long offset) {
  long count = 0;
  for (const char *at = string->bytes; at < string->bytes + offset; count++) {
    at += character_step(string_encoding(string), at, string_end(string));
  }
  return count;
}

long string_count_characters(String *string) {
  if (!is_valid_utf8(string)) return count_by_steps(string, string->length);
  Bookmark blank = {0};
  Position *counted = &bookmark_of(string, &blank)->counted;
  counted->index += count_utf8(string->bytes + counted->offset, string_end(string));
  counted->offset = string->length;
  return counted->index;
}

long string_walk_to_index(String *string, long index) {
  if (index < 0 && (index += string_count_characters(string)) < 0) return -1;
  Bookmark blank = {0}, *bookmark = is_valid_utf8(string) ? bookmark_of(string, &blank) : &blank;
  Position from = nearest(bookmark, index, true);
  long count = distance(from, index, true);
  const char *at = string->bytes + from.offset;
  at = index >= from.index ? skip_forward(string, at, &count) : skip_utf8_backward(string, at, &count);
  if (count > 0) return -1;
  remember(bookmark, (Position){index, at - string->bytes});
  return at - string->bytes;
}

long string_index_of(String *string, long offset) {
  if (string_is_single_byte(string)) return offset;
  if (!is_valid_utf8(string)) return count_by_steps(string, offset);
  while (offset < string->length && is_utf8_continuation(string->bytes[offset])) offset++;
  Bookmark blank = {0}, *bookmark = bookmark_of(string, &blank);
  Position from = nearest(bookmark, offset, false);
  const char *known = string->bytes + from.offset, *wanted = string->bytes + offset;
  long index = from.index + (wanted >= known ? count_utf8(known, wanted) : -count_utf8(wanted, known));
  remember(bookmark, (Position){index, offset});
  return index;
}

long string_advance(String *string, long offset, Word count) {
  if (count >= string->length - offset) return string->length;
  return string_is_single_byte(string) ? offset + count
                                       : skip_forward(string, string->bytes + offset, &count) - string->bytes;
}

long string_decode(String *string, long offset) {
  const char *at = string->bytes + offset;
  int length = character_measure(string_encoding(string), at, string_end(string));
  return length < 0 ? -1L : character_decode(string_encoding(string), at, length);
}

bool string_seems_to_start_character(String *string, long offset) {
  int encoding = string_encoding(string);
  if (offset == 0 || offset % encoding_unit(encoding) != 0) return offset == 0;
  if (offset == string->length) return true;
  const char *at = string->bytes + offset;
  switch (encoding_scheme(encoding)) {
    case SCHEME_UTF8: return !is_utf8_continuation(*at);
    case SCHEME_UTF16BE: return (at[0] & 0xfc) != 0xdc;
    case SCHEME_UTF16LE: return offset + 1 == string->length || (at[1] & 0xfc) != 0xdc;
    case SCHEME_CESU8: return !is_utf8_continuation(*at) && string_is_boundary(string, offset);
    default: return string_is_boundary(string, offset);
  }
}

VALUE string_substring(String *string, Word index, Word count) {
  long start = count < 0 ? -1 : string_offset_of(string, index);
  return start < 0 ? NIL : (VALUE)string_byteslice(string, start, string_advance(string, start, count) - start);
}

PRIMITIVE(reads) bool string_is_known_valid(String *string) {
  return string_known_validity(string) == VALIDITY_ASCII || string_known_validity(string) == VALIDITY_VALID;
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
