/* Classes of ASCII characters, whatever the locale. */
#ifndef PYROPE_CHARACTERS_H
#define PYROPE_CHARACTERS_H 1

PYROPE_INLINE int rb_isascii(int code) { return code >= 0 && code < 128; }
PYROPE_INLINE int rb_isupper(int code) { return code >= 'A' && code <= 'Z'; }
PYROPE_INLINE int rb_islower(int code) { return code >= 'a' && code <= 'z'; }
PYROPE_INLINE int rb_isdigit(int code) { return code >= '0' && code <= '9'; }
PYROPE_INLINE int rb_isalpha(int code) { return rb_islower(code | 0x20); }
PYROPE_INLINE int rb_isalnum(int code) { return rb_isalpha(code) || rb_isdigit(code); }
PYROPE_INLINE int rb_isxdigit(int code) { return rb_isdigit(code) || (rb_isalpha(code) && (code | 0x20) <= 'f'); }
PYROPE_INLINE int rb_isblank(int code) { return code == ' ' || code == '\t'; }
PYROPE_INLINE int rb_isspace(int code) { return code == ' ' || (code >= '\t' && code <= '\r'); }
PYROPE_INLINE int rb_isprint(int code) { return code >= ' ' && code <= '~'; }
PYROPE_INLINE int rb_isgraph(int code) { return rb_isprint(code) && code != ' '; }
PYROPE_INLINE int rb_iscntrl(int code) { return rb_isascii(code) && !rb_isprint(code); }
PYROPE_INLINE int rb_ispunct(int code) { return rb_isgraph(code) && !rb_isalnum(code); }
PYROPE_INLINE int rb_tolower(int code) { return rb_isupper(code) ? code | 0x20 : code; }
PYROPE_INLINE int rb_toupper(int code) { return rb_islower(code) ? code & ~0x20 : code; }

#ifndef ISPRINT
#define ISASCII rb_isascii
#define ISUPPER rb_isupper
#define ISLOWER rb_islower
#define ISDIGIT rb_isdigit
#define ISALPHA rb_isalpha
#define ISALNUM rb_isalnum
#define ISXDIGIT rb_isxdigit
#define ISBLANK rb_isblank
#define ISSPACE rb_isspace
#define ISPRINT rb_isprint
#define ISGRAPH rb_isgraph
#define ISCNTRL rb_iscntrl
#define ISPUNCT rb_ispunct
#endif
#define TOLOWER rb_tolower
#define TOUPPER rb_toupper
#define STRCASECMP st_locale_insensitive_strcasecmp
#define STRNCASECMP st_locale_insensitive_strncasecmp
#define STRTOUL ruby_strtoul

#endif
