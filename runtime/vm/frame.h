/* Frames, their variables, and what runs in them.
 *
 * A function that can raise or call Ruby takes its caller's Frame as its first parameter. So the frames form a chain
 * that is never pushed or popped, and no register is spent on a context.
 */
#pragma once

#include "heap/heap.h"
#include "vm/code.h"

/* One level of `class`, `module` or `class_eval` around running code. */
struct Lexical {
  Header header;
  VALUE module;       /* where `def` defines; with `is_instance_eval`, the object whose singleton class that is */
  Lexical *parent;    /* NULL at the top level */
  VALUE refinements;  /* nil, or what `using` left for Runtime.refined_method */
  uint8_t visibility; /* of the next `def` directly in this scope */
  bool skips_constants, is_instance_eval, is_core;
};

static inline bool lexical_has_refinements(const Lexical *scope) {
  while (scope && scope->refinements == NIL) scope = scope->parent;
  return scope;
}

/* What a Method and a Proc share. */
struct Callable {
  Header header;
  Entry entry;
  Code *code; /* NULL for one written in C */
  Lexical *lexical;
  Environment *outer; /* the variables around a block; NULL for a `def` */
};

struct Proc {
  Callable callable;
  VALUE self;
  /* For a copy, the Proc that `break` aims at. For a Proc with no code, its Symbol or the Proc that it wraps. Else nil. */
  VALUE origin;
};

/* In an Environment's detail. */
enum { ENVIRONMENT_RUNNING = 1 };

/* One activation's registers. The VM keeps it on the C stack until a block or a Binding captures it. */
struct Environment {
  Header header;
  Callable *callee;
  VALUE frame_locals; /* $~; or, once there is more to keep, an Array of that, $_ and the flip-flops' states */
  VALUE registers[];
};

struct Frame {
  Frame *caller;
  /* In the VM, the running instruction, or NULL before the first. In native code, the address of a NativeSite plus one. */
  const void *position;
  /* Native code sets it only where its site says so. */
  Environment *environment;
};

static inline bool is_native_frame(const Frame *frame) { return (uintptr_t)frame->position & 1; }

Environment *frame_move_to_heap(Frame *frame);

/* Moves a VM frame's Environment to the heap, if it is not there yet. */
static inline Environment *frame_capture(Frame *frame) {
  return frame->environment->header.type == TYPE_ENVIRONMENT ? frame->environment : frame_move_to_heap(frame);
}

/* A running Environment on the heap, with its locals nil. */
Environment *environment_allocate(Callable *callee, VALUE self, VALUE block);

/* The VM writes its own registers with no barrier: the collector rescans an Environment for as long as it runs. */
static inline void environment_close(Environment *environment) {
  environment->header.detail &= ~ENVIRONMENT_RUNNING;
  write_barrier_all(environment);
}

static ALWAYS_INLINE Environment *environment_outer(Environment *environment, long depth) {
  while (depth-- > 0) environment = environment->callee->outer;
  return environment;
}

PRIMITIVE(reads) static inline VALUE environment_get(Environment *environment, long index) {
  return environment->registers[index];
}

PRIMITIVE(writes) static inline void environment_set(Environment *environment, long index, VALUE value) {
  store_reference(environment, &environment->registers[index], value);
}

/* The Proc or Method that runs in it. */
PRIMITIVE(reads) static inline VALUE environment_callee(Environment *environment) { return (VALUE)environment->callee; }

/* The Method that the Environment, or the nearest one around it, runs; or nil. */
PRIMITIVE(reads) VALUE environment_method(Environment *environment);

/* Gives the rest of this activation another lexical scope, for `using`. */
PRIMITIVE(writes) void environment_set_lexical(Environment *environment, Lexical *lexical);

/* Prepares a file's or an eval's code to run; `outer` is an Environment or nil. A Binding keeps it for the new locals. */
PRIMITIVE(allocates) Environment *environment_new(Code *code, VALUE self, Lexical *lexical, VALUE outer);
PRIMITIVE(calls) VALUE environment_run(Frame *frame, Environment *environment);

PRIMITIVE(reads) VALUE frame_local_get(Environment *environment, long which);
PRIMITIVE(writes) void frame_local_set(Environment *environment, long which, VALUE value);

/* These look at the nearest frame that is not the core's. Native code keeps its Environment only if the program's text
 * shows a need for one; without it `caller_environment` is nil, and setting a frame local does nothing. */
PRIMITIVE(calls) VALUE caller_environment(Frame *frame);
PRIMITIVE(calls) VALUE caller_frame_local(Frame *frame, long which);
PRIMITIVE(calls, result = nil) VALUE set_caller_frame_local(Frame *frame, long which, VALUE value);

/* Each frame's Code and instruction index in turn, innermost first and the core's included; at most `limit` frames,
 * or all if that is negative. */
PRIMITIVE(calls) Array *backtrace_capture(Frame *frame, long limit);

/* The same in two steps. The first is quick, and most exceptions never need the second. */
PRIMITIVE(calls) Array *backtrace_mark(Frame *frame);
PRIMITIVE(allocates) Array *backtrace_expand(Array *marks);

/* A new top-level scope, as each file gets. */
PRIMITIVE(allocates) Lexical *lexical_top_level(void);
PRIMITIVE(allocates) Lexical *lexical_new(Lexical *parent, VALUE module, bool skips_constants, bool is_instance_eval);
PRIMITIVE(allocates) Lexical *lexical_copy(Lexical *lexical);
PRIMITIVE(reads) static inline VALUE lexical_module(Lexical *lexical) { return lexical->module; }
PRIMITIVE(reads) static inline VALUE lexical_parent(Lexical *lexical) { return lexical->parent ? (VALUE)lexical->parent : NIL; }
PRIMITIVE(reads) static inline bool lexical_skips_constants(Lexical *lexical) { return lexical->skips_constants; }
PRIMITIVE(reads) static inline bool lexical_is_instance_eval(Lexical *lexical) { return lexical->is_instance_eval; }
PRIMITIVE(reads) static inline long lexical_visibility(Lexical *lexical) { return lexical->visibility; }
PRIMITIVE(writes) static inline void lexical_set_visibility(Lexical *lexical, long level) { lexical->visibility = level; }
PRIMITIVE(reads) static inline VALUE lexical_refinements(Lexical *lexical) { return lexical->refinements; }
PRIMITIVE(writes) static inline void lexical_set_refinements(Lexical *lexical, VALUE refinements) {
  store_reference(lexical, &lexical->refinements, refinements);
}

/* Of a Proc or a Method; each is nil if it has none. */
PRIMITIVE(reads) VALUE callable_code(VALUE callable);
PRIMITIVE(reads) VALUE callable_lexical(VALUE callable);
PRIMITIVE(reads) VALUE callable_outer(VALUE callable);
