#include "pyrope.h"

VALUE range_new(Frame *frame, VALUE first, VALUE last, bool exclusive) {
  bool is_plain = (is_fixnum(first) || is_nil(first)) && (is_fixnum(last) || is_nil(last));
  if (!is_plain && CALL_RUNTIME(frame, "check_range_ends", first, last) == UNWIND) return UNWIND;
  Object *range = object_new(CLASS_Range, RANGE_SLOT_COUNT);
  range->header.flags = FLAG_FROZEN;
  range->header.detail = RANGE_SLOT_COUNT;
  range->slots[RANGE_BEGIN] = first;
  range->slots[RANGE_END] = last;
  range->slots[RANGE_EXCLUSIVE] = box_bool(exclusive);
  return (VALUE)range;
}
