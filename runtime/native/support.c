#include "native/support.h"

void slot_assign_first(Object *object, long slot) {
  if (slot_content(object, slot) == UNDEFINED) slot_prepare(object, slot);
}

static bool is_listed(const char *bytes, long length, const char *list) {
  for (const char *at = list; at[1]; at = strchr(at + 1, ' ')) {
    if ((long)strcspn(at + 1, " ") == length && memcmp(at + 1, bytes, length) == 0) return true;
  }
  return false;
}

static unsigned signature_of(const char *bytes, long length) {
  return ((uint8_t)bytes[0] * 31u + (uint8_t)bytes[length - 1] * 7u + (uint8_t)bytes[length / 2] * 131u + length * 257u) % 4096;
}

bool is_name_among(VALUE name, const char *list) {
  /* A Bloom filter of the list, which is the same at every call. */
  static uint64_t filter[4096 / 64];
  static bool is_read;
  for (const char *at = list; !is_read && at[1]; at = strchr(at + 1, ' ')) {
    unsigned bit = signature_of(at + 1, strcspn(at + 1, " "));
    filter[bit / 64] |= 1UL << bit % 64;
  }
  is_read = true;
  if (is_array(name) && ((Array *)name)->length > 0) name = array_get((Array *)name, 0);
  if (!is_symbol(name) && !is_string(name)) return false;
  const char *bytes = is_symbol(name) ? symbol_entry(name)->bytes : ((String *)name)->bytes;
  long length = is_symbol(name) ? symbol_entry(name)->length : ((String *)name)->length;
  if (length == 0) return false;
  unsigned bit = signature_of(bytes, length);
  return filter[bit / 64] >> bit % 64 & 1 && is_listed(bytes, length, list);
}
