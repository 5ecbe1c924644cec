/* The functions of inline/ruby.h that hot loops use. A program with inline C compiles this file again, with
 * PYROPE_INLINE set, so that the link-time optimizer can cancel their boxing against that of native code. */
#include "inline/boundary.h"
#include "number/integer.h"

PYROPE_HOT bool FIXNUM_P(VALUE value) { return is_fixnum(value); }
PYROPE_HOT bool SYMBOL_P(VALUE value) { return is_symbol(value); }
PYROPE_HOT bool RB_INTEGER_TYPE_P(VALUE value) { return is_integer(value); }
PYROPE_HOT bool RB_FLOAT_TYPE_P(VALUE value) { return is_float(value); }

PYROPE_HOT long FIX2LONG(VALUE fixnum) { return unbox_fixnum(fixnum); }
PYROPE_HOT VALUE LONG2NUM(long number) { return box_word(number); }
PYROPE_HOT VALUE DBL2NUM(double number) { return box_float(number); }

PYROPE_HOT VALUE ULONG2NUM(unsigned long number) {
  return LIKELY(number <= FIXNUM_MAX) ? box_fixnum(number) : integer_from_unsigned(number);
}

PYROPE_HOT VALUE rb_obj_class(VALUE value) { return (VALUE)class_of(value); }
PYROPE_HOT VALUE rb_obj_frozen_p(VALUE value) { return RBOOL(is_frozen(value)); }

/* The slow path gets a variable of its own, so that the caller's can stay in a register. */
#define INTEGER_CONVERSION(function, type, helper, lowest, highest) \
  PYROPE_HOT VALUE function(Frame *frame, VALUE value, type *result) { \
    if (LIKELY(is_fixnum(value) && unbox_fixnum(value) >= (lowest) && unbox_fixnum(value) <= (highest))) { \
      *result = unbox_fixnum(value); \
      return Qnil; \
    } \
    unsigned long word = 0; \
    VALUE status = inline_c_word(frame, helper, value, &word); \
    *result = word; \
    return status; \
  }

INTEGER_CONVERSION(pyrope_to_long, long, "to_long", FIXNUM_MIN, FIXNUM_MAX)
INTEGER_CONVERSION(pyrope_to_unsigned_long, unsigned long, "to_unsigned_long", FIXNUM_MIN, FIXNUM_MAX)
INTEGER_CONVERSION(pyrope_to_int, int, "to_c_int", INT32_MIN, INT32_MAX)
INTEGER_CONVERSION(pyrope_to_unsigned_int, unsigned, "to_unsigned_int", INT32_MIN, UINT32_MAX)

PYROPE_HOT VALUE pyrope_to_double(Frame *frame, VALUE value, double *result) {
  if (is_fixnum(value)) {
    *result = unbox_fixnum(value);
    return Qnil;
  }
  if (UNLIKELY(!is_tagged_float(value) && !is_float(value))) {
    value = inline_c_helper(frame, "to_double", 1, value, Qnil);
    if (value == UNWIND) return PYROPE_FAILED;
  }
  *result = unbox_float(value);
  return Qnil;
}

#define REQUIRE(class, test, value) \
  if (UNLIKELY(!test(value))) { \
    inline_c_wrong_type(frame, value, CLASS_##class); \
    return PYROPE_FAILED; \
  }

PYROPE_HOT VALUE pyrope_bytes_of(Frame *frame, VALUE string, char **result) {
  REQUIRE(String, is_string, string);
  String *text = (String *)string;
  bool is_terminated =
      text->length < text->capacity && string_encoding(text) <= ENCODING_US_ASCII && text->bytes[text->length] == '\0';
  *result = LIKELY(is_terminated) ? text->bytes : pyrope_terminate(string);
  return Qnil;
}

PYROPE_HOT VALUE pyrope_string_length(Frame *frame, VALUE string, long *result) {
  REQUIRE(String, is_string, string);
  *result = string_bytesize((String *)string);
  return Qnil;
}

PYROPE_HOT VALUE pyrope_array_length(Frame *frame, VALUE array, long *result) {
  REQUIRE(Array, is_array, array);
  *result = array_length((Array *)array);
  return Qnil;
}

PYROPE_HOT VALUE pyrope_array_entry(Frame *frame, VALUE array, long index) {
  REQUIRE(Array, is_array, array);
  return array_at((Array *)array, index);
}

PYROPE_HOT VALUE pyrope_array_store(Frame *frame, VALUE array, long index, VALUE value) {
  REQUIRE(Array, is_array, array);
  VALUE stored;
  if (LIKELY(array_try_store((Array *)array, index, value, &stored))) return Qnil;
  return CALL_METHOD(frame, array, "[]=", box_word(index), value);
}

PYROPE_HOT VALUE pyrope_array_push(Frame *frame, VALUE array, VALUE value) {
  REQUIRE(Array, is_array, array);
  if (check_frozen(frame, array) == UNWIND) return PYROPE_FAILED;
  array_push((Array *)array, value);
  return array;
}
