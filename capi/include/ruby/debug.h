/* TracePoints, and looking at the running frames. */
#ifndef RB_DEBUG_H
#define RB_DEBUG_H 1

#include "ruby/ruby.h"

typedef struct rb_trace_arg_struct rb_trace_arg_t;
typedef struct rb_debug_inspector_struct rb_debug_inspector_t;
typedef VALUE (*rb_debug_inspector_func_t)(const rb_debug_inspector_t *inspector, void *data);

#include "ruby/declarations/debug.h"

#endif
