/* Small helpers for C's own strings and arrays. */
#ifndef RUBY_UTIL_H
#define RUBY_UTIL_H 1

#include "ruby/ruby.h"

#include "ruby/declarations/util.h"

#define DECIMAL_SIZE_OF_BITS(bits) (((bits) * 3010 + 9998) / 9999)
#define scan_oct(text, length, used) ((int)ruby_scan_oct(text, length, used))
#define scan_hex(text, length, used) ((int)ruby_scan_hex(text, length, used))
#define ruby_qsort qsort_r

#ifndef PYROPE_BUILDING_CAPI
#undef strdup
#define strdup(text) ruby_strdup(text)
#undef strtod
#define strtod(text, end) ruby_strtod(text, end)
#endif

#endif
