#include "native/frame_readers.h"

#include "native/native.h"
#include "pyrope.h"
#include "vm/image.h"

#define FILTER_BITS 4096

Symbol harmless_names[HARMLESS_NAME_COUNT];

static Array *aliases;

/* A Bloom filter of the list and the aliases. */
static uint64_t filter[FILTER_BITS / 64];

static unsigned filter_bit(Text name) {
  const uint8_t *bytes = (const uint8_t *)name.bytes;
  return name.length ? (bytes[0] * 31u + bytes[name.length - 1] * 7u + bytes[name.length / 2] * 131u + name.length * 257u) % FILTER_BITS : 0;
}

static void filter_add(Text name) { filter[filter_bit(name) / 64] |= 1UL << filter_bit(name) % 64; }

static Text text_of(VALUE name) {
  if (is_symbol(name)) return (Text){symbol_entry(name)->bytes, symbol_entry(name)->length};
  return (Text){((String *)name)->bytes, ((String *)name)->length};
}

static bool is_same_text(Text a, Text b) { return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0; }

static bool is_alias(Text name) {
  for (long index = 0; aliases && index < aliases->length; index++) {
    if (is_same_text(name, text_of(array_get(aliases, index)))) return true;
  }
  return false;
}

static Text word_after(const char *space) { return (Text){space + 1, strcspn(space + 1, " ")}; }

static bool is_listed(Text name, const char *list) {
  for (const char *space = list; space[1]; space = strchr(space + 1, ' ')) {
    if (is_same_text(name, word_after(space))) return true;
  }
  return false;
}

/* The names become lasting Symbols, so that none can take over the number of a harmless one that was collected. */
static void read_list(const char *list) {
  for (const char *space = list; space[1]; space = strchr(space + 1, ' ')) {
    Text name = word_after(space);
    filter_add(name);
    symbol_intern(name.bytes, name.length, ENCODING_UTF8);
  }
}

bool names_frame_reader_slowly(VALUE name, const char *list) {
  static bool is_read;
  if (!is_read) read_list(list);
  is_read = true;
  if (!is_symbol(name) && !is_string(name)) return false;
  Text text = text_of(name);
  unsigned bit = filter_bit(text);
  if (filter[bit / 64] >> bit % 64 & 1 && (is_listed(text, list) || is_alias(text))) return true;
  if (is_symbol(name)) *harmless_name_for(name) = name;
  return false;
}

bool unit_names_frame_reader_alias(const Unit *unit) {
  for (uint32_t index = 0; aliases && index < image_word(unit->image, IMAGE_STRING_COUNT); index++) {
    if (is_alias(unit_text(unit, index))) return true;
  }
  return false;
}

VALUE frame_reader_alias_add(Frame *frame, Symbol name) {
  (void)frame;
  if (is_alias(text_of(name))) return NIL;
  if (!aliases) {
    heap_add_root(&aliases);
    aliases = array_new(1);
  }
  array_push(aliases, name);
  *harmless_name_for(name) = FALSE_VALUE;
  filter_add(text_of(name));
  native_recheck(NIL);
  return NIL;
}
