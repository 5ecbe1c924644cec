#include "string/shortcuts.h"

#include "collection/range.h"
#include "object/ivar.h"

bool string_try_join(String *string, String *other, String **result) {
  long encoding = string_common_encoding(string, other);
  if (encoding < 0 || !heap_can_allocate(string->length + other->length)) return false;
  String *joined = *result = string_allocate(string->length + other->length);
  copy_bytes(copy_bytes(joined->bytes, string->bytes, string->length), other->bytes, other->length);
  joined->length = string->length + other->length;
  Validity first = string_known_validity(string), second = string_known_validity(other);
  Validity worse = first > second ? first : second;
  string_describe(joined, encoding, first && second && worse != VALIDITY_BROKEN ? worse : VALIDITY_UNKNOWN);
  return true;
}

/* Where a range with this end stops. */
static long offset_after(String *string, long last, bool is_exclusive) {
  long stop = string_offset_of(string, last);
  if (stop < 0) return last < 0 ? 0 : string->length;
  return is_exclusive ? stop : string_advance(string, stop, 1);
}

bool string_try_slice(String *string, Object *range, VALUE *result) {
  VALUE first = slot_read(range, RANGE_BEGIN), last = slot_read(range, RANGE_END);
  if ((!is_fixnum(first) && first != NIL) || (!is_fixnum(last) && last != NIL)) return false;
  long start = first == NIL ? 0 : string_offset_of(string, unbox_fixnum(first)), stop = string->length;
  if (last != NIL) stop = offset_after(string, unbox_fixnum(last), is_truthy(slot_read(range, RANGE_EXCLUSIVE)));
  *result = start < 0 ? NIL : (VALUE)string_byteslice(string, start, stop > start ? stop - start : 0);
  return true;
}
