/* A String's bytes, in place; and the formats of rb_sprintf. */
#ifndef PYROPE_STRINGS_H
#define PYROPE_STRINGS_H 1

PYROPE_INLINE struct pyrope_string *pyrope_as_string(VALUE string) {
  if (RB_UNLIKELY(!pyrope_has_type(string, PYROPE_STRING))) rb_unexpected_type(string, T_STRING);
  return (struct pyrope_string *)string;
}

/* Whether the bytes are the String's own, and a NUL follows them. The first three encodings need no wider one. */
PYROPE_INLINE bool pyrope_is_terminated(const struct pyrope_string *string) {
  return string->length < string->capacity && string->header.encoding < 3 && string->bytes[string->length] == '\0';
}

PYROPE_INLINE char *RSTRING_PTR(VALUE string) {
  const struct pyrope_string *text = pyrope_as_string(string);
  return RB_LIKELY(pyrope_is_terminated(text)) ? text->bytes : pyrope_string_bytes(string);
}

PYROPE_INLINE long RSTRING_LEN(VALUE string) { return pyrope_as_string(string)->length; }
PYROPE_INLINE int RSTRING_LENINT(VALUE string) { return rb_long2int(RSTRING_LEN(string)); }
PYROPE_INLINE char *RSTRING_END(VALUE string) { return RSTRING_PTR(string) + RSTRING_LEN(string); }
#define RSTRING_GETMEM(string, bytes, length) ((bytes) = RSTRING_PTR(string), (length) = RSTRING_LEN(string))

#define StringValue(variable) rb_string_value(&(variable))
#define StringValuePtr(variable) rb_string_value_ptr(&(variable))
#define StringValueCStr(variable) rb_string_value_cstr(&(variable))
#define SafeStringValue StringValue
#define ExportStringValue(variable) ((variable) = rb_str_export(StringValue(variable)))
#define FilePathValue(variable) ((variable) = rb_get_path(variable))
#define FilePathStringValue FilePathValue

#define rb_strlen_lit(literal) (sizeof(literal "") - 1)
#define rb_str_new_lit(literal) rb_str_new_static(literal, rb_strlen_lit(literal))
#define rb_usascii_str_new_lit(literal) rb_usascii_str_new_static(literal, rb_strlen_lit(literal))
#define rb_utf8_str_new_lit(literal) rb_utf8_str_new_static(literal, rb_strlen_lit(literal))
#define rb_str_new_literal rb_str_new_lit
#define rb_usascii_str_new_literal rb_usascii_str_new_lit
#define rb_utf8_str_new_literal rb_utf8_str_new_lit

#define rb_str_new2 rb_str_new_cstr
#define rb_str_new3 rb_str_new_shared
#define rb_str_new4 rb_str_new_frozen
#define rb_str_new5 rb_str_new_with_class
#define rb_str_buf_new2 rb_str_buf_new_cstr
#define rb_usascii_str_new2 rb_usascii_str_new_cstr
#define rb_hash_uint32 st_hash_uint32
#define rb_hash_uint st_hash_uint
#define rb_hash_end st_hash_end

#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 38
RUBY_SYMBOL_EXPORT_BEGIN
size_t strlcpy(char *target, const char *source, size_t size) __asm__("ruby_strlcpy");
size_t strlcat(char *target, const char *source, size_t size) __asm__("ruby_strlcat");
RUBY_SYMBOL_EXPORT_END
#endif

/* A vertical tab after `%li` asks for the VALUE's `to_s`, or with the `+` flag its `inspect`. */
#define PRIsVALUE "li\v"
#define PRI_VALUE_PREFIX "l"
#define PRIdVALUE "ld"
#define PRIoVALUE "lo"
#define PRIuVALUE "lu"
#define PRIxVALUE "lx"
#define PRIXVALUE "lX"
#define PRIdSIZE "zd"
#define PRIuSIZE "zu"
#define PRIiSIZE "zi"
#define PRIXSIZE "zX"
#define PRIxSIZE "zx"
#define PRIdPTRDIFF "td"

#endif
