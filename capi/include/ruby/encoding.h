/* Encodings. An index is a position in `Encoding.list`. */
#ifndef RUBY_ENCODING_H
#define RUBY_ENCODING_H 1

#include "ruby/ruby.h"

typedef unsigned char OnigUChar;
typedef unsigned int OnigCodePoint;
#ifndef UChar
#define UChar OnigUChar
#endif

typedef struct OnigEncodingTypeST {
  const char *name;
  int max_enc_len, min_enc_len;
  int ruby_encoding_index;
  unsigned int flags;
} OnigEncodingType;

typedef const OnigEncodingType rb_encoding, *OnigEncoding;

enum { ONIGENC_FLAG_UNICODE = 1, PYROPE_ENCODING_DUMMY = 2 };

enum ruby_coderange_type {
  RUBY_ENC_CODERANGE_UNKNOWN,
  RUBY_ENC_CODERANGE_7BIT,
  RUBY_ENC_CODERANGE_VALID,
  RUBY_ENC_CODERANGE_BROKEN,
  RUBY_ENC_CODERANGE_MASK = 3
};

enum {
  ONIGENC_CTYPE_NEWLINE,
  ONIGENC_CTYPE_ALPHA,
  ONIGENC_CTYPE_BLANK,
  ONIGENC_CTYPE_CNTRL,
  ONIGENC_CTYPE_DIGIT,
  ONIGENC_CTYPE_GRAPH,
  ONIGENC_CTYPE_LOWER,
  ONIGENC_CTYPE_PRINT,
  ONIGENC_CTYPE_PUNCT,
  ONIGENC_CTYPE_SPACE,
  ONIGENC_CTYPE_UPPER,
  ONIGENC_CTYPE_XDIGIT,
  ONIGENC_CTYPE_WORD,
  ONIGENC_CTYPE_ALNUM,
  ONIGENC_CTYPE_ASCII
};

#include "ruby/declarations/encoding.h"

PYROPE_INLINE const char *rb_enc_name(rb_encoding *encoding) { return encoding->name; }
PYROPE_INLINE int rb_enc_mbminlen(rb_encoding *encoding) { return encoding->min_enc_len; }
PYROPE_INLINE int rb_enc_mbmaxlen(rb_encoding *encoding) { return encoding->max_enc_len; }
PYROPE_INLINE bool rb_enc_asciicompat(rb_encoding *encoding) { return encoding->min_enc_len == 1 && !(encoding->flags & PYROPE_ENCODING_DUMMY); }
#define ONIGENC_IS_UNICODE(encoding) ((encoding)->flags & ONIGENC_FLAG_UNICODE)
#define ONIGENC_MBC_MINLEN rb_enc_mbminlen
#define ONIGENC_MBC_MAXLEN rb_enc_mbmaxlen

PYROPE_INLINE int RB_ENCODING_GET(VALUE value) {
  return RB_LIKELY(pyrope_has_type(value, PYROPE_STRING)) ? PYROPE_HEADER(value)->encoding : rb_enc_get_index(value);
}

#define RUBY_ENCODING_INLINE_MAX 127
#define RB_ENCODING_GET_INLINED RB_ENCODING_GET
#define RB_ENCODING_SET rb_enc_set_index
#define RB_ENCODING_SET_INLINED rb_enc_set_index
#define RB_ENCODING_IS_ASCII8BIT(value) (RB_ENCODING_GET(value) == 0)
#define ENCODING_INLINE_MAX RUBY_ENCODING_INLINE_MAX
#define ENCODING_MAXNAMELEN 42
#define ENCODING_GET RB_ENCODING_GET
#define ENCODING_GET_INLINED RB_ENCODING_GET
#define ENCODING_SET RB_ENCODING_SET
#define ENCODING_SET_INLINED RB_ENCODING_SET
#define ENCODING_IS_ASCII8BIT RB_ENCODING_IS_ASCII8BIT

PYROPE_INLINE enum ruby_coderange_type RB_ENC_CODERANGE(VALUE string) {
  return (enum ruby_coderange_type)pyrope_as_string(string)->header.validity;
}

/* Only that a String is ASCII is worth remembering. The runtime finds the rest out again. */
PYROPE_INLINE void RB_ENC_CODERANGE_SET(VALUE string, int range) {
  pyrope_as_string(string)->header.validity = range == RUBY_ENC_CODERANGE_7BIT;
}

#define RB_ENC_CODERANGE_CLEAR(string) RB_ENC_CODERANGE_SET(string, RUBY_ENC_CODERANGE_UNKNOWN)
#define RB_ENC_CODERANGE_ASCIIONLY(string) (RB_ENC_CODERANGE(string) == RUBY_ENC_CODERANGE_7BIT)
#define RB_ENC_CODERANGE_CLEAN_P(range) ((range) == RUBY_ENC_CODERANGE_7BIT || (range) == RUBY_ENC_CODERANGE_VALID)
#define RB_ENCODING_CODERANGE_SET(string, index, range) (RB_ENCODING_SET(string, index), RB_ENC_CODERANGE_SET(string, range))
#define ENC_CODERANGE_UNKNOWN RUBY_ENC_CODERANGE_UNKNOWN
#define ENC_CODERANGE_7BIT RUBY_ENC_CODERANGE_7BIT
#define ENC_CODERANGE_VALID RUBY_ENC_CODERANGE_VALID
#define ENC_CODERANGE_BROKEN RUBY_ENC_CODERANGE_BROKEN
#define ENC_CODERANGE_MASK RUBY_ENC_CODERANGE_MASK
#define ENC_CODERANGE RB_ENC_CODERANGE
#define ENC_CODERANGE_SET RB_ENC_CODERANGE_SET
#define ENC_CODERANGE_CLEAR RB_ENC_CODERANGE_CLEAR
#define ENC_CODERANGE_ASCIIONLY RB_ENC_CODERANGE_ASCIIONLY
#define ENC_CODERANGE_CLEAN_P RB_ENC_CODERANGE_CLEAN_P
#define ENCODING_CODERANGE_SET RB_ENCODING_CODERANGE_SET

/* For the result of rb_enc_precise_mbclen. */
#define MBCLEN_CHARFOUND_P(length) ((length) > 0)
#define MBCLEN_CHARFOUND_LEN(length) (length)
#define MBCLEN_INVALID_P(length) ((length) == -1)
#define MBCLEN_NEEDMORE_P(length) ((length) < -1)
#define MBCLEN_NEEDMORE_LEN(length) (-1 - (length))
#define ONIGENC_MBCLEN_CHARFOUND_P MBCLEN_CHARFOUND_P
#define ONIGENC_MBCLEN_CHARFOUND_LEN MBCLEN_CHARFOUND_LEN
#define ONIGENC_MBCLEN_INVALID_P MBCLEN_INVALID_P
#define ONIGENC_MBCLEN_NEEDMORE_P MBCLEN_NEEDMORE_P

#define ONIG_OPTION_NONE 0U
#define ONIG_OPTION_IGNORECASE 1U
#define ONIG_OPTION_EXTEND 2U
#define ONIG_OPTION_MULTILINE 4U

#define ONIGENC_CODE_TO_MBC_MAXLEN 7
#define ONIGENC_MBC_CASE_FOLD_MAXLEN 18
#define ONIGENC_GET_CASE_FOLD_CODES_MAX_NUM 13
#define ONIGENC_CASE_FOLD (1 << 19)
#define ONIGENC_MBC_CASE_FOLD(encoding, flags, cursor, end, folded) pyrope_fold_case(encoding, (const char **)(cursor), (const char *)(end), folded)
#define ONIGENC_CODE_TO_MBCLEN(encoding, code) rb_enc_code_to_mbclen(code, encoding)
#define ONIGENC_CODE_TO_MBC(encoding, code, bytes) rb_enc_mbcput(code, bytes, encoding)
#define ONIGENC_MBC_TO_CODE(encoding, at, end) rb_enc_mbc_to_codepoint((const char *)(at), (const char *)(end), encoding)
#define ONIGENC_IS_CODE_CTYPE(encoding, code, type) rb_enc_isctype(code, type, encoding)

#define rb_enc_codepoint(at, end, encoding) rb_enc_codepoint_len(at, end, NULL, encoding)
#define rb_enc_str_asciicompat_p(string) rb_enc_asciicompat(rb_enc_get(string))
#define rb_enc_str_new_lit(literal, encoding) rb_enc_str_new_static(literal, rb_strlen_lit(literal), encoding)
#define rb_enc_str_new_literal rb_enc_str_new_lit
#define rb_enc_isascii(code, encoding) ((void)(encoding), rb_isascii(code))
#define rb_enc_isalnum(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_ALNUM, encoding)
#define rb_enc_isalpha(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_ALPHA, encoding)
#define rb_enc_iscntrl(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_CNTRL, encoding)
#define rb_enc_isdigit(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_DIGIT, encoding)
#define rb_enc_islower(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_LOWER, encoding)
#define rb_enc_isprint(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_PRINT, encoding)
#define rb_enc_ispunct(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_PUNCT, encoding)
#define rb_enc_isspace(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_SPACE, encoding)
#define rb_enc_isupper(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_UPPER, encoding)

/* The options of rb_str_encode. */
enum ruby_econv_flag_type {
  RUBY_ECONV_INVALID_MASK = 0x0f,
  RUBY_ECONV_INVALID_REPLACE = 0x02,
  RUBY_ECONV_UNDEF_MASK = 0xf0,
  RUBY_ECONV_UNDEF_REPLACE = 0x20,
  RUBY_ECONV_UNDEF_HEX_CHARREF = 0x30,
  RUBY_ECONV_UNIVERSAL_NEWLINE_DECORATOR = 0x100,
  RUBY_ECONV_CRLF_NEWLINE_DECORATOR = 0x1000,
  RUBY_ECONV_CR_NEWLINE_DECORATOR = 0x2000,
  RUBY_ECONV_LF_NEWLINE_DECORATOR = 0x4000,
  RUBY_ECONV_NEWLINE_DECORATOR_MASK = 0x7f00,
  RUBY_ECONV_XML_TEXT_DECORATOR = 0x8000,
  RUBY_ECONV_XML_ATTR_CONTENT_DECORATOR = 0x10000,
  RUBY_ECONV_XML_ATTR_QUOTE_DECORATOR = 0x100000
};

#define ECONV_INVALID_MASK RUBY_ECONV_INVALID_MASK
#define ECONV_INVALID_REPLACE RUBY_ECONV_INVALID_REPLACE
#define ECONV_UNDEF_MASK RUBY_ECONV_UNDEF_MASK
#define ECONV_UNDEF_REPLACE RUBY_ECONV_UNDEF_REPLACE
#define ECONV_UNDEF_HEX_CHARREF RUBY_ECONV_UNDEF_HEX_CHARREF
#define ECONV_UNIVERSAL_NEWLINE_DECORATOR RUBY_ECONV_UNIVERSAL_NEWLINE_DECORATOR
#define ECONV_CRLF_NEWLINE_DECORATOR RUBY_ECONV_CRLF_NEWLINE_DECORATOR
#define ECONV_CR_NEWLINE_DECORATOR RUBY_ECONV_CR_NEWLINE_DECORATOR
#define ECONV_LF_NEWLINE_DECORATOR RUBY_ECONV_LF_NEWLINE_DECORATOR
#define ECONV_NEWLINE_DECORATOR_MASK RUBY_ECONV_NEWLINE_DECORATOR_MASK
#define ECONV_XML_TEXT_DECORATOR RUBY_ECONV_XML_TEXT_DECORATOR
#define ECONV_XML_ATTR_CONTENT_DECORATOR RUBY_ECONV_XML_ATTR_CONTENT_DECORATOR
#define ECONV_XML_ATTR_QUOTE_DECORATOR RUBY_ECONV_XML_ATTR_QUOTE_DECORATOR

/* As in ruby/pyrope/macro_names.h. */
#define RB_ENCODING_GET RB_ENCODING_GET
#define RB_ENC_CODERANGE RB_ENC_CODERANGE
#define RB_ENC_CODERANGE_SET RB_ENC_CODERANGE_SET
#define rb_enc_asciicompat rb_enc_asciicompat
#define rb_enc_code_to_mbclen rb_enc_code_to_mbclen
#define rb_enc_is_newline rb_enc_is_newline
#define rb_enc_isctype rb_enc_isctype
#define rb_enc_left_char_head rb_enc_left_char_head
#define rb_enc_mbc_to_codepoint rb_enc_mbc_to_codepoint
#define rb_enc_mbcput rb_enc_mbcput
#define rb_enc_mbmaxlen rb_enc_mbmaxlen
#define rb_enc_mbminlen rb_enc_mbminlen
#define rb_enc_name rb_enc_name
#define rb_enc_prev_char rb_enc_prev_char
#define rb_enc_right_char_head rb_enc_right_char_head
#define rb_enc_step_back rb_enc_step_back
#define rb_enc_str_new rb_enc_str_new
#define rb_enc_str_new_cstr rb_enc_str_new_cstr

#endif
