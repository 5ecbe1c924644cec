/* Converting between indexes and offsets.
 *
 * A few long, valid UTF-8 strings remember their last position and their length, so that a loop over their indexes is
 * linear. Appending leaves both true of the part that they describe.
 */
#include "string/characters.h"

#define SHORTEST_REMEMBERED 48
#define BOOKMARK_COUNT 4

typedef struct Bookmark {
  String *string;
  long index, offset;
  long counted_characters, counted_bytes;
} Bookmark;

static Bookmark bookmarks[BOOKMARK_COUNT];

static void forget_all(bool full) {
  (void)full;
  memset(bookmarks, 0, sizeof bookmarks);
}

void string_forget_positions_from(String *string, long offset) {
  for (Bookmark *bookmark = bookmarks; bookmark < bookmarks + BOOKMARK_COUNT; bookmark++) {
    if (bookmark->string != string) continue;
    if (bookmark->offset > offset) bookmark->index = bookmark->offset = 0;
    if (bookmark->counted_bytes <= offset) continue;
    bookmark->counted_characters = bookmark->index;
    bookmark->counted_bytes = bookmark->offset;
  }
}

/* A short string gets the blank one. */
static Bookmark *bookmark_of(String *string, Bookmark *blank) {
  static unsigned long taken;
  if (string->length < SHORTEST_REMEMBERED) return blank;
  for (int slot = 0; slot < BOOKMARK_COUNT; slot++) {
    if (bookmarks[slot].string == string) return &bookmarks[slot];
  }
  if (taken == 0) heap_add_weak_table(forget_all);
  Bookmark *bookmark = &bookmarks[taken++ % BOOKMARK_COUNT];
  *bookmark = (Bookmark){.string = string};
  return bookmark;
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
  Bookmark blank = {0}, *bookmark = bookmark_of(string, &blank);
  bookmark->counted_characters += count_utf8(string->bytes + bookmark->counted_bytes, string_end(string));
  bookmark->counted_bytes = string->length;
  return bookmark->counted_characters;
}

long string_walk_to_index(String *string, long index) {
  if (index < 0 && (index += string_count_characters(string)) < 0) return -1;
  Bookmark blank = {0}, *bookmark = is_valid_utf8(string) ? bookmark_of(string, &blank) : &blank;
  long from_index = bookmark->index, from_offset = bookmark->offset;
  if (index < from_index / 2) {
    from_index = from_offset = 0;
  } else if (__builtin_labs(bookmark->counted_characters - index) < __builtin_labs(from_index - index)) {
    from_index = bookmark->counted_characters;
    from_offset = bookmark->counted_bytes;
  }
  long count = __builtin_labs(index - from_index);
  const char *at =
      (index >= from_index ? skip_forward : skip_utf8_backward)(string, string->bytes + from_offset, &count);
  if (count > 0) return -1;
  bookmark->index = index;
  return bookmark->offset = at - string->bytes;
}

long string_index_of(String *string, long offset) {
  if (string_is_single_byte(string)) return offset;
  if (!is_valid_utf8(string)) return count_by_steps(string, offset);
  while (offset < string->length && is_utf8_continuation(string->bytes[offset])) offset++;
  Bookmark blank = {0}, *bookmark = bookmark_of(string, &blank);
  if (offset < bookmark->offset / 2) bookmark->index = bookmark->offset = 0;
  const char *from = string->bytes + bookmark->offset, *to = string->bytes + offset;
  bookmark->offset = offset;
  return bookmark->index += to >= from ? count_utf8(from, to) : -count_utf8(to, from);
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

VALUE string_substring(String *string, Word index, Word count) {
  long start = count < 0 ? -1 : string_offset_of(string, index);
  return start < 0 ? NIL : (VALUE)string_byteslice(string, start, string_advance(string, start, count) - start);
}
