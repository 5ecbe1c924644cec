/* A jump out of nested C calls, as cheap as the compiler can make it. The signal mask is left as it is. */
#pragma once

#ifdef __clang__ /* which has the builtins for few processors */
#include <setjmp.h>
typedef jmp_buf Escape;
#define SET_ESCAPE(escape) _setjmp(escape)
#define TAKE_ESCAPE(escape) _longjmp(escape, 1)
#else
typedef void *Escape[5];
#define SET_ESCAPE(escape) __builtin_setjmp(escape)
#define TAKE_ESCAPE(escape) __builtin_longjmp(escape, 1)
#endif
