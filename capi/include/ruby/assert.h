#ifndef RUBY_ASSERT_H
#define RUBY_ASSERT_H 1

#ifndef RUBY_DEBUG
#define RUBY_DEBUG 0
#endif

/* As with CRuby's headers, an extension's own assertions are off unless it asks for them. */
#if !RUBY_DEBUG && !defined(NDEBUG) && !defined(PYROPE_INLINE_C_H)
#define NDEBUG
#endif

#include <assert.h>

#define RUBY_ASSERT_FAIL(message) rb_bug("%s:%d: Assertion Failed: %s", __FILE__, __LINE__, message)
#define RUBY_ASSERT_MESG(condition, message) ((condition) ? (void)0 : RUBY_ASSERT_FAIL(message))
#define RUBY_ASSERT_ALWAYS(condition, ...) RUBY_ASSERT_MESG(condition, #condition)

#if RUBY_DEBUG
#define RUBY_ASSERT(condition, ...) RUBY_ASSERT_MESG(condition, #condition)
#else
#define RUBY_ASSERT(...) ((void)0)
#endif

#define RUBY_ASSERT_WHEN(is_on, condition) ((RUBY_DEBUG || (is_on)) ? RUBY_ASSERT_MESG(condition, #condition) : (void)0)

#endif
