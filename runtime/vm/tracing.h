/* The events of TracePoint. The VM finds them, and `Runtime.trace_event` hands them to the hooks.
 *
 * A traced code has one handler on each instruction that can have an event. That calls `trace_instruction`, and then
 * goes on to the instruction's own. So code that is not traced pays nothing.
 */
#pragma once

#include "vm/context.h"
#include "vm/frame.h"

/* A set of events has a bit for each. The order is that of `Tracer::EVENTS`, with each return after its call. */
typedef enum Event {
  EVENT_LINE,
  EVENT_CALL,
  EVENT_RETURN,
  EVENT_B_CALL,
  EVENT_B_RETURN,
  EVENT_RESCUE,
  EVENT_C_CALL,
  EVENT_C_RETURN,
  /* From here on they need no traced instructions. */
  EVENT_CLASS,
  EVENT_END,
  EVENT_RAISE,
  EVENT_THREAD_BEGIN,
  EVENT_THREAD_END,
  EVENT_FIBER_SWITCH,
  EVENT_SCRIPT_COMPILED,
} Event;

#define INSTRUCTION_EVENTS ((1U << EVENT_CLASS) - 1)

/* Those that a hook wants from all code, and those that one wants from any. */
extern uint32_t global_events, wanted_events;

/* Once it is set, call `trace_linked` on each code that is linked. */
extern bool has_traced_instructions;
void trace_linked(Code *code);

/* Gives all of users' linked codes the tracing handler where events or Ractors want it. */
void trace_everywhere(void);

/* Whether its instructions have the tracing handler, which profiling must then leave alone. */
bool is_traced(const Code *code);

/* The handler that does the work of an instruction of a traced code. */
const void *traced_handler(const Code *code, const void *instruction);

/* Fires the events of the frame's instruction. Returns the handler that does its work, or NULL to unwind. If it has
 * run the instruction too, it moves the frame's position on. */
const void *trace_instruction(Frame *frame);

/* Call this as unwinding leaves a frame whose code has a `trace`. It may change what is pending. */
void trace_unwinding(Frame *frame) COLD;

/* `environment_run` for a class body, between its two events. */
VALUE trace_class_body(Frame *caller, Environment *environment) COLD;

/* Call this on arriving in a fiber with `value`, which it returns unless a hook raises. */
VALUE trace_fiber_switch(Frame *frame, VALUE value) COLD;

PRIMITIVE(reads) static inline bool is_tracing(void) { return wanted_events; }
PRIMITIVE(writes) void trace_set_events(long global, long wanted);

/* The events that hooks want from this code alone. */
PRIMITIVE(writes) void code_set_events(Code *code, long events);

/* [line, event] for each that its own text can fire, but for the calls of the core. */
PRIMITIVE(allocates) Array *code_events(Code *code);

/* The event whose hooks are running in this fiber, or nil. No other fires meanwhile. */
PRIMITIVE(reads) static inline VALUE running_event(void) { return context.running_event ? (VALUE)context.running_event : NIL; }
PRIMITIVE(writes) static inline void set_running_event(VALUE event) { context.running_event = event == NIL ? NULL : (Object *)event; }

/* Of the core's method that users' code is calling, [its Code, its Method, its `self`]; or nil. For a native frame the
 * Method is nil and `self` is left out. */
PRIMITIVE(calls) VALUE called_core_method(Frame *frame);
