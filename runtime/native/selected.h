/* The cheaper forms of operations that optimizer/passes/selection.py chooses. */
#pragma once

#include "collection/array.h"
#include "collection/hash.h"
#include "object/raw_slots.h"

#define MOSTLY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.97)

/* The same as comparing the slot's double with itself, but it leaves the floating-point units to the arithmetic. */
static ALWAYS_INLINE bool raw_slot_holds_float(const Object *object, long slot) {
  typedef uint32_t __attribute__((may_alias)) Half;
  uint32_t high_half = ((const Half *)&object->slots[slot])[__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__];
  return high_half << 1 < (uint32_t)(RAW_NAN >> 31);
}

/* A number needs the write barrier only in the rare case that boxing it allocates. */

static ALWAYS_INLINE void slot_store_word(Object *object, long slot, Word number) {
  if (LIKELY(fits_fixnum(number))) object->slots[slot] = box_fixnum(number);
  else store_reference(object, &object->slots[slot], bignum_from_word(number));
}

static ALWAYS_INLINE bool array_try_store_immediate(Array *array, Word index, VALUE value) {
  return LIKELY(array_overwrite(array, index, value)) || array_store_outside(array, index, value);
}

static ALWAYS_INLINE bool array_try_store_word(Array *array, Word index, Word number) {
  if (LIKELY(fits_fixnum(number)) && LIKELY(array_overwrite(array, index, box_fixnum(number)))) return true;
  return array_store_outside(array, index, box_word(number));
}

static ALWAYS_INLINE bool array_try_store_float(Array *array, Word index, double number) {
  VALUE bits = rotated_float(number);
  if (LIKELY(is_tagged_float(bits)) && LIKELY(number == number) && LIKELY(array_overwrite(array, index, bits))) return true;
  return array_store_outside(array, index, box_float(number));
}

/* A site with a constant key remembers where it last found that. Hashes that one literal made all have it there. */
static ALWAYS_INLINE HashEntry *hash_entry_near(Hash *hash, VALUE key, uint32_t *hint) {
  if (LIKELY(*hint < hash->end) && LIKELY(hash->entries[*hint].key == key)) return &hash->entries[*hint];
  long position = hash_position_of(hash, key);
  return position < 0 ? NULL : &hash->entries[*hint = position];
}

static ALWAYS_INLINE VALUE hash_lookup_near(Hash *hash, VALUE key, uint32_t *hint) {
  HashEntry *entry = hash_entry_near(hash, key, hint);
  return entry ? entry->value : UNDEFINED;
}

static ALWAYS_INLINE bool hash_try_get_near(Hash *hash, VALUE key, uint32_t *hint, VALUE *result) {
  HashEntry *entry = hash_entry_near(hash, key, hint);
  *result = entry ? entry->value : hash->fallback;
  return entry || !(hash->header.detail & HASH_HAS_DEFAULT_PROC);
}

static ALWAYS_INLINE bool hash_try_has_key_near(Hash *hash, VALUE key, uint32_t *hint, bool *result) {
  *result = hash_entry_near(hash, key, hint);
  return true;
}

static ALWAYS_INLINE bool hash_try_store_near(Hash *hash, VALUE key, VALUE value, uint32_t *hint, VALUE *result) {
  HashEntry *entry = hash->header.flags & FLAG_FROZEN ? NULL : hash_entry_near(hash, key, hint);
  if (!entry) return hash_try_store(hash, key, value, result);
  store_reference(hash, &entry->value, *result = value);
  return true;
}
