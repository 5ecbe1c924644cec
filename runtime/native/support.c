#include "native/support.h"

void slot_assign_first(Object *object, long slot) {
  if (slot_content(object, slot) == UNDEFINED) slot_prepare(object, slot);
}

bool is_name_among(VALUE name, const char *list) {
  /* For each first letter, the lengths that the list has. It is the same list at every call. */
  static uint32_t lengths[32];
  static bool is_read;
  for (const char *at = list; !is_read && at[1]; at = strchr(at + 1, ' ')) lengths[at[1] & 31] |= 1u << (strcspn(at + 1, " ") & 31);
  is_read = true;
  if (is_array(name) && ((Array *)name)->length > 0) name = array_get((Array *)name, 0);
  if (!is_symbol(name) && !is_string(name)) return false;
  const char *bytes = is_symbol(name) ? symbol_entry(name)->bytes : ((String *)name)->bytes;
  long length = is_symbol(name) ? symbol_entry(name)->length : ((String *)name)->length;
  if (length == 0 || length > 31 || !(lengths[bytes[0] & 31] >> length & 1)) return false;
  for (const char *at = list; at[1]; at = strchr(at + 1, ' ')) {
    if ((long)strcspn(at + 1, " ") == length && memcmp(at + 1, bytes, length) == 0) return true;
  }
  return false;
}
