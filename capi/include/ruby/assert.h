#ifndef RUBY_ASSERT_H
#define RUBY_ASSERT_H 1

#include <assert.h>

#ifndef RUBY_DEBUG
#define RUBY_DEBUG 0
#endif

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
