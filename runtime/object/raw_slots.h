/* Slots that hold a bare double, for the variables that the optimizer expects always to be Floats.
 *
 * Such a slot can still hold anything. Every other value, and a NaN too, is the payload of a NaN. So one comparison
 * tells native code that it has a number, and a wrong prediction changes no layout.
 */
#pragma once

#include "object/module.h"

#define RAW_NAN (0x7ff8UL << 48)
#define RAW_PAYLOAD_BITS 51
#define RAW_UNDEFINED (RAW_NAN | UNDEFINED)

struct Object {
  Header header;
  VALUE slots[];
};

static ALWAYS_INLINE VALUE float_bits(double number) {
  return ((union { double number; VALUE bits; }){.number = number}).bits;
}

static ALWAYS_INLINE double float_from_bits(VALUE bits) {
  return ((union { double number; VALUE bits; }){.bits = bits}).number;
}

static ALWAYS_INLINE bool is_among(uint64_t slots, long slot) {
  return UNLIKELY(slots) && slot < RAW_SLOT_LIMIT && (slots >> slot & 1);
}

static inline bool is_raw_slot(const Object *object, long slot) {
  return is_among(class_table[object->header.class_id]->raw_slots, slot);
}

/* What the collector must follow: nil for a bare double. */
static inline VALUE raw_payload(VALUE bits) {
  if (LIKELY((bits & RAW_NAN) != RAW_NAN)) return NIL;
  return (long)(bits << (64 - RAW_PAYLOAD_BITS)) >> (64 - RAW_PAYLOAD_BITS);
}

/* `undefined` if it is unassigned. */
VALUE raw_slot_content(const Object *object, long slot);

/* These leave the object's shape to the caller. */
void raw_slot_store_slowly(Object *object, long slot, VALUE value);

static ALWAYS_INLINE void raw_slot_store(Object *object, long slot, VALUE value) {
  if (LIKELY(is_tagged_float(value)) && LIKELY(!__builtin_isnan(unbox_tagged_float(value))))
    object->slots[slot] = float_bits(unbox_tagged_float(value));
  else raw_slot_store_slowly(object, slot, value);
}

void raw_slot_store_nan(Object *object, long slot, double nan) COLD;

static ALWAYS_INLINE void raw_slot_store_float(Object *object, long slot, double number) {
  if (UNLIKELY(__builtin_isnan(number))) raw_slot_store_nan(object, slot, number);
  else object->slots[slot] = float_bits(number);
}
