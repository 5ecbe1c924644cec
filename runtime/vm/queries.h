/* What the VM's handlers for the commonest methods of any object compute, as instructions/queries.py lists them. Each gives
 * `undefined` where the method has to be called. */
#pragma once

#include "object/plain_methods.h"
#include "pyrope.h"

static ALWAYS_INLINE VALUE query_kind(VALUE value, VALUE module, PlainMethod which) {
  return LIKELY(is_module(module) && has_plain(value, which)) ? box_bool(is_kind_of(value, (Module *)module)) : UNDEFINED;
}

static ALWAYS_INLINE VALUE query_is_a(VALUE value, VALUE module) { return query_kind(value, module, PLAIN_IS_A); }
static ALWAYS_INLINE VALUE query_kind_of(VALUE value, VALUE module) { return query_kind(value, module, PLAIN_KIND_OF); }

static ALWAYS_INLINE VALUE query_instance_of(VALUE value, VALUE module) {
  return LIKELY(is_module(module) && has_plain(value, PLAIN_INSTANCE_OF)) ? box_bool(class_of(value) == (Module *)module) : UNDEFINED;
}

static ALWAYS_INLINE VALUE query_class(VALUE value) { return has_plain(value, PLAIN_CLASS) ? (VALUE)class_of(value) : UNDEFINED; }
static ALWAYS_INLINE VALUE query_frozen(VALUE value) { return has_plain(value, PLAIN_FROZEN_TEST) ? box_bool(is_frozen(value)) : UNDEFINED; }
static ALWAYS_INLINE VALUE query_same(VALUE a, VALUE b) { return has_plain(a, PLAIN_IDENTITY_TEST) ? box_bool(a == b) : UNDEFINED; }

static ALWAYS_INLINE VALUE query_responds(VALUE value, VALUE name) {
  if (UNLIKELY(!is_symbol(name) || (symbol_entry(name)->flags & SYMBOL_REFINED) || !has_plain(value, PLAIN_RESPOND_TO))) return UNDEFINED;
  VALUE answer = method_availability(value, name, false);
  return answer == NIL ? UNDEFINED : answer;
}

static ALWAYS_INLINE bool is_plain_instance(VALUE value, uint32_t class_id, PlainMethod which) {
  return has_class_id(value, class_id) && has_plain(value, which);
}

static ALWAYS_INLINE VALUE query_to_s(VALUE value) { return is_plain_instance(value, CLASS_String, PLAIN_STRING_TO_S) ? value : UNDEFINED; }
static ALWAYS_INLINE VALUE query_first(VALUE list) { return is_plain_instance(list, CLASS_Array, PLAIN_ARRAY_FIRST) ? array_at((Array *)list, 0) : UNDEFINED; }
static ALWAYS_INLINE VALUE query_last(VALUE list) { return is_plain_instance(list, CLASS_Array, PLAIN_ARRAY_LAST) ? array_at((Array *)list, -1) : UNDEFINED; }

static ALWAYS_INLINE VALUE query_push(VALUE list, VALUE item) {
  Array *pushed;
  return is_plain_instance(list, CLASS_Array, PLAIN_ARRAY_PUSH) && array_try_push((Array *)list, item, &pushed) ? list : UNDEFINED;
}

static __attribute__((noinline, unused)) VALUE query_equal(VALUE a, VALUE b) {
  if (has_plain(a, PLAIN_EQUAL)) return box_bool(a == b);
  if (is_fixnum(a) && has_plain(a, PLAIN_INTEGER_EQUAL)) return is_fixnum(b) || has_plain(b, PLAIN_EQUAL) ? box_bool(a == b) : UNDEFINED;
  if (!is_plain_instance(a, CLASS_String, PLAIN_STRING_EQUAL)) return UNDEFINED;
  if (is_string(b)) return box_bool(string_equal((String *)a, (String *)b));
  return has_plain(b, PLAIN_WITHOUT_TO_STR) ? FALSE_VALUE : UNDEFINED;
}

static ALWAYS_INLINE VALUE query_unequal(VALUE a, VALUE b) {
  VALUE equal = has_plain(a, PLAIN_UNEQUAL) ? query_equal(a, b) : UNDEFINED;
  return equal == UNDEFINED ? equal : box_bool(equal == FALSE_VALUE);
}

static ALWAYS_INLINE VALUE query_case_equal(VALUE pattern, VALUE value) {
  if (is_module(pattern)) return has_plain(pattern, PLAIN_CASE_EQUAL) ? box_bool(is_kind_of(value, (Module *)pattern)) : UNDEFINED;
  bool is_plain = has_plain(pattern, PLAIN_CASE_EQUAL) || is_plain_instance(pattern, CLASS_String, PLAIN_STRING_CASE_EQUAL) ||
                  (is_fixnum(pattern) && has_plain(pattern, PLAIN_INTEGER_CASE_EQUAL));
  return is_plain ? query_equal(pattern, value) : UNDEFINED;
}
