/* Encodings, and the characters in C's own bytes. */
#include "boundary.h"

_Static_assert(+RUBY_ENC_CODERANGE_7BIT == +VALIDITY_ASCII && +RUBY_ENC_CODERANGE_VALID == +VALIDITY_VALID &&
               +RUBY_ENC_CODERANGE_BROKEN == +VALIDITY_BROKEN, "a code range is a Validity");

static OnigEncodingType encodings[ENCODING_LIMIT];

/* It may run on a thread that does not hold the lock, so it leaves the heap alone. */
static COLD void describe(int index) {
  const char *names = encoding_table[index].names;
  int widest = encoding_is_single_byte(index) ? 1 : encoding_scheme(index) == SCHEME_CESU8 ? 6 : encoding_is_unicode(index) ? 4 : encoding_table[index].widest_code;
  unsigned flags = (encoding_is_unicode(index) ? ONIGENC_FLAG_UNICODE : 0) | (encoding_is_dummy(index) ? PYROPE_ENCODING_DUMMY : 0);
  encodings[index] = (OnigEncodingType){strndup(names, strcspn(names, " ")), widest, encoding_unit(index), index, flags};
}

API rb_encoding *rb_enc_from_index(int index) {
  if (UNLIKELY(index < 0 || index >= encoding_total)) return NULL;
  if (UNLIKELY(!encodings[index].name)) describe(index);
  return &encodings[index];
}

API int rb_enc_to_index(rb_encoding *encoding) { return encoding ? encoding->ruby_encoding_index : ENCODING_BINARY; }

VALUE capi_encoding_number(rb_encoding *encoding) { return encoding ? box_fixnum(encoding->ruby_encoding_index) : NIL; }
rb_encoding *capi_encoding_at(VALUE number) { return is_fixnum(number) ? rb_enc_from_index(unbox_fixnum(number)) : NULL; }

API int rb_ascii8bit_encindex(void) { return ENCODING_BINARY; }
API int rb_utf8_encindex(void) { return ENCODING_UTF8; }
API int rb_usascii_encindex(void) { return ENCODING_US_ASCII; }
API rb_encoding *rb_ascii8bit_encoding(void) { return rb_enc_from_index(ENCODING_BINARY); }
API rb_encoding *rb_utf8_encoding(void) { return rb_enc_from_index(ENCODING_UTF8); }
API rb_encoding *rb_usascii_encoding(void) { return rb_enc_from_index(ENCODING_US_ASCII); }
API int rb_enc_dummy_p(rb_encoding *encoding) { return (encoding->flags & PYROPE_ENCODING_DUMMY) != 0; }
API int rb_enc_unicode_p(rb_encoding *encoding) { return ONIGENC_IS_UNICODE(encoding); }

/* Drivers ask for these at every String that they make, so they are read in place. */
static VALUE setting(Symbol name) {
  static VALUE settings;
  if (UNLIKELY(!settings)) settings = RUBY("encoding_settings");
  return ivar_get(settings, name);
}

API rb_encoding *rb_default_internal_encoding(void) { return capi_encoding_at(setting(SYMBOL("@internal"))); }
API rb_encoding *rb_locale_encoding(void) { return capi_encoding_at(setting(SYMBOL("@locale"))) ?: capi_encoding_at(RUBY("locale")); }
API rb_encoding *rb_default_external_encoding(void) { return capi_encoding_at(setting(SYMBOL("@external"))) ?: rb_locale_encoding(); }
API rb_encoding *rb_filesystem_encoding(void) { return rb_default_external_encoding(); }
API int rb_locale_encindex(void) { return rb_enc_to_index(rb_locale_encoding()); }
API int rb_filesystem_encindex(void) { return rb_enc_to_index(rb_filesystem_encoding()); }

API VALUE rb_enc_from_encoding(rb_encoding *encoding) {
  return encoding ? rb_ary_entry(ivar_get(rb_cEncoding, SYMBOL("@%all")), encoding->ruby_encoding_index) : Qnil;
}

API rb_encoding *rb_to_encoding(VALUE value) {
  return capi_encoding_at(rb_class_of(value) == rb_cEncoding ? ivar_get(value, SYMBOL("@%index")) : RUBY("to_encoding", value));
}

API int rb_enc_find_index(const char *name) {
  int index = encoding_named(name, strlen(name));
  return index >= 0 ? index : FIX2INT(RUBY("find_encoding", capi_text(name)));
}

API rb_encoding *rb_enc_find(const char *name) { return rb_enc_from_index(rb_enc_find_index(name)) ?: rb_ascii8bit_encoding(); }

API int rb_define_dummy_encoding(const char *name) {
  if (encoding_named(name, strlen(name)) >= 0) rb_raise(rb_eArgError, "encoding %s is already registered", name);
  if (encoding_total == ENCODING_LIMIT) rb_raise(rb_eEncodingError, "too many encoding (> %d)", ENCODING_LIMIT);
  encoding_table[encoding_total] = (EncodingEntry){.scheme = SCHEME_DUMMY, .names = strdup(name)};
  RUBY("add_encoding", box_fixnum(encoding_total++), capi_text(name));
  return encoding_total - 1;
}

API int rb_enc_alias(const char *name, const char *original) {
  int index = encoding_named(original, strlen(original));
  char *names;
  if (index < 0 || asprintf(&names, "%s %s", encoding_table[index].names, name) < 0) return -1;
  encoding_table[index].names = names;
  RUBY("add_encoding", box_fixnum(index), capi_text(name));
  return index;
}

API int rb_enc_get_index(VALUE value) {
  if (LIKELY(is_string(value))) return string_encoding((String *)value);
  if (is_symbol(value)) return symbol_entry(value)->encoding;
  VALUE index = RUBY("encoding_of", value);
  return index == NIL ? -1 : unbox_fixnum(index);
}

API rb_encoding *rb_enc_get(VALUE value) { return rb_enc_from_index(rb_enc_get_index(value)); }
API int rb_enc_capable(VALUE value) { return rb_enc_get_index(value) >= 0; }

API VALUE rb_enc_associate_index(VALUE value, int index) {
  if (UNLIKELY(!rb_enc_from_index(index))) rb_raise(rb_eEncodingError, "encoding index out of bound: %d", index);
  if (UNLIKELY(!is_string(value))) return RUBY("associate", value, box_fixnum(index));
  rb_check_frozen_inline(value);
  string_set_encoding((String *)value, index);
  return value;
}

API VALUE rb_enc_associate(VALUE value, rb_encoding *encoding) { return rb_enc_associate_index(value, rb_enc_to_index(encoding)); }
API void rb_enc_set_index(VALUE value, int index) { rb_enc_associate_index(value, index); }

API void rb_enc_copy(VALUE target, VALUE source) {
  if (!rb_enc_capable(source)) rb_raise(rb_eArgError, "unknown encoding");
  rb_enc_associate_index(target, rb_enc_get_index(source));
}

API VALUE rb_enc_str_new(const char *bytes, long length, rb_encoding *encoding) { return capi_string_new(bytes, length, rb_enc_to_index(encoding)); }
API VALUE rb_enc_str_new_static(const char *bytes, long length, rb_encoding *encoding) { return rb_enc_str_new(bytes, length, encoding); }

static long checked_length(const char *text, rb_encoding *encoding) {
  if (!text) rb_raise(rb_eArgError, "NULL pointer given");
  if (encoding && rb_enc_mbminlen(encoding) != 1) rb_raise(rb_eArgError, "wchar encoding given");
  return strlen(text);
}

API VALUE rb_enc_str_new_cstr(const char *text, rb_encoding *encoding) { return rb_enc_str_new(text, checked_length(text, encoding), encoding); }
API VALUE rb_enc_interned_str(const char *bytes, long length, rb_encoding *encoding) { return (VALUE)string_intern(bytes, length, rb_enc_to_index(encoding)); }
API VALUE rb_enc_interned_str_cstr(const char *text, rb_encoding *encoding) { return rb_enc_interned_str(text, strlen(text), encoding); }

API VALUE rb_external_str_new_with_enc(const char *bytes, long length, rb_encoding *encoding) {
  VALUE string = rb_enc_str_new(bytes, length, encoding);
  int index = rb_enc_to_index(encoding);
  if (index == ENCODING_US_ASCII && !string_is_ascii((String *)string)) return rb_enc_associate_index(string, ENCODING_BINARY);
  rb_encoding *internal = index == ENCODING_BINARY ? NULL : rb_default_internal_encoding();
  return internal ? rb_str_conv_enc(string, encoding, internal) : string;
}

API VALUE rb_str_conv_enc(VALUE string, rb_encoding *from, rb_encoding *to) {
  return !to || (from ?: rb_enc_get(string)) == to ? string : rb_str_conv_enc_opts(string, from, to, 0, Qnil);
}

API VALUE rb_str_export_to_enc(VALUE string, rb_encoding *encoding) { return rb_str_conv_enc(string, NULL, encoding); }

API VALUE rb_enc_str_buf_cat(VALUE string, const char *bytes, long length, rb_encoding *encoding) {
  if (rb_enc_get_index(string) == rb_enc_to_index(encoding)) return rb_str_cat(string, bytes, length);
  return rb_str_buf_append(string, rb_enc_str_new(bytes, length, encoding));
}

API int rb_enc_str_coderange(VALUE string) { return string_validity(capi_string(string)); }
API int rb_enc_str_asciionly_p(VALUE string) { return string_is_ascii(capi_string(string)); }

API ID rb_intern3(const char *name, long length, rb_encoding *encoding) { return rb_intern_str(rb_enc_str_new(name, length, encoding)); }

API VALUE rb_check_symbol_cstr(const char *name, long length, rb_encoding *encoding) {
  VALUE text = rb_enc_str_new(name, length, encoding);
  return rb_check_symbol(&text);
}

API ID rb_check_id_cstr(const char *name, long length, rb_encoding *encoding) {
  VALUE text = rb_enc_str_new(name, length, encoding);
  return rb_check_id(&text);
}

API VALUE rb_enc_vsprintf(rb_encoding *encoding, const char *format, va_list values) {
  if (encoding && rb_enc_mbminlen(encoding) > 1) rb_raise(rb_eArgError, "cannot construct wchar_t based encoding string: %s", encoding->name);
  return rb_str_vcatf(rb_enc_str_new("", 0, encoding), format, values);
}

API VALUE rb_enc_sprintf(rb_encoding *encoding, const char *format, ...) {
  va_list values;
  va_start(values, format);
  VALUE text = rb_enc_vsprintf(encoding, format, values);
  va_end(values);
  return text;
}

API PYROPE_NEVER void rb_enc_raise(rb_encoding *encoding, VALUE klass, const char *format, ...) {
  va_list values;
  va_start(values, format);
  VALUE message = rb_enc_vsprintf(encoding, format, values);
  va_end(values);
  rb_exc_raise(rb_exc_new_str(klass, message));
}

/* How many more bytes a truncated character needs. */
static int shortfall(const char *at, const char *end, rb_encoding *encoding) {
  bool is_utf8 = encoding_scheme(encoding->ruby_encoding_index) == SCHEME_UTF8;
  int wanted = is_utf8 ? __builtin_clz(~((unsigned)*at << 24)) : encoding->min_enc_len;
  return wanted > end - at ? wanted - (end - at) : encoding->min_enc_len;
}

API int rb_enc_precise_mbclen(const char *at, const char *end, rb_encoding *encoding) {
  if (at >= end) return -2;
  int length = character_measure(encoding->ruby_encoding_index, at, end);
  return length == CHARACTER_TRUNCATED ? -1 - shortfall(at, end, encoding) : length;
}

API int rb_enc_mbclen(const char *at, const char *end, rb_encoding *encoding) {
  if (MBCLEN_NEEDMORE_P(rb_enc_precise_mbclen(at, end, encoding))) return end - at;
  return character_step(encoding->ruby_encoding_index, at, end);
}

API int rb_enc_fast_mbclen(const char *at, const char *end, rb_encoding *encoding) { return rb_enc_mbclen(at, end, encoding); }

API unsigned rb_enc_mbc_to_codepoint(const char *at, const char *end, rb_encoding *encoding) {
  int length = rb_enc_precise_mbclen(at, end, encoding);
  return length > 0 ? character_decode(encoding->ruby_encoding_index, at, length) : (uint8_t)*at;
}

API unsigned rb_enc_codepoint_len(const char *at, const char *end, int *length, rb_encoding *encoding) {
  if (at >= end) rb_raise(rb_eArgError, "empty string");
  int found = rb_enc_precise_mbclen(at, end, encoding);
  if (found < 0) rb_raise(rb_eArgError, "invalid byte sequence in %s", encoding->name);
  if (length) *length = found;
  return character_decode(encoding->ruby_encoding_index, at, found);
}

API int rb_enc_ascget(const char *at, const char *end, int *length, rb_encoding *encoding) {
  int found = rb_enc_precise_mbclen(at, end, encoding);
  unsigned code = found > 0 ? character_decode(encoding->ruby_encoding_index, at, found) : 128;
  if (code >= 128) return -1;
  if (length) *length = found;
  return code;
}

API bool rb_enc_is_newline(const char *at, const char *end, rb_encoding *encoding) { return rb_enc_ascget(at, end, NULL, encoding) == '\n'; }
API int rb_enc_mbcput(unsigned code, void *bytes, rb_encoding *encoding) { return character_encode(encoding->ruby_encoding_index, code, bytes); }
API int rb_enc_code_to_mbclen(int code, rb_encoding *encoding) { return rb_enc_mbcput(code, (char[MAX_CHARACTER_LENGTH]){0}, encoding); }
API int rb_enc_codelen(int code, rb_encoding *encoding) { return rb_enc_code_to_mbclen(code, encoding); }
API int rb_enc_toupper(int code, rb_encoding *encoding) { return (void)encoding, rb_toupper(code); }
API int rb_enc_tolower(int code, rb_encoding *encoding) { return (void)encoding, rb_tolower(code); }

API char *rb_enc_nth(const char *at, const char *end, long count, rb_encoding *encoding) {
  for (; count > 0 && at < end; count--) at += character_step(encoding->ruby_encoding_index, at, end);
  return (char *)at;
}

API long rb_enc_strlen(const char *at, const char *end, rb_encoding *encoding) {
  long count = 0;
  for (; at < end; count++) at += character_step(encoding->ruby_encoding_index, at, end);
  return count;
}

API char *rb_enc_left_char_head(const char *start, const char *at, const char *end, rb_encoding *encoding) {
  return (char *)(at >= end || at <= start ? at : character_start(encoding->ruby_encoding_index, start, at, end));
}

API char *rb_enc_right_char_head(const char *start, const char *at, const char *end, rb_encoding *encoding) {
  char *head = rb_enc_left_char_head(start, at, end, encoding);
  return head < at ? head + rb_enc_mbclen(head, end, encoding) : head;
}

API char *rb_enc_prev_char(const char *start, const char *at, const char *end, rb_encoding *encoding) {
  return at > start ? rb_enc_left_char_head(start, at - 1, end, encoding) : NULL;
}

API char *rb_enc_step_back(const char *start, const char *at, const char *end, int count, rb_encoding *encoding) {
  for (; at && count > 0; count--) at = rb_enc_prev_char(start, at, end, encoding);
  return (char *)at;
}

API long rb_memsearch(const void *wanted, long wanted_length, const void *text, long length, rb_encoding *encoding) {
  for (const char *at = text, *end = at + length; at <= end && (at = memmem(at, end - at, wanted, wanted_length)); at++) {
    if ((at - (const char *)text) % encoding->min_enc_len == 0) return at - (const char *)text;
  }
  return -1;
}

static int is_newline(int code) { return code == '\n'; }
static int is_word(int code) { return rb_isalnum(code) || code == '_'; }

API bool rb_enc_isctype(unsigned code, unsigned type, rb_encoding *encoding) {
  static int (*const tests[])(int) = {
    is_newline, rb_isalpha, rb_isblank, rb_iscntrl, rb_isdigit, rb_isgraph, rb_islower, rb_isprint,
    rb_ispunct, rb_isspace, rb_isupper, rb_isxdigit, is_word, rb_isalnum, rb_isascii,
  };
  return code < 128 ? tests[type](code) : RTEST(RUBY("character_of_type?", box_fixnum(code), box_fixnum(type), capi_encoding_number(encoding)));
}

API int pyrope_fold_case(rb_encoding *encoding, const char **cursor, const char *end, void *folded) {
  int length = rb_enc_mbclen(*cursor, end, encoding);
  const String *text = (String *)RUBY("fold_case", rb_enc_str_new(*cursor, length, encoding));
  *cursor += length;
  memcpy(folded, text->bytes, text->length);
  return text->length;
}
