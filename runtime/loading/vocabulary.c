/* The words that the core and the loaded files have. Text that is made only of those gives away no secret. */
#include "pyrope.h"
#include "vm/image.h"

#define LARGEST_PLAIN_NUMBER 1024
#define MOST_SUFFIX_DIGITS 3

/* Their hash codes, as keys. */
static Hash *words;

static bool is_digit(uint8_t byte) { return byte >= '0' && byte <= '9'; }
static bool is_in_word(uint8_t byte) { return is_digit(byte) || byte >= 0x80 || ((byte | 32) >= 'a' && (byte | 32) <= 'z'); }

/* Takes the next word off the front of the text. Its length is zero at the end. */
static Text next_word(Text *text) {
  const char *start = text->bytes, *end = start + text->length;
  while (start < end && !is_in_word(*start)) start++;
  const char *stop = start;
  while (stop < end && is_in_word(*stop)) stop++;
  *text = (Text){stop, end - stop};
  return (Text){start, stop - start};
}

/* Case makes no difference. */
static VALUE code_of(Text word) {
  uint64_t code = 0;
  for (long index = 0; index < word.length; index++) code = (code ^ (uint8_t)(word.bytes[index] | 32)) * 0x100000001b3 + 1;
  return box_fixnum(code >> 2);
}

static void learn(const uint8_t *image) {
  for (uint32_t index = 0; index < image_word(image, IMAGE_STRING_COUNT); index++) {
    Text text = unit_text(&(Unit){.image = image}, index);
    for (Text word; (word = next_word(&text)).length;) table_set(words, code_of(word), TRUE_VALUE);
  }
}

/* Adds the names and strings of these codes' units. */
PRIMITIVE(writes) void vocabulary_extend(Array *codes) {
  if (!words) {
    heap_add_root(&words);
    words = table_new();
    for (int number = 0; number < core_unit_count; number++) learn(core_units[number].image);
  }
  for (long index = 0; index < array_length(codes); index++) learn(((Code *)array_get(codes, index))->unit->image);
}

/* A small number counts, alone or after a word, as generated names have them. */
static bool is_known(Text word) {
  if (table_get(words, code_of(word)) != UNDEFINED) return true;
  long number = 0, digits = 0;
  for (long unit = 1; word.length > 0 && digits <= MOST_SUFFIX_DIGITS && is_digit(word.bytes[word.length - 1]); unit *= 10, digits++)
    number += unit * (word.bytes[--word.length] - '0');
  return number <= LARGEST_PLAIN_NUMBER && (word.length == 0 || table_get(words, code_of(word)) != UNDEFINED);
}

/* Call `vocabulary_extend` first. */
PRIMITIVE(reads) bool is_in_vocabulary(String *source) {
  Text text = {source->bytes, source->length};
  for (Text word; (word = next_word(&text)).length;) {
    if (!is_known(word)) return false;
  }
  return true;
}
