/* Quick passes over an Array's plainest items. Each stops, or fails, at the first item that could make Ruby code
 * run. */
#include "collection/hash_code.h"
#include "collection/queries.h"
#include "number/integer.h"
#include "object/symbol.h"
#include "string/bytes.h"
#include "vm/operators.h"

#define FEW_ITEMS 32

static bool is_plain_string(VALUE value) { return has_class_id(value, CLASS_String); }

/* The first index from `start` at which the two arrays may differ. */
PRIMITIVE(reads) long array_skip_same(Array *array, Array *other, long start) {
  long length = array->length < other->length ? array->length : other->length;
  while (start < length && array->items[start] == other->items[start]) start++;
  return start;
}

/* The first index from `start` at which `<=>` may tell the two arrays apart. */
PRIMITIVE(reads) long array_skip_tied(Array *array, Array *other, long start) {
  long length = array->length < other->length ? array->length : other->length;
  if (!has_core_method(box_fixnum(0), SYMBOL("<=>"))) return start;
  while (start < length && array->items[start] == other->items[start] && is_fixnum(array->items[start])) start++;
  return start;
}

/* The first index from `start` whose item may be `==` to the value. */
PRIMITIVE(reads) long array_skip_unequal(Array *array, VALUE value, long start) {
  const VALUE *items = array->items;
  long length = array->length;
  if (start >= length || !has_core_method(items[start], SYMBOL("=="))) return start;
  if (is_fixnum(value)) {
    while (start < length && is_fixnum(items[start]) && items[start] != value) start++;
  } else if (is_symbol(value)) {
    while (start < length && is_symbol(items[start]) && items[start] != value) start++;
  } else if (is_string(value)) {
    while (start < length && is_plain_string(items[start]) && !string_equal((String *)items[start], (String *)value))
      start++;
  }
  return start;
}

/* The first item that is not a String, or nil. */
PRIMITIVE(reads, result = array.elements, result = missing) VALUE array_first_other_than_string(Array *array) {
  for (long index = 0; index < array->length; index++) {
    if (!is_string(array->items[index])) return array->items[index];
  }
  return NIL;
}

/* Whether an item is `eql?` to the key. */
PRIMITIVE(reads, partial) bool array_try_has_key(Array *array, VALUE key, bool *result) {
  const VALUE *items = array->items, *end = items + array->length;
  if (is_its_own_key(key)) {
    while (items < end && *items != key) items++;
  } else if (is_plain_string(key) && has_core_method(key, SYMBOL("eql?"))) {
    while (items < end && !plain_keys_equal(key, *items)) items++;
  } else {
    return false;
  }
  *result = items < end;
  return true;
}

PRIMITIVE(reads, partial) bool array_try_sum(Array *array, Word initial, Word *result) {
  for (long index = 0; index < array->length; index++) {
    VALUE item = array->items[index];
    if (!is_fixnum(item) || !word_add(initial, unbox_fixnum(item), &initial)) return false;
  }
  *result = initial;
  return true;
}

/* The first of the greatest items if `side` is 1, and of the least if it is -1. They must be all fixnums or all
 * Floats. */
PRIMITIVE(reads, partial, result = array.elements) bool array_try_extreme(Array *array, long side, VALUE *result) {
  const VALUE *items = array->items, *end = items + array->length;
  if (items == end || !has_core_method(*items, SYMBOL("<=>"))) return false;
  VALUE best = *items;
  if (is_fixnum(best)) {
    VALUE flip = side > 0 ? 0 : ~0UL; /* reverses the order */
    long greatest = INT64_MIN;
    for (; items < end && is_fixnum(*items); items++) {
      long rank = *items ^ flip;
      greatest = rank > greatest ? rank : greatest;
    }
    best = greatest ^ flip;
  } else {
    for (; items < end && is_float(*items) && !__builtin_isnan(unbox_float(*items)); items++) {
      if (unbox_float(*items) * side > unbox_float(best) * side) best = *items;
    }
  }
  *result = best;
  return items == end;
}

/* `array.join(separator)`, if all are Strings that are ASCII or valid in the first one's encoding. `separator` may be nil. */
PRIMITIVE(allocates, partial) bool array_try_join(Array *array, VALUE separator, String **result) {
  const VALUE *items = array->items;
  long count = array->length;
  if (count == 0 || !is_string(items[0]) || string_encoding((String *)items[0]) > ENCODING_US_ASCII) return false;
  const String *between = is_string(separator) ? (String *)separator : &(String){0};
  if (between->length > STRING_INLINE_LIMIT || (between->length && !string_is_ascii((String *)between))) return false;
  long encoding = string_encoding((String *)items[0]), length = (count - 1) * between->length;
  Validity validity = VALIDITY_ASCII;
  for (long index = 0; index < count; index++) {
    String *item = (String *)items[index];
    if (!is_string(items[index]) || __builtin_add_overflow(length, item->length, &length)) return false;
    if (LIKELY(string_is_ascii(item))) continue;
    if (string_encoding(item) != encoding || !string_is_valid(item)) return false;
    validity = VALIDITY_VALID;
  }
  if (!heap_can_allocate(length)) return false;
  String *joined = *result = string_allocate(length);
  char *at = joined->bytes;
  for (long index = 0; index < count; index++) {
    if (index > 0) at = copy_bytes(at, between->bytes, between->length);
    at = copy_bytes(at, ((String *)items[index])->bytes, ((String *)items[index])->length);
  }
  joined->length = length;
  string_describe(joined, encoding, validity);
  return true;
}

/* Appends the Strings and fixnums from `start` on, each after the separator, which may be nil. Returns where it
 * stopped. */
PRIMITIVE(writes) long string_append_items(String *text, Array *array, long start, VALUE separator) {
  bool prints_fixnums = has_core_method(box_fixnum(0), SYMBOL("to_s"));
  for (; start < array->length; start++) {
    VALUE item = array->items[start];
    if (is_fixnum(item) && prints_fixnums) item = (VALUE)integer_to_string(item, 10);
    long length = text->length;
    if (!is_string(item) || (is_string(separator) && !string_append(text, (String *)separator))) break;
    if (string_append(text, (String *)item)) continue;
    string_keep(text, 0, length);
    break;
  }
  return start;
}

PRIMITIVE(allocates, result.elements = array.elements) Array *array_without_nil(Array *array) {
  Array *result = array_new(array->length);
  for (long index = 0; index < array->length; index++) {
    if (array->items[index] != NIL) array_push(result, array->items[index]);
  }
  return result;
}

/* The items at the first `count` of the indexes, which must be in range. */
PRIMITIVE(allocates, result.elements = array.elements) Array *array_pick(Array *array, Array *indexes, long count) {
  Array *result = array_new(count);
  for (long place = 0; place < count; place++) array_push(result, array->items[unbox_fixnum(indexes->items[place])]);
  return result;
}

/* The `count` greatest items if `side` is 1, or least if it is -1, the best first. They must be fixnums, and few. */
PRIMITIVE(allocates, partial, result.elements = array.elements)
bool array_try_leading(Array *array, long count, long side, Array **result) {
  if (count < 1 || count > FEW_ITEMS || !has_core_method(box_fixnum(0), SYMBOL("<=>"))) return false;
  VALUE best[FEW_ITEMS], flip = side > 0 ? 0 : ~0UL;
  long found = 0;
  for (long index = 0; index < array->length; index++) {
    VALUE item = array->items[index];
    if (!is_fixnum(item)) return false;
    if (found == count && (long)(item ^ flip) <= (long)(best[count - 1] ^ flip)) continue;
    long place = found < count ? found++ : count - 1;
    for (; place > 0 && (long)(item ^ flip) > (long)(best[place - 1] ^ flip); place--) best[place] = best[place - 1];
    best[place] = item;
  }
  *result = array_from(best, found);
  return true;
}

/* `visits` has a kind, an object and a partner for each. */
PRIMITIVE(reads) bool visits_include(Array *visits, VALUE kind, VALUE object, VALUE partner) {
  for (const VALUE *each = visits->items; each < visits->items + visits->length; each += 3) {
    if (each[1] == object && each[0] == kind && each[2] == partner) return true;
  }
  return false;
}
