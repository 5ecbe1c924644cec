/* Writing JSON's own kinds of value. Any other goes to the hidden methods of JSON::Ext::Generator::State. */
#include "collection/array.h"
#include "collection/hash.h"
#include "library/byte_runs.h"
#include "number/float.h"
#include "number/text.h"
#include "string/bytes.h"
#include "vm/call.h"

enum { INDENT, SPACE, SPACE_BEFORE, OBJECT_BREAK, ARRAY_BREAK };

typedef struct Writer {
  Frame *frame;
  VALUE state;
  String *output;
  String **layout; /* NULL for the compact one */
  long flags, depth, max_nesting;
} Writer;

static inline void put(Writer *writer, const char *bytes, long length) {
  String *output = writer->output;
  if (UNLIKELY(output->length + length > output->capacity)) string_make_room(output, length);
  memcpy(output->bytes + output->length, bytes, length);
  output->length += length;
}

#define PUT(writer, literal) put(writer, literal, sizeof literal - 1)

static inline void put_string(Writer *writer, String *text) { put(writer, text->bytes, text->length); }

static inline void put_fixnum(Writer *writer, VALUE integer) {
  char digits[24], *end = digits + sizeof digits;
  long number = unbox_fixnum(integer);
  char *start = write_digits_before(end, number < 0 ? -number : number, 10);
  if (number < 0) *--start = '-';
  put(writer, start, end - start);
}

static inline void put_layout(Writer *writer, int part) {
  if (writer->layout && writer->layout[part]->length > 0) put_string(writer, writer->layout[part]);
}

static inline void put_line_break(Writer *writer, int part) {
  if (!writer->layout) return;
  put_layout(writer, part);
  for (long level = 0; level < writer->depth; level++) put_layout(writer, INDENT);
}

static void put_code_escape(Writer *writer, uint32_t code) {
  if (code > 0xffff) {
    put_code_escape(writer, 0xd7c0 + (code >> 10));
    code = 0xdc00 | (code & 0x3ff);
  }
  char escape[] = "\\u0000";
  write_digits_before(escape + 6, code, 16);
  put(writer, escape, 6);
}

/* Returns where the character ends. */
static const char *put_character(Writer *writer, const char *at, const char *end) {
  static const char meanings[] = "\"\\\b\f\n\r\t/", letters[] = "\"\\bfnrt/";
  int length = character_step(ENCODING_UTF8, at, end);
  uint32_t code = length == 1 ? (uint8_t)*at : character_decode(ENCODING_UTF8, at, length);
  bool escapes_scripts = writer->flags & JSON_ESCAPES_SCRIPTS;
  const char *meaning = length == 1 ? memchr(meanings, code, sizeof meanings - 2 + escapes_scripts) : NULL;
  bool is_unsafe = (escapes_scripts && (code | 1) == 0x2029) || (length > 1 && (writer->flags & JSON_ESCAPES_NON_ASCII));
  if (meaning) put(writer, (char[]){'\\', letters[meaning - meanings]}, 2);
  else if (code < ' ' || is_unsafe) put_code_escape(writer, code);
  else put(writer, at, length);
  return at + length;
}

static const char *skip_plain(Writer *writer, const char *at, const char *end) {
  if (LIKELY(!(writer->flags & (JSON_ESCAPES_SCRIPTS | JSON_ESCAPES_NON_ASCII)))) return skip_json_text(at, end);
  while (at < end && (int8_t)*at >= ' ' && *at != '"' && *at != '\\' && *at != '/') at++;
  return at;
}

/* Whether its bytes are valid UTF-8, and mean that. */
PRIMITIVE(reads) bool is_json_text(String *text) {
  Validity validity = string_validity(text);
  return validity == VALIDITY_ASCII || (validity == VALIDITY_VALID && string_encoding(text) == ENCODING_UTF8);
}

static inline bool is_plain_text(VALUE value) {
  return has_class_id(value, CLASS_String) && is_json_text((String *)value);
}

static VALUE write_string(Writer *writer, String *text) {
  if (!is_json_text(text)) {
    VALUE converted = CALL_METHOD(writer->frame, writer->state, "%utf8", (VALUE)text);
    if (converted == UNWIND) return UNWIND;
    text = (String *)converted;
  }
  PUT(writer, "\"");
  for (const char *at = text->bytes, *end = string_end(text); at < end;) {
    const char *stop = skip_plain(writer, at, end);
    put(writer, at, stop - at);
    at = stop < end ? put_character(writer, stop, end) : end;
  }
  PUT(writer, "\"");
  return NIL;
}

static VALUE write_value(Writer *writer, VALUE value);

static VALUE enter(Writer *writer) {
  if (++writer->depth > writer->max_nesting && writer->max_nesting != 0) {
    return raise_error(writer->frame, "JSON::NestingError", "nesting of %ld is too deep. %s", writer->depth - 1,
                       "Did you try to serialize objects with circular references?");
  }
  return needs_attention() ? pay_attention(writer->frame) : NIL;
}

static void leave(Writer *writer, int part, bool has_items) {
  writer->depth--;
  if (has_items && writer->layout && writer->layout[part]->length > 0) put_line_break(writer, part);
}

static VALUE write_array(Writer *writer, Array *array) {
  if (enter(writer) == UNWIND) return UNWIND;
  PUT(writer, "[");
  long index = 0;
  for (; index < array->length; index++) {
    if (index > 0) PUT(writer, ",");
    put_line_break(writer, ARRAY_BREAK);
    if (write_value(writer, array_get(array, index)) == UNWIND) return UNWIND;
  }
  leave(writer, ARRAY_BREAK, index > 0);
  PUT(writer, "]");
  return NIL;
}

static VALUE write_member(Writer *writer, VALUE key, VALUE value) {
  put_line_break(writer, OBJECT_BREAK);
  if (is_symbol(key)) key = (VALUE)symbol_name(key);
  else if (!is_plain_text(key)) key = CALL_METHOD(writer->frame, writer->state, "%key_text", key);
  if (key == UNWIND) return UNWIND;
  VALUE status = has_class_id(key, CLASS_String) ? write_string(writer, (String *)key) : write_value(writer, key);
  if (status == UNWIND) return UNWIND;
  put_layout(writer, SPACE_BEFORE);
  PUT(writer, ":");
  put_layout(writer, SPACE);
  return write_value(writer, value);
}

static VALUE write_object(Writer *writer, Hash *hash) {
  VALUE status = enter(writer);
  uint32_t first_key_class = CLASS_None;
  bool has_mixed_keys = false;
  PUT(writer, "{");
  hash_enter(hash);
  for (long position = hash->first; status != UNWIND && position < hash->end; position++) {
    VALUE key = hash_key_at(hash, position);
    if (key == UNDEFINED) continue;
    if (first_key_class != CLASS_None) PUT(writer, ",");
    else first_key_class = class_id_of(key);
    has_mixed_keys |= class_id_of(key) != first_key_class && (is_string(key) || is_symbol(key));
    status = write_member(writer, key, hash_value_at(hash, position));
  }
  hash_leave(hash);
  if (status != UNWIND && has_mixed_keys) status = CALL_METHOD(writer->frame, writer->state, "%check_keys", (VALUE)hash);
  leave(writer, OBJECT_BREAK, first_key_class != CLASS_None);
  PUT(writer, "}");
  return status;
}

static VALUE write_other(Writer *writer, VALUE value) {
  VALUE text = CALL_METHOD(writer->frame, writer->state, "%text_for", value, box_fixnum(writer->depth));
  if (text != UNWIND) put_string(writer, (String *)text);
  return text;
}

static VALUE write_value(Writer *writer, VALUE value) {
  switch (class_id_of(value)) {
    case CLASS_String: return is_plain_text(value) ? write_string(writer, (String *)value) : write_other(writer, value);
    case CLASS_Hash: return write_object(writer, (Hash *)value);
    case CLASS_Array: return write_array(writer, (Array *)value);
    case CLASS_NilClass: PUT(writer, "null"); break;
    case CLASS_TrueClass: PUT(writer, "true"); break;
    case CLASS_FalseClass: PUT(writer, "false"); break;
    case CLASS_Integer:
      if (!is_fixnum(value)) return write_other(writer, value);
      put_fixnum(writer, value);
      break;
    case CLASS_Float:
      if (!isfinite(unbox_float(value))) return write_other(writer, value);
      put_string(writer, float_to_json(unbox_float(value)));
      break;
    default: return write_other(writer, value);
  }
  return NIL;
}

/* `layout` is nil, or an Array of five Strings that nothing changes. */
PRIMITIVE(calls)
String *json_write(Frame *frame, VALUE state, VALUE value, VALUE layout, long flags, long depth, long max_nesting) {
  String *output = string_allocate(STRING_INLINE_LIMIT);
  string_describe(output, ENCODING_UTF8, VALIDITY_UNKNOWN);
  String **parts = layout == NIL ? NULL : (String **)array_view((Array *)layout);
  Writer writer = {frame, state, output, parts, flags, depth, max_nesting};
  bool by_type = flags & JSON_TRUSTS_SUBCLASS;
  VALUE status = by_type && is_string(value)  ? write_string(&writer, (String *)value)
                 : by_type && is_hash(value)  ? write_object(&writer, (Hash *)value)
                 : by_type && is_array(value) ? write_array(&writer, (Array *)value)
                                              : write_value(&writer, value);
  return status == UNWIND ? NULL : output;
}
