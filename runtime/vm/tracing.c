#include "vm/tracing.h"

#include "heap/vector.h"
#include "instructions.h"
#include "object/isolation.h"
#include "profile/observations.h"
#include "system/system.h"
#include "vm/decoding.h"
#include "vm/handlers.h"

#define BIT(event) (1U << (event))
#define CORE_CALL_EVENTS (BIT(EVENT_C_CALL) | BIT(EVENT_C_RETURN))

typedef struct Mark {
  int32_t kind, instruction, line;
} Mark;

typedef struct Step {
  int32_t opcode;
  int32_t first_mark; /* the next step's is where its own end */
} Step;

struct Trace {
  uint32_t events; /* wanted from this code alone */
  bool is_installed;
  bool only_isolates; /* it is installed for Ractors, and not for events */
  int32_t start; /* the first instruction after the parameters' defaults */
  int32_t last_line;
  Mark *marks;
  Step steps[]; /* for each instruction, and for the end */
};

uint32_t global_events, wanted_events;
bool has_traced_instructions;

/* Users' codes that are linked. It is weak. */
static Vector linked_codes;

/* Reads a code's marks in turn. */
typedef struct MarkReader {
  const uint8_t *cursor;
  long remaining, last_line;
  Mark mark;
} MarkReader;

static MarkReader marks_of(const Code *code) {
  Decoded each = decoding_start(code);
  while (decode_next(&each)) {}
  MarkReader reader = {.cursor = each.next, .mark.line = code_signature(code).line};
  skip_integers(&reader.cursor, read_integer(&reader.cursor) * (sizeof(Handler) / sizeof(int32_t)));
  reader.last_line = reader.mark.line + read_integer(&reader.cursor);
  reader.remaining = read_integer(&reader.cursor);
  return reader;
}

static bool read_mark(MarkReader *reader) {
  if (reader->remaining-- == 0) return false;
  long packed = read_integer(&reader->cursor);
  reader->mark.kind = packed % MARK_KIND_COUNT;
  reader->mark.instruction += packed / MARK_KIND_COUNT;
  reader->mark.line += read_integer(&reader->cursor);
  return true;
}

/* CRuby has no events for `class << object`. */
static bool is_singleton_body(const Code *code) { return unit_symbol(code->unit, code_signature(code).name) == SYMBOL("singleton class"); }

Array *code_events(Code *code) {
  long kind = code_signature(code).kind;
  Event start = kind == KIND_METHOD ? EVENT_CALL : kind == KIND_BLOCK ? EVENT_B_CALL : EVENT_CLASS;
  const Event events[] = {[MARK_LINE] = EVENT_LINE, [MARK_START] = start, [MARK_RESCUE] = EVENT_RESCUE, [MARK_RETURN] = start + 1};
  bool has_ends = kind != KIND_FILE && kind != KIND_EVAL && !is_singleton_body(code);
  Array *found = array_new(0);
  MarkReader reader = marks_of(code);
  while (read_mark(&reader)) {
    if (has_ends || reader.mark.kind == MARK_LINE || reader.mark.kind == MARK_RESCUE)
      array_push(found, ARRAY_OF(box_fixnum(reader.mark.line), box_fixnum(events[reader.mark.kind])));
  }
  if (has_ends) array_push(found, ARRAY_OF(box_fixnum(reader.last_line), box_fixnum(events[MARK_RETURN])));
  return found;
}

static Trace *trace_of(Code *code) {
  if (code->trace) return code->trace;
  long step_count = code_linked(code)->instruction_count + 1;
  if (code->trace) return code->trace; /* linking made it */
  MarkReader reader = marks_of(code);
  Trace *trace = allocate_bytes(sizeof(Trace) + step_count * sizeof(Step) + reader.remaining * sizeof(Mark));
  *trace = (Trace){.last_line = reader.last_line, .marks = (Mark *)(trace->steps + step_count)};
  long count = 0;
  for (; read_mark(&reader); count++) {
    trace->marks[count] = reader.mark;
    if (reader.mark.kind == MARK_START) trace->start = reader.mark.instruction;
  }
  long first = 0;
  for (Decoded each = decoding_start(code); decode_next(&each);) {
    while (first < count && trace->marks[first].instruction < each.index) first++;
    trace->steps[each.index] = (Step){each.opcode, first};
  }
  trace->steps[step_count - 1] = (Step){-1, count};
  code->trace = trace;
  write_barrier_all(code);
  return trace;
}

bool is_traced(const Code *code) { return code->trace && code->trace->is_installed; }

static uint32_t events_for(const Code *code) { return global_events | code->trace->events; }

/* Superinstructions are taken apart, since one would skip its neighbour's events. */
static void install(Code *code) {
  Trace *trace = trace_of(code);
  bool only_isolates = !(events_for(code) & INSTRUCTION_EVENTS);
  if (trace->is_installed && trace->only_isolates == only_isolates) return;
  trace->is_installed = true;
  trace->only_isolates = only_isolates;
  for (uint32_t index = 0; index < code->linked->instruction_count; index++) {
    const Step *step = &trace->steps[index];
    const void **instruction = (const void **)code_instruction(code->linked, index);
    bool has_events = step->first_mark < step[1].first_mark || step->opcode == OPCODE_return || step->opcode == OPCODE_send || step->opcode == OPCODE_super;
    bool is_wanted = (has_events && !only_isolates) || (ractor_was_made && needs_isolation_check(code, index, step->opcode));
    *instruction = is_wanted ? vm_handlers[HANDLER_do_trace] : lone_handler(instruction, step->opcode);
  }
}

/* This waits until the code next runs, so that turning a hook on and off costs only the codes that ran meanwhile. */
static void uninstall(Code *code) {
  if (ractor_was_made) return install(code);
  code->trace->is_installed = false;
  watch_code(code);
}

const void *traced_handler(const Code *code, const void *instruction) {
  return lone_handler(instruction, code->trace->steps[code_instruction_index(code->linked, instruction)].opcode);
}

void trace_linked(Code *code) {
  if (code_is_core(code)) return;
  vector_push(&linked_codes, (VALUE)code);
  if ((global_events & INSTRUCTION_EVENTS) || ractor_was_made) install(code);
}

static void sweep_linked_codes(bool full) {
  static size_t old_count;
  size_t count = full ? 0 : old_count;
  for (size_t index = count; index < linked_codes.length; index++) {
    if (heap_survives(linked_codes.items[index])) linked_codes.items[count++] = linked_codes.items[index];
  }
  old_count = linked_codes.length = count;
}

static void list_if_linked(VALUE object, void *unused) {
  (void)unused;
  if (has_type(object, TYPE_CODE) && ((Code *)object)->linked && !code_is_core((Code *)object)) vector_push(&linked_codes, object);
}

void trace_everywhere(void) {
  if (!has_traced_instructions) {
    heap_each_object(list_if_linked, NULL);
    heap_add_weak_table(sweep_linked_codes);
    has_traced_instructions = true;
  }
  bool was_disabled = heap_disable(true);
  for (size_t index = 0; index < linked_codes.length; index++) install((Code *)linked_codes.items[index]);
  heap_disable(was_disabled);
}

void trace_set_events(long global, long wanted) {
  bool was_on = global_events & INSTRUCTION_EVENTS;
  global_events = global;
  wanted_events = wanted;
  if (!was_on && (global & INSTRUCTION_EVENTS)) trace_everywhere();
}

void code_set_events(Code *code, long events) {
  trace_of(code)->events = events;
  if (events & INSTRUCTION_EVENTS) install(code);
}

/* `method` is nil but for a call of the core's. It is false if a hook raised. */
static bool fire_with(Frame *frame, Event event, long line, VALUE value, VALUE method, VALUE receiver) {
  const Code *code = frame->environment->callee->code;
  if (context.running_event || !(events_for(code) & BIT(event))) return true;
  VALUE pending = context.pending;
  if (CALL_RUNTIME(frame, "trace_event", box_fixnum(event), (VALUE)frame_capture(frame), box_fixnum(line), value, method, receiver) == UNWIND) return false;
  context.pending = pending;
  return true;
}

static bool fire(Frame *frame, Event event, long line, VALUE value) { return fire_with(frame, event, line, value, NIL, NIL); }

/* A method from `define_method` is both. */
static bool runs_method(const Frame *frame) { return frame->environment->callee->header.type == TYPE_METHOD; }
static bool runs_block(const Frame *frame) { return frame->environment->callee->code->linked->signature.kind == KIND_BLOCK; }

static bool fire_calls(Frame *frame, long line) {
  return (!runs_method(frame) || fire(frame, EVENT_CALL, line, NIL)) && (!runs_block(frame) || fire(frame, EVENT_B_CALL, line, NIL));
}

static bool fire_returns(Frame *frame, long line, VALUE value) {
  return (!runs_block(frame) || fire(frame, EVENT_B_RETURN, line, value)) && (!runs_method(frame) || fire(frame, EVENT_RETURN, line, value));
}

static bool is_core_method(const Method *method) { return !method->callable.code || code_is_core(method->callable.code); }

/* The method to report for a call, or NULL. CRuby shows no `send`, `Proc#call` or plain `new`, only what they call. */
static Method *reported_method(Method *method, VALUE receiver, const VALUE *argv, long count) {
  if (method && method->callable.entry == builtin_send && count > 0 && is_symbol(argv[0]))
    return reported_method(method_lookup(dispatch_class(receiver), argv[0]), receiver, argv + 1, count - 1);
  if (!method || method->callable.entry == builtin_send || method->callable.entry == builtin_call) return NULL;
  return method->callable.entry != builtin_new && is_core_method(method) ? method : NULL;
}

/* What `send` and `super` have in common. */
typedef struct Call {
  CallSite *site;
  Register dst, block;
  uint32_t count;
  const Register *arguments;
} Call;

#define CALL_OF(insn) (Call){&(insn)->cache, (insn)->dst, (insn)->block, (insn)->arguments_count, (insn)->arguments}

static VALUE *register_at(const Frame *frame, Register offset) { return (VALUE *)((char *)frame->environment->registers + offset); }

/* Makes the call between its two events, if it is of a core method. */
static bool trace_call(Frame *frame, long index, bool is_super) {
  const Linked *linked = frame->environment->callee->code->linked;
  struct insn_send *send = (void *)frame->position;
  Call call = is_super ? CALL_OF((struct insn_super *)frame->position) : CALL_OF(send);
  VALUE self = frame->environment->registers[SELF_REGISTER], receiver = is_super ? self : *register_at(frame, send->receiver);
  VALUE block = call.block == ABSENT_REGISTER ? NIL : *register_at(frame, call.block), *argv = allocate_values(call.count + 1);
  for (uint32_t each = 0; each < call.count; each++) argv[each] = *register_at(frame, call.arguments[each]);
  Method *method = is_super ? super_method(frame->environment, &(CallSite){0}) : method_lookup(dispatch_class(receiver), call.site->name);
  if (!is_super && method && method->visibility == VISIBILITY_PRIVATE && !(call.site->flags & CALL_FUNCTIONAL)) return true;
  if (!is_super && (symbol_entry(call.site->name)->flags & SYMBOL_REFINED)) {
    VALUE refined = refined_method(frame, receiver, call.site->name);
    if (refined == UNWIND) return false;
    if (refined != NIL) method = (Method *)refined;
  }
  if (!(method = reported_method(method, receiver, argv, call.count))) return true;
  long line = linked->positions[index].line;
  if (!fire_with(frame, EVENT_C_CALL, line, NIL, (VALUE)method, receiver)) return false;
  VALUE result = is_super ? call_super(frame, frame->environment, call.site, call.count, argv, block)
                          : call_site_slowly(frame, call.site, receiver, call.count, argv, block, self);
  if (!fire_with(frame, EVENT_C_RETURN, line, result == UNWIND ? NIL : result, (VALUE)method, receiver) || result == UNWIND) return false;
  *register_at(frame, call.dst) = result;
  frame->position = code_instruction(linked, index + 1);
  return true;
}

static bool fire_step(Frame *frame, const Trace *trace, long index) {
  const Step *step = &trace->steps[index];
  long return_line = trace->last_line;
  for (const Mark *mark = trace->marks + step->first_mark; mark < trace->marks + step[1].first_mark; mark++) {
    if (mark->kind == MARK_RETURN) return_line = mark->line;
    if (mark->kind == MARK_START && !fire_calls(frame, mark->line)) return false;
    if (mark->kind == MARK_LINE && !fire(frame, EVENT_LINE, mark->line, NIL)) return false;
    if (mark->kind == MARK_RESCUE && !fire(frame, EVENT_RESCUE, mark->line, context.error_info)) return false;
  }
  if (step->opcode == OPCODE_return) return fire_returns(frame, return_line, *register_at(frame, ((const struct insn_return *)frame->position)->source));
  bool is_call = step->opcode == OPCODE_send || step->opcode == OPCODE_super;
  return !is_call || !(global_events & CORE_CALL_EVENTS) || trace_call(frame, index, step->opcode == OPCODE_super);
}

const void *trace_instruction(Frame *frame) {
  Code *code = frame->environment->callee->code;
  long index = code_instruction_index(code->linked, frame->position);
  const void *handler = lone_handler(frame->position, code->trace->steps[index].opcode);
  if (!(events_for(code) & INSTRUCTION_EVENTS)) uninstall(code);
  else if (!context.running_event && !fire_step(frame, code->trace, index)) return NULL;
  bool is_checked = ractor_was_made && frame->position == code_instruction(code->linked, index);
  return is_checked && !check_isolation(frame, index, code->trace->steps[index].opcode) ? NULL : handler;
}

/* The value of a `break` or a `return` that is this frame's own, or else nil. */
static VALUE unwinding_value(const Environment *environment) {
  if (!has_type(context.pending, TYPE_JUMP)) return NIL;
  const Jump *jump = (Jump *)context.pending;
  VALUE target = jump->header.detail == JUMP_BREAK ? (VALUE)environment->callee : (VALUE)environment;
  return jump->header.detail != JUMP_THROW && jump->target == target ? jump->value : NIL;
}

void trace_unwinding(Frame *frame) {
  const Code *code = frame->environment->callee->code;
  long index = code_instruction_index(code->linked, frame->position);
  if (index >= code->trace->start) fire_returns(frame, code->linked->positions[index].line, unwinding_value(frame->environment));
}

VALUE trace_class_body(Frame *caller, Environment *environment) {
  Code *code = environment->callee->code;
  if (code_is_core(code) || is_singleton_body(code)) return environment_run(caller, environment);
  const Trace *trace = trace_of(code);
  Frame frame = {caller, code->linked->instructions, environment};
  VALUE result = fire(&frame, EVENT_CLASS, code->linked->signature.line, NIL) ? environment_run(caller, environment) : UNWIND;
  frame.position = code_instruction(code->linked, code->linked->instruction_count - 1);
  return fire(&frame, EVENT_END, trace->last_line, NIL) ? result : UNWIND;
}

VALUE trace_fiber_switch(Frame *frame, VALUE value) {
  VALUE pending = context.pending, error = value == UNWIND && !has_type(pending, TYPE_JUMP) ? pending : NIL;
  if (error == NIL && !(global_events & BIT(EVENT_FIBER_SWITCH))) return value;
  if (CALL_RUNTIME(frame, "trace_fiber_switch", error) == UNWIND) return UNWIND;
  context.pending = pending;
  return value;
}

VALUE called_core_method(Frame *frame) {
  VALUE found[3] = {NIL, NIL, UNDEFINED};
  for (; frame && frame->caller; frame = frame->caller) {
    if (!is_native_frame(frame)) {
      Callable *callee = frame->environment->callee;
      if (!code_is_core(callee->code) && frame->position) break;
      found[0] = code_is_core(callee->code) ? (VALUE)callee->code : NIL;
      found[1] = (VALUE)callee;
      found[2] = frame->position ? frame->environment->registers[SELF_REGISTER] : UNDEFINED;
      continue;
    }
    const NativeSite *site = frame_site(frame);
    for (; site && code_is_core(referenced_code(site->code)); site = site_outer(site))
      found[0] = (VALUE)referenced_code(site->code), found[1] = NIL, found[2] = UNDEFINED;
    if (site) break;
  }
  return found[0] == NIL ? NIL : (VALUE)array_from(found, found[2] == UNDEFINED ? 2 : 3);
}
