/* The system's headers that extensions expect, and the spellings of attributes. */
#ifndef RUBY_DEFINES_H
#define RUBY_DEFINES_H 1

#include "ruby/config.h"

#ifdef RUBY_EXTCONF_H
#include RUBY_EXTCONF_H
#endif

#include <alloca.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

#include "ruby/assert.h"

#define RUBY
#define RUBY_VM 1
#define HAVE_NATIVETHREAD 1

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

#ifdef __cplusplus
#define ANYARGS ...
#define RUBY_SYMBOL_EXPORT_BEGIN _Pragma("GCC visibility push(default)") extern "C" {
#define RUBY_SYMBOL_EXPORT_END } _Pragma("GCC visibility pop")
#else
#define ANYARGS
#define RUBY_SYMBOL_EXPORT_BEGIN _Pragma("GCC visibility push(default)")
#define RUBY_SYMBOL_EXPORT_END _Pragma("GCC visibility pop")
#endif

#define RUBY_EXTERN extern
#define RUBY_FUNC_EXPORTED __attribute__((__visibility__("default"))) extern
#define RUBY_ALIGNAS(size) __attribute__((__aligned__(size)))
#define RUBY_ALIGNOF __alignof__
#define RB_THREAD_LOCAL_SPECIFIER __thread
#define RB_GNUC_EXTENSION __extension__
#define RB_GNUC_EXTENSION_BLOCK(expression) __extension__({ expression; })

#define PYROPE_INLINE static __inline__ __attribute__((__unused__))
#define PYROPE_NEVER __attribute__((__noreturn__, __cold__))

#define NORETURN(declaration) __attribute__((__noreturn__)) declaration
#define NOINLINE(declaration) __attribute__((__noinline__)) declaration
#define DEPRECATED(declaration) __attribute__((__deprecated__)) declaration
#define PUREFUNC(declaration) __attribute__((__pure__)) declaration
#define CONSTFUNC(declaration) __attribute__((__const__)) declaration
#define MAYBE_UNUSED(declaration) __attribute__((__unused__)) declaration
#define WARN_UNUSED_RESULT(declaration) __attribute__((__warn_unused_result__)) declaration
#define PACKED_STRUCT(declaration) declaration __attribute__((__packed__))
#define PACKED_STRUCT_UNALIGNED PACKED_STRUCT
#define NO_SANITIZE(kind, declaration) __attribute__((__no_sanitize__(kind))) declaration
#define PRINTF_ARGS(declaration, text, first) __attribute__((__format__(__printf__, text, first))) declaration
#define RB_UNUSED_VAR(name) name __attribute__((__unused__))
#define COLDFUNC __attribute__((__cold__))
#ifndef ALWAYS_INLINE
#define ALWAYS_INLINE(declaration) __attribute__((__always_inline__)) declaration
#endif

#define RBIMPL_ATTR_FORMAT(kind, text, first) __attribute__((__format__(kind, text, first)))
#define RBIMPL_ATTR_MAYBE_UNUSED() __attribute__((__unused__))
#define RBIMPL_ATTR_NOINLINE() __attribute__((__noinline__))
#define RBIMPL_ATTR_NONNULL(list) __attribute__((__nonnull__ list))
#define RBIMPL_ATTR_NORETURN() __attribute__((__noreturn__))
#define RBIMPL_PRINTF_FORMAT __printf__
#define RBIMPL_HAS_BUILTIN __has_builtin
#define RBIMPL_STATIC_ASSERT(name, condition) typedef char pyrope_assert_##name[(condition) ? 1 : -1]
#define RBIMPL_CAST(expression) (expression)

#define RB_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RB_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNREACHABLE __builtin_unreachable()
#define UNREACHABLE_RETURN(value) __builtin_unreachable()
#define RBIMPL_UNREACHABLE_RETURN UNREACHABLE_RETURN
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define RBIMPL_ASSUME ASSUME

#define GCC_VERSION_SINCE(major, minor, patch) \
  (__GNUC__ * 10000 + __GNUC_MINOR__ * 100 + __GNUC_PATCHLEVEL__ >= (major) * 10000 + (minor) * 100 + (patch))
#define GCC_VERSION_BEFORE(major, minor, patch) (!GCC_VERSION_SINCE(major, minor, patch))

/* For prototypes in the style of the 1990s. */
#undef _
#define _(parameters) parameters
#undef __
#define __(parameters) parameters

#define STRINGIZE(text) STRINGIZE0(text)
#define STRINGIZE0(text) #text
#define TOKEN_PASTE(first, second) first##second
#define RSHIFT(number, count) ((number) >> (int)(count))
#define InitVM(name) do { void InitVM_##name(void); InitVM_##name(); } while (0)
#define LONG_LONG long long
#define FLEX_ARY_LEN
#define PATH_SEP ":"
#define PATH_SEP_CHAR ':'

#endif
