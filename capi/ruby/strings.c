/* Making Strings, and changing their bytes.
 *
 * A String's bytes get their final NUL only when C asks for them. But C may be filling the room after the bytes, to set
 * the length later, and a NUL would then spoil its work. So a String whose room is lent to C has FLAG_C_ACCESS, and a
 * stamp of its length at the end of that room. Once Ruby changes the length the stamp no longer fits.
 */
#include "boundary.h"

typedef uint32_t Stamp;

/* For the widest NUL and the stamp. */
#define RESERVED (4 + (long)sizeof(Stamp))

/* The length that it can be given with no harm to the stamp. */
static inline long lendable(const String *string) {
  return string->capacity - (string_encoding((String *)string) <= ENCODING_US_ASCII ? RESERVED - 3 : RESERVED);
}

static inline Stamp stamp_for(const String *string) { return (Stamp)string->length * 2654435761U + 0x9e3779b9U; }

static inline void end_with_nul(String *string) {
  if (LIKELY(string->capacity - string->length >= 4)) memset(string->bytes + string->length, 0, 4);
  else string_to_c(string);
}

static inline void lend(String *string) {
  Stamp stamp = stamp_for(string);
  memcpy(string->bytes + string->capacity - sizeof stamp, &stamp, sizeof stamp);
  string->header.flags |= FLAG_C_ACCESS;
}

static inline bool is_lent(const String *string) {
  if (!(string->header.flags & FLAG_C_ACCESS) || string->length > lendable(string)) return false;
  Stamp stamp;
  memcpy(&stamp, string->bytes + string->capacity - sizeof stamp, sizeof stamp);
  return stamp == stamp_for(string);
}

static inline void check_size(long size) {
  if (UNLIKELY(size < 0)) rb_raise(rb_eArgError, "negative string size (or size too big)");
  if (UNLIKELY(size > FIXNUM_MAX || !heap_can_allocate(size))) rb_memerror();
}

/* Makes the bytes its own, with room for this many, and keeps what C has written beyond the length. */
static void lend_room(String *string, long capacity) {
  check_size(capacity);
  if (capacity < string->length) capacity = string->length;
  bool was_lent = is_lent(string);
  if (capacity > lendable(string)) {
    long length = string->length;
    if (was_lent) string->length = lendable(string);
    string_reserve(string, capacity + RESERVED);
    string->length = length;
  }
  if (!was_lent) end_with_nul(string);
  lend(string);
}

/* An empty String gets room before C has its pointer, so that `rb_str_capacity` need not move the bytes. */
static inline long room_for(long length) { return (length ? length : 1) + RESERVED; }

API char *pyrope_string_bytes(VALUE string) {
  String *text = (String *)string;
  if (is_lent(text)) return text->bytes;
  if (text->length == 0) string_reserve(text, room_for(0));
  return string_to_c(text);
}

VALUE capi_string_new(const char *bytes, long length, int encoding) {
  check_size(length);
  String *string = string_allocate(bytes && length && encoding <= ENCODING_US_ASCII ? length + 1 : room_for(length));
  string->length = length;
  string_describe(string, encoding, VALIDITY_UNKNOWN);
  if (LIKELY(bytes)) {
    memcpy(string->bytes, bytes, length);
    string->bytes[length] = '\0';
  } else {
    memset(string->bytes, 0, length + 4);
    lend(string);
  }
  return (VALUE)string;
}

static inline long length_of(const char *text) {
  if (UNLIKELY(!text)) rb_raise(rb_eArgError, "NULL pointer given");
  return strlen(text);
}

API VALUE rb_str_new(const char *bytes, long length) { return capi_string_new(bytes, length, ENCODING_BINARY); }
API VALUE rb_utf8_str_new(const char *bytes, long length) { return capi_string_new(bytes, length, ENCODING_UTF8); }
API VALUE rb_usascii_str_new(const char *bytes, long length) { return capi_string_new(bytes, length, ENCODING_US_ASCII); }
API VALUE rb_str_new_cstr(const char *text) { return rb_str_new(text, length_of(text)); }
API VALUE rb_utf8_str_new_cstr(const char *text) { return rb_utf8_str_new(text, length_of(text)); }
API VALUE rb_usascii_str_new_cstr(const char *text) { return rb_usascii_str_new(text, length_of(text)); }
API VALUE rb_str_new_static(const char *bytes, long length) { return rb_str_new(bytes, length); }
API VALUE rb_utf8_str_new_static(const char *bytes, long length) { return rb_utf8_str_new(bytes, length); }
API VALUE rb_usascii_str_new_static(const char *bytes, long length) { return rb_usascii_str_new(bytes, length); }
API VALUE rb_external_str_new(const char *bytes, long length) { return rb_external_str_new_with_enc(bytes, length, rb_default_external_encoding()); }
API VALUE rb_locale_str_new(const char *bytes, long length) { return rb_external_str_new_with_enc(bytes, length, rb_locale_encoding()); }
API VALUE rb_filesystem_str_new(const char *bytes, long length) { return rb_external_str_new(bytes, length); }
API VALUE rb_external_str_new_cstr(const char *text) { return rb_external_str_new(text, length_of(text)); }
API VALUE rb_locale_str_new_cstr(const char *text) { return rb_locale_str_new(text, length_of(text)); }
API VALUE rb_filesystem_str_new_cstr(const char *text) { return rb_external_str_new_cstr(text); }
API VALUE rb_str_buf_new_cstr(const char *text) { return rb_str_new_cstr(text); }
API VALUE rb_str_tmp_new(long length) { return rb_str_new(NULL, length); }

API VALUE rb_str_buf_new(long capacity) {
  if (capacity < 0) capacity = 0;
  check_size(capacity);
  String *string = string_allocate(room_for(capacity));
  end_with_nul(string);
  lend(string);
  return (VALUE)string;
}

static VALUE with_class_of(VALUE copy, VALUE original) {
  if (UNLIKELY(class_id_of(original) != CLASS_String)) header_of(copy)->class_id = class_of(original)->id;
  return copy;
}

API VALUE rb_str_new_with_class(VALUE model, const char *bytes, long length) { return with_class_of(rb_str_new(bytes, length), model); }
API VALUE rb_str_resurrect(VALUE string) { return (VALUE)string_copy(capi_string(string)); }
API VALUE rb_str_dup(VALUE string) { return with_class_of(rb_str_resurrect(string), string); }
API VALUE rb_str_new_shared(VALUE string) { return rb_str_dup(string); }
API VALUE rb_str_new_frozen(VALUE string) { return is_frozen(string) ? string : freeze(rb_str_dup(string)); }
API VALUE rb_str_dup_frozen(VALUE string) { return rb_str_new_frozen(string); }
API VALUE rb_str_freeze(VALUE string) { return object_freeze(string); }
API VALUE rb_str_subseq(VALUE string, long start, long count) { return (VALUE)string_byteslice(capi_string(string), start, count); }

API VALUE rb_str_substr(VALUE string, long start, long count) {
  String *text = capi_string(string);
  if (start < 0 || start > text->length || count < 0 || !string_is_single_byte(text)) return RUBY("substring", string, box_word(start), box_word(count));
  return (VALUE)string_byteslice(text, start, count < text->length - start ? count : text->length - start);
}

API VALUE rb_interned_str(const char *bytes, long length) {
  return (VALUE)string_intern(bytes, length, skip_ascii(bytes, bytes + length) == bytes + length ? ENCODING_US_ASCII : ENCODING_BINARY);
}

API VALUE rb_interned_str_cstr(const char *text) { return rb_interned_str(text, length_of(text)); }

static inline String *changeable(VALUE string) {
  String *text = capi_string(string);
  rb_check_frozen_inline(string);
  return text;
}

static inline void forget_contents(String *string) {
  if (string_known_validity(string) != VALIDITY_UNKNOWN) string_set_validity(string, VALIDITY_UNKNOWN);
}

API void rb_str_modify(VALUE string) {
  String *text = changeable(string);
  if (text->capacity <= 0) string_reserve(text, text->length + 4);
  forget_contents(text);
}

API void rb_str_modify_expand(VALUE string, long added) {
  String *text = changeable(string);
  if (added < 0) rb_raise(rb_eArgError, "negative expanding string size");
  if (added >= LONG_MAX - text->length) rb_raise(rb_eArgError, "string size too big");
  lend_room(text, text->length + added);
  forget_contents(text);
}

/* It is never 0, since extensions double it until it is enough. */
API size_t rb_str_capacity(VALUE string) {
  String *text = capi_string(string);
  if (text->length > 0 && text->length > lendable(text)) return text->length;
  lend_room(text, 1);
  return lendable(text);
}

static void set_length(String *string, long length) {
  bool was_lent = is_lent(string);
  string->length = length;
  forget_contents(string);
  if (LIKELY(string_encoding(string) <= ENCODING_US_ASCII && length < string->capacity)) string->bytes[length] = '\0';
  else string_to_c(string);
  if (was_lent && length <= lendable(string)) lend(string);
}

API void rb_str_set_len(VALUE string, long length) {
  String *text = changeable(string);
  if (UNLIKELY(text->capacity <= 0)) string_reserve(text, (text->capacity < 0 ? -text->capacity : text->length) + 1);
  if (UNLIKELY(length < 0 || length > text->capacity)) rb_bug("probable buffer overflow: %ld for %ld", length, text->capacity);
  bool has_spare_end = text->length + (long)sizeof(Stamp) < text->capacity && length <= lendable(text);
  set_length(text, length);
  if (has_spare_end) lend(text);
}

API VALUE rb_str_resize(VALUE string, long length) {
  check_size(length);
  String *text = changeable(string);
  long written = is_lent(text) ? lendable(text) : text->length;
  if (length > text->length || text->capacity <= 0) lend_room(text, length);
  if (length > written) memset(text->bytes + written, 0, length - written); /* or an older object would show through */
  set_length(text, length);
  return string;
}

API VALUE rb_str_cat(VALUE string, const char *bytes, long length) {
  if (length == 0) return string;
  check_size(length);
  String *text = changeable(string);
  if (UNLIKELY(text->length + length >= text->capacity)) string_reserve(text, text->length + length + 1);
  if (LIKELY(bytes)) memmove(text->bytes + text->length, bytes, length);
  set_length(text, text->length + length);
  return string;
}

API VALUE rb_str_cat_cstr(VALUE string, const char *text) { return rb_str_cat(string, text, length_of(text)); }
API VALUE rb_str_cat2(VALUE string, const char *text) { return rb_str_cat_cstr(string, text); }
API VALUE rb_str_buf_cat(VALUE string, const char *bytes, long length) { return rb_str_cat(string, bytes, length); }
API VALUE rb_str_buf_cat2(VALUE string, const char *text) { return rb_str_cat_cstr(string, text); }

API VALUE rb_str_buf_append(VALUE string, VALUE other) {
  if (!string_append(changeable(string), capi_string(other))) CHECKED(raise_unjoinable, (String *)string, (String *)other);
  return string;
}

API VALUE rb_str_append(VALUE string, VALUE other) { return rb_str_buf_append(string, rb_str_to_str(other)); }
API VALUE rb_str_concat(VALUE string, VALUE other) { return is_string(other) ? rb_str_buf_append(string, other) : RUBY("append", string, other); }

/* The collector frees the bytes when it frees the String. */
API void rb_str_free(VALUE string) { (void)string; }

API VALUE rb_str_to_str(VALUE value) { return LIKELY(is_string(value)) ? value : RUBY("to_string", value); }
API VALUE rb_check_string_type(VALUE value) { return is_string(value) ? value : RUBY("try_string", value); }

API VALUE rb_string_value(volatile VALUE *variable) {
  VALUE value = *variable;
  return LIKELY(is_string(value)) ? value : (*variable = rb_str_to_str(value));
}

API char *rb_string_value_ptr(volatile VALUE *variable) { return RSTRING_PTR(rb_string_value(variable)); }

API char *rb_string_value_cstr(volatile VALUE *variable) {
  String *string = (String *)rb_string_value(variable);
  if (UNLIKELY(memchr(string->bytes, '\0', string->length))) RUBY("refuse_nul", (VALUE)string);
  return pyrope_is_terminated((struct pyrope_string *)string) ? string->bytes : string_to_c(string);
}

API VALUE rb_str_equal(VALUE string, VALUE other) {
  return is_string(other) ? box_bool(string_equal(capi_string(string), (String *)other)) : RUBY("equal_text?", string, other);
}

API st_index_t rb_str_hash(VALUE string) { return string_hash_code(capi_string(string)); }
API int rb_str_hash_cmp(VALUE string, VALUE other) { return !string_equal(capi_string(string), capi_string(other)); }
API st_index_t rb_memhash(const void *bytes, long length) { return hash_bytes(bytes, length); }
API st_index_t rb_hash_start(st_index_t seed) { return hash_word(seed); }

API int rb_memcicmp(const void *first, const void *second, long length) {
  for (long index = 0; index < length; index++) {
    int difference = rb_tolower(((const uint8_t *)first)[index]) - rb_tolower(((const uint8_t *)second)[index]);
    if (difference) return difference;
  }
  return 0;
}

/* `count` is of characters, and becomes one of bytes. */
API char *rb_str_subpos(VALUE string, long start, long *count) {
  VALUE span = RUBY("byte_span", string, box_word(start), box_word(*count));
  if (span == NIL) return NULL;
  *count = FIX2LONG(RARRAY_AREF(span, 1));
  return RSTRING_PTR(string) + FIX2LONG(RARRAY_AREF(span, 0));
}

API VALUE rb_str_unlocktmp(VALUE string) {
  RUBY("forget_lock", string);
  header_of(string)->flags &= ~FLAG_FROZEN;
  return string;
}

API int rb_uv_to_utf8(char bytes[6], unsigned long code) {
  if (code > INT32_MAX) rb_raise(rb_eRangeError, "pack(U): value out of range");
  if (code < 0x80) return bytes[0] = code, 1;
  int length = 2;
  while (code >> (5 * length + 1)) length++;
  for (int index = length - 1; index > 0; index--, code >>= 6) bytes[index] = 0x80 | (code & 0x3f);
  bytes[0] = 0xff00 >> length | code;
  return length;
}
