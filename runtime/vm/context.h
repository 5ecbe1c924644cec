/* The state of the running fiber, and unwinding. A fiber switch saves and restores the whole Context. */
#pragma once

#include "platform/processor.h"
#include "string/chilled.h"

typedef struct Context {
  /* Every call and loop checks the stack pointer against this. An interrupt raises it, to be noticed by the same test. */
  volatile uintptr_t check_limit;
  /* The core's native code checks this instead where it is atomic. Only what cannot wait for a safe point raises it. */
  volatile uintptr_t urgent_limit;
  uintptr_t stack_limit;
  void *stack_top;  /* the collector scans from the stack pointer up to here */
  VALUE pending;    /* while unwinding: the exception, or a Jump */
  VALUE error_info; /* $! */
  VALUE local_state; /* the core's own, such as the tags of `catch`; nil in a new fiber */
  Object *running_event; /* see tracing.h */
} Context;

extern Context context;

/* Room below `stack_limit` for C functions, and for raising SystemStackError. */
#define STACK_RESERVE (96 * 1024)

/* This also drops any request for an interrupt. */
static inline void set_stack_limit(uintptr_t limit) { context.check_limit = context.urgent_limit = context.stack_limit = limit; }

static ALWAYS_INLINE bool needs_attention(void) { return stack_pointer() < context.check_limit; }

/* Safe in a signal handler. `Runtime.interrupt` runs at the next safe point: see interrupt.c. */
static inline void request_interrupt(void) { context.check_limit = UINTPTR_MAX; }
static inline void request_urgent_interrupt(void) { context.check_limit = context.urgent_limit = UINTPTR_MAX; }

/* These raise SystemStackError or NoMemoryError, or run `Runtime.interrupt`, or leave the request pending. They are for
 * a loop header, for the entry to a code, and for the entry to a Symbol's Proc. */
VALUE pay_attention(Frame *frame) COLD;
VALUE pay_attention_entering(Frame *caller, Code *code) COLD;
VALUE pay_attention_yielding(Frame *caller) COLD;
VALUE raise_stack_overflow(Frame *frame) COLD;

/* A frame with more registers could reach past the reserve, so it is measured before it is made. */
#define MOST_UNMEASURED_REGISTERS 2048

/* Unwinding that is not an exception, with its JumpKind in the header's detail. `rescue` lets it pass. */
typedef struct Jump {
  Header header;
  VALUE target; /* the Proc that breaks, the Environment to return from, or the token of `jump_throw` */
  VALUE value;
} Jump;

Jump *jump_new(JumpKind kind, VALUE target, VALUE value);

static inline VALUE unwind_with(VALUE exception_or_jump) {
  context.pending = exception_or_jump;
  return UNWIND;
}

/* For a block that is not strict: the Proc that its `break` aims at, and the Environment that its `return` does. They
 * are nil where that is a LocalJumpError. */
VALUE break_target(const Frame *caller, Callable *block);
VALUE return_target(const Frame *caller, Callable *block);

VALUE unwind_break(Frame *frame, VALUE value);
VALUE unwind_return(Frame *frame, VALUE value);

/* Raises an instance of the class with this path, such as "Encoding::CompatibilityError". The format may have
 * `%d`, `%ld`, `%zu`, `%c`, `%s` and `%.*s`, which takes that many bytes even if some are NUL. */
VALUE raise_error(Frame *frame, const char *class_path, const char *format, ...) COLD __attribute__((format(printf, 3, 4)));

VALUE raise_no_memory(Frame *frame) COLD;
VALUE raise_frozen(Frame *frame, VALUE value) COLD;

PRIMITIVE(calls, raises_if = is_frozen, result = nil, unchills) static inline VALUE check_frozen(Frame *frame, VALUE value) {
  return LIKELY(is_heap(value) && try_allow_change(header_of(value))) ? NIL : check_frozen_slowly(frame, value);
}

PRIMITIVE(reads, touches = globals) static inline VALUE error_info(void) { return context.error_info; }
PRIMITIVE(writes, touches = globals) static inline void set_error_info(VALUE exception) { context.error_info = exception; }

/* Starts unwinding with an exception whose backtrace and cause are already set. */
PRIMITIVE(calls, result = never) VALUE throw_exception(Frame *frame, VALUE exception);

/* Unwinds to the `jump_catch` with the same token: for `throw`, and for killing a thread or a fiber. */
PRIMITIVE(calls, result = never) VALUE jump_throw(Frame *frame, VALUE token, VALUE value);

/* Yields `argument` to the block, and returns its result or the thrown value. */
PRIMITIVE(calls) VALUE jump_catch(Frame *frame, VALUE token, Proc *block, VALUE argument);
