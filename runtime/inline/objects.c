/* The rest of inline/ruby.h. Conversions and their errors are in core/internal/inline_c.rb. */
#include <stdarg.h>
#include <stdio.h>

#include "inline/boundary.h"
#include "number/integer.h"
#include "object/symbol_collection.h"
#include "string/bytes.h"

PyropeGuard *pyrope_guard;

VALUE inline_c_helper(Frame *frame, const char *name, int count, VALUE first, VALUE second) {
  VALUE helpers = constant_read(frame, class_table[CLASS_Internal], SYMBOL("InlineC"));
  if (helpers == UNWIND) return UNWIND;
  return call_method(frame, helpers, symbol_from_c(name), count, (VALUE[]){first, second}, NIL);
}

VALUE inline_c_word(Frame *frame, const char *name, VALUE value, unsigned long *result) {
  Integer integer = inline_c_helper(frame, name, 1, value, Qnil);
  if (integer == UNWIND) return PYROPE_FAILED;
  *result = integer_low_word(integer);
  return Qnil;
}

VALUE inline_c_wrong_type(Frame *frame, VALUE value, uint32_t expected_class) {
  return inline_c_helper(frame, "refuse_type", 2, value, (VALUE)class_table[expected_class]);
}

ID rb_intern(const char *name) { return symbol_intern(name, strlen(name), ENCODING_UTF8); }
VALUE ID2SYM(ID id) { return id; }
VALUE rb_ary_new(void) { return (VALUE)array_new(3); }
VALUE rb_hash_new(void) { return (VALUE)hash_new(); }

VALUE pyrope_builtin_class(const char *name) {
  VALUE found = table_get(class_table[CLASS_Object]->constants, symbol_from_c(name));
  return is_undefined(found) ? Qnil : found;
}

VALUE pyrope_path_to_class(Frame *frame, const char *path) {
  return inline_c_helper(frame, "class_at", 1, (VALUE)string_from_c(path, ENCODING_UTF8), Qnil);
}

VALUE pyrope_to_id(Frame *frame, VALUE value, ID *result) {
  *result = value;
  if (is_symbol(value)) symbol_pin(value); /* an ID may be kept in a static variable */
  return is_symbol(value) ? Qnil : inline_c_wrong_type(frame, value, CLASS_Symbol);
}

VALUE pyrope_to_string(Frame *frame, VALUE value) {
  return is_string(value) ? value : inline_c_helper(frame, "to_string", 1, value, Qnil);
}

char *pyrope_terminate(VALUE string) { return string_to_c((String *)string); }

VALUE pyrope_c_string(Frame *frame, VALUE value, char **result) {
  VALUE string = inline_c_helper(frame, "to_c_string", 1, value, Qnil);
  if (string == UNWIND) return PYROPE_FAILED;
  *result = string_to_c((String *)string);
  return Qnil;
}

VALUE pyrope_string_new(Frame *frame, const char *bytes, long length, bool is_utf8) {
  if (length < 0) return raise_error(frame, "ArgumentError", "negative string size (or size too big)");
  if (!heap_can_allocate(length)) return raise_no_memory(frame);
  String *string = string_allocate(length);
  if (bytes) memcpy(string->bytes, bytes, length);
  else memset(string->bytes, 0, length);
  string->length = length;
  string_describe(string, is_utf8 ? ENCODING_UTF8 : ENCODING_BINARY, VALIDITY_UNKNOWN);
  return (VALUE)string;
}

VALUE pyrope_string_from_c(Frame *frame, const char *text, bool is_utf8) {
  if (!text) return raise_error(frame, "ArgumentError", "NULL pointer given");
  return pyrope_string_new(frame, text, strlen(text), is_utf8);
}

VALUE pyrope_string_modify(Frame *frame, VALUE string) {
  if (!is_string(string)) return inline_c_wrong_type(frame, string, CLASS_String);
  if (check_frozen(frame, string) == UNWIND) return PYROPE_FAILED;
  string_modify((String *)string, ((String *)string)->length);
  string_forget_positions((String *)string);
  return Qnil;
}

VALUE pyrope_send(Frame *frame, VALUE receiver, ID name, int count, const VALUE *arguments) {
  return call_method(frame, receiver, name, count, arguments, NIL);
}

VALUE pyrope_raise(Frame *frame, VALUE error_class, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  String *message = length < 0 ? string_from_c(format, ENCODING_UTF8) : string_new(text, length, ENCODING_UTF8);
  if (length >= 0) free(text);
  return inline_c_helper(frame, "raise_error", 2, error_class, (VALUE)message);
}
