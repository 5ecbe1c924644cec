#include "object/raw_slots.h"

#include "collection/array.h"

/* The NaN's sign. The value is too wide for a payload, which is an Array that holds it. */
#define RAW_INDIRECT (1UL << 63)

static VALUE as_nan(VALUE value) { return RAW_NAN | (value & ((1UL << RAW_PAYLOAD_BITS) - 1)); }

VALUE raw_slot_content(const Object *object, long slot) {
  VALUE bits = object->slots[slot];
  if (LIKELY((bits & RAW_NAN) != RAW_NAN)) return box_float(float_from_bits(bits));
  return bits & RAW_INDIRECT ? array_get((Array *)raw_payload(bits), 0) : raw_payload(bits);
}

void raw_slot_store_slowly(Object *object, long slot, VALUE value) {
  if (is_float(value) && !__builtin_isnan(unbox_float(value))) {
    object->slots[slot] = float_bits(unbox_float(value));
    return;
  }
  bool fits = raw_payload(as_nan(value)) == value;
  VALUE payload = fits ? value : (VALUE)array_from(&value, 1);
  object->slots[slot] = as_nan(payload) | (fits ? 0 : RAW_INDIRECT);
  write_barrier(object, payload);
}

void raw_slot_store_nan(Object *object, long slot, double nan) { raw_slot_store_slowly(object, slot, box_float(nan)); }
