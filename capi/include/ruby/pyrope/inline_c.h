/* What inline C has beside ruby.h. See docs/inline-c.md. */
#ifndef PYROPE_INLINE_C_H
#define PYROPE_INLINE_C_H 1

#include "ruby.h"

typedef struct Frame rb_execution_context_t;

#define RBOOL(truth) ((truth) ? Qtrue : Qfalse)

/* The runtime's UNWIND, which a snippet gives when it has raised. */
#define PYROPE_FAILED ((VALUE)0x0c)

#ifdef PYROPE_LINK_TIME
#define PYROPE_HOT inline __attribute__((always_inline))
#else
#define PYROPE_HOT
#endif

#endif
