/* Starting to unwind: exceptions, jumps and stack overflow. */
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "native/native.h"
#include "pyrope.h"
#include "string/bytes.h"

Context context = {.pending = NIL, .error_info = NIL, .local_state = NIL};

Jump *jump_new(JumpKind kind, VALUE target, VALUE value) {
  Jump *jump = allocate_object(TYPE_JUMP, CLASS_Hidden, sizeof *jump);
  jump->header.detail = kind;
  jump->target = target;
  jump->value = value;
  return jump;
}

static VALUE unwind_jump(JumpKind kind, VALUE target, VALUE value) { return unwind_with((VALUE)jump_new(kind, target, value)); }

static bool is_strict(const Environment *environment) { return environment->callee->header.detail & CALLABLE_STRICT; }
static long kind_of(const Environment *environment) { return environment->callee->code->linked->signature.kind; }

/* Whether unwinding can get there, which it cannot from another fiber. Native frames show only their codes. */
static bool is_on_stack(const Frame *frame, const Environment *environment) {
  const Code *code = environment->callee->code;
  for (; frame; frame = frame->caller) {
    if (!is_native_frame(frame)) {
      if (frame->environment == environment) return true;
      continue;
    }
    for (const NativeSite *site = frame_site(frame); site; site = site_outer(site)) {
      if (site->code.unit == code->unit->number && site->code.index == (int32_t)code->index) return true;
    }
  }
  return false;
}

/* Where a block of the core's jumps, CRuby's C ends an iteration, and has a message of its own. */
static Symbol jump_reason(const Frame *frame, Symbol keyword) {
  return code_is_core(frame->environment->callee->code) ? SYMBOL("iteration") : keyword;
}

VALUE break_target(const Frame *caller, Callable *block) {
  Proc *proc = (Proc *)block;
  if (is_proc(proc->origin)) proc = (Proc *)proc->origin;
  return !(proc->callable.header.detail & PROC_CLOSED) && is_on_stack(caller, proc->callable.outer) ? (VALUE)proc : NIL;
}

static VALUE return_target_from(const Frame *frame, Environment *target) {
  bool is_evaluated_in_block = false;
  for (; !is_strict(target) && target->callee->outer; target = target->callee->outer)
    is_evaluated_in_block |= kind_of(target) == KIND_EVAL && kind_of(target->callee->outer) == KIND_BLOCK;
  bool is_refused = kind_of(target) == KIND_CLASS_BODY || (kind_of(target) == KIND_FILE && is_evaluated_in_block);
  return !is_refused && target->header.detail & ENVIRONMENT_RUNNING && is_on_stack(frame, target) ? (VALUE)target : NIL;
}

VALUE return_target(const Frame *caller, Callable *block) { return return_target_from(caller, block->outer); }

VALUE unwind_break(Frame *frame, VALUE value) {
  if (is_strict(frame->environment)) return unwind_jump(JUMP_RETURN, (VALUE)frame_capture(frame), value);
  VALUE proc = break_target(frame, frame->environment->callee);
  if (proc == NIL) return CALL_RUNTIME(frame, "local_jump_error", jump_reason(frame, SYMBOL("break")), value);
  return unwind_jump(JUMP_BREAK, proc, value);
}

VALUE unwind_return(Frame *frame, VALUE value) {
  VALUE target = return_target_from(frame, is_strict(frame->environment) || !frame->environment->callee->outer ? frame_capture(frame) : frame->environment);
  if (target == NIL) return CALL_RUNTIME(frame, "local_jump_error", jump_reason(frame, SYMBOL("return")), value);
  return unwind_jump(JUMP_RETURN, target, value);
}

VALUE throw_exception(Frame *frame, VALUE exception) {
  (void)frame;
  return unwind_with(exception);
}

VALUE jump_throw(Frame *frame, VALUE token, VALUE value) {
  (void)frame;
  return unwind_jump(JUMP_THROW, token, value);
}

VALUE jump_catch(Frame *frame, VALUE token, Proc *block, VALUE argument) {
  VALUE result = call_proc(frame, block, 1, &argument, NIL);
  const Jump *jump = (Jump *)context.pending;
  bool is_caught = result == UNWIND && has_type(context.pending, TYPE_JUMP) && jump->header.detail == JUMP_THROW && jump->target == token;
  return is_caught ? jump->value : result;
}

/* For a fault in the core library that leaves no way to raise. */
static __attribute__((noreturn)) void die(Frame *frame, const char *class_path, const char *message) {
  fprintf(stderr, "pyrope: internal error: %s (%s)\n", message, class_path);
  const Array *locations = backtrace_capture(frame, 40);
  for (long index = 0; index < locations->length; index += 2) {
    Code *code = (Code *)array_get(locations, index);
    Text path = unit_text(code->unit, 0), name = unit_text(code->unit, code_signature(code).name);
    fprintf(stderr, "\tfrom %.*s:%ld:in '%.*s'\n", (int)path.length, path.bytes,
            code_line_at(code, unbox_fixnum(array_get(locations, index + 1))), (int)name.length, name.bytes);
  }
  _exit(1);
}

/* vsnprintf would end a name at a NUL, and a long message at the end of its buffer. */
static String *format_message(const char *format, va_list values) {
  String *message = string_buffer(64, ENCODING_UTF8);
  for (; *format; format++) {
    char digits[24];
    if (*format != '%' || *++format == '%') {
      string_append_byte(message, *format);
    } else if (*format == 'c') {
      string_append_byte(message, va_arg(values, int));
    } else if (*format == 's' || *format == '.') {
      int length = *format == '.' ? va_arg(values, int) : -1;
      const char *text = va_arg(values, const char *);
      string_append_bytes(message, text, length < 0 ? (long)strlen(text) : length);
      format = strchr(format, 's');
    } else {
      long number = *format == 'd' ? va_arg(values, int) : (format++, va_arg(values, long));
      string_append_bytes(message, digits, snprintf(digits, sizeof digits, "%ld", number));
    }
  }
  return message;
}

VALUE raise_error(Frame *frame, const char *class_path, const char *format, ...) {
  va_list values;
  va_start(values, format);
  String *message = format_message(format, values);
  va_end(values);
  if (!has_booted) die(frame, class_path, string_to_c(message));
  return CALL_RUNTIME(frame, "raise_error", (VALUE)string_from_c(class_path, ENCODING_US_ASCII), (VALUE)message);
}

VALUE raise_no_memory(Frame *frame) {
  heap_forget_running_out();
  return raise_error(frame, "NoMemoryError", "failed to allocate memory");
}

VALUE raise_frozen(Frame *frame, VALUE value) { return CALL_RUNTIME(frame, "raise_frozen", value); }

VALUE raise_wrong_operand(Frame *frame, const char *primitive, const char *expected, VALUE operand) {
  const String *name = (String *)class_of(operand)->name;
  Text actual = (VALUE)name == NIL ? (Text){"Object", 6} : (Text){name->bytes, name->length};
  return raise_error(frame, "TypeError", "wrong argument type %.*s (expected %s in %s)", (int)actual.length, actual.bytes, expected, primitive);
}

/* The exception is made in half of the reserve. The limit is left raised, in case an interrupt came meanwhile. */
VALUE raise_stack_overflow(Frame *frame) {
  static bool is_raising;
  if (is_raising) die(frame, "SystemStackError", "stack level too deep");
  is_raising = true;
  set_stack_limit(context.stack_limit - STACK_RESERVE / 2);
  CALL_RUNTIME(frame, "stack_overflow");
  context.stack_limit += STACK_RESERVE / 2;
  request_urgent_interrupt();
  is_raising = false;
  return UNWIND;
}
