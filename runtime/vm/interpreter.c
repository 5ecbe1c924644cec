/* The VM. Its handlers are generated from the instruction table; this file gives them their macros, and unwinds. */
#include "instructions.h"
#include "profile/observations.h"
#include "vm/activation.h"
#include "vm/fast_paths.h"
#include "vm/image.h"
#include "vm/queries.h"
#include "vm/tracing.h"

/* Calls with more arguments than this gather them on the heap. */
#define OUTGOING_LIMIT 8

/* The other ways into the loop, as values of `arguments` that no call has. */
#define ARGUMENTS_RESUME (UINT32_MAX - 2)
#define ARGUMENTS_UNWIND (UINT32_MAX - 1)
#define ARGUMENTS_BOOT UINT32_MAX

#define FRAME (&activation->frame)
#define ENVIRONMENT environment_of(registers)
#define CODE (ENVIRONMENT->callee->code)
#define LEXICAL (ENVIRONMENT->callee->lexical)
#define SELF (registers[SELF_REGISTER])
#define REGISTER(offset) (*(VALUE *)((char *)registers + (offset)))
#define MAYBE_REGISTER(offset) ((offset) == ABSENT_REGISTER ? UNDEFINED : REGISTER(offset))
#define GATHER(list) gather(outgoing, registers, insn->list, list##_count)

#define JUMP_TO(instruction) do { pc = (instruction); goto **(const void *const *)pc; } while (0)
#define JUMP(distance) JUMP_TO(pc + (distance))

/* Ends the running frame, and goes back to its caller's: in this loop, or else in C. */
#define LEAVE(finished) \
  const Activation finished = *activation; \
  if (UNLIKELY(ENVIRONMENT->header.type == TYPE_ENVIRONMENT)) environment_close(ENVIRONMENT); \
  if (!finished.resume) return result; \
  activation = (Activation *)finished.frame.caller; \
  registers = FRAME->environment->registers; \
  stack_restore(finished.stack)

#define RETURN(value) \
  do { \
    result = (value); \
    LEAVE(finished); \
    REGISTER(finished.destination) = finished.constructed ?: result; \
    JUMP_TO(finished.resume); \
  } while (0)

/* The callee may have moved the registers to the heap. */
#define CHECK(call) \
  do { \
    FRAME->position = pc; \
    result = (VALUE)(call); \
    registers = FRAME->environment->registers; \
    if (UNLIKELY(result == UNWIND)) goto unwind; \
  } while (0)
#define CALL(destination, call) do { CHECK(call); destination = result; } while (0)

/* Native code either finishes the frame, or leaves it at another instruction, or declines. */
#define ENTER_NATIVE(native_loop) \
  do { \
    if (UNLIKELY(native_loop)) { \
      CHECK(native_loop(FRAME)); \
      if (result != UNDEFINED) goto finish; \
      if (FRAME->position != pc) JUMP_TO(FRAME->position); \
    } \
  } while (0)

/* A `new_array` and the `append_splat` after it, as in `call(first, *rest)`, with one allocation. */
#define NEW_ARRAY_WITH_SPLAT() \
  do { \
    const struct insn_new_array *insn = (const void *)pc; \
    const struct insn_runtime_call *call = (const void *)(pc + INSTRUCTION_ALIGNED((const char *)&insn->items[insn->items_count] - pc)); \
    Array *rest = (Array *)REGISTER(call->arguments[1]); \
    if (!is_array((VALUE)rest) || insn->items_count + array_length(rest) > ARRAY_INLINE_LIMIT) goto do_new_array; \
    Array *array = array_new(insn->items_count + array_length(rest)); \
    for (uint32_t index = 0; index < insn->items_count; index++) array_push(array, REGISTER(insn->items[index])); \
    for (long index = 0; index < array_length(rest); index++) array_push(array, array_get(rest, index)); \
    REGISTER(insn->dst) = (VALUE)array; \
    REGISTER(call->dst) = NIL; \
    JUMP(INSTRUCTION_ALIGNED((const char *)&call->arguments[2] - pc)); \
  } while (0)

#define TRACE() \
  do { \
    FRAME->position = pc; \
    const void *handler = trace_instruction(FRAME); \
    registers = FRAME->environment->registers; \
    if (!handler) goto unwind; \
    if (FRAME->position != pc) JUMP_TO(FRAME->position); \
    goto *handler; \
  } while (0)

/* The loop moves the stack pointer, so it must not reuse an earlier reading as `needs_attention` may. */
#define NEEDS_ATTENTION() UNLIKELY((uintptr_t)stack_save() < context.check_limit)

const void *const *vm_handlers;

static ALWAYS_INLINE const VALUE *gather(VALUE *outgoing, const VALUE *registers, const Register *operands, uint32_t count) {
  if (UNLIKELY(count > OUTGOING_LIMIT)) outgoing = allocate_values(count);
  copy_operands(outgoing, registers, operands, count);
  return outgoing;
}

static bool is_jump(VALUE pending, JumpKind kind, VALUE target) {
  return has_type(pending, TYPE_JUMP) && header_of(pending)->detail == kind && ((Jump *)pending)->target == target;
}

/* Where this frame goes on after unwinding at its position, or NULL if it has no handler. */
static __attribute__((noinline)) const char *find_handler(Frame *frame) {
  Environment *environment = frame->environment;
  const Linked *linked = environment->callee->code->linked;
  if (UNLIKELY(environment->callee->code->observations)) observe_unwinding(environment->callee->code, frame->position);
  if (linked->handler_count == 0) return NULL;
  long offset = (const char *)frame->position - linked_instructions(linked);
  for (const Handler *handler = linked->handlers; handler < linked->handlers + linked->handler_count; handler++) {
    if (offset < handler->start || offset >= handler->end) continue;
    VALUE caught = context.pending;
    if (handler->kind == HANDLER_RESCUE && has_type(caught, TYPE_JUMP)) continue;
    if (handler->kind == HANDLER_BREAK) {
      VALUE block = environment->registers[handler->block_register];
      proc_close((Proc *)block);
      if (!is_jump(caught, JUMP_BREAK, block)) continue;
      caught = ((Jump *)caught)->value;
    }
    environment->registers[handler->value_register] = caught;
    context.pending = NIL;
    return code_instruction(linked, handler->target);
  }
  return NULL;
}

static ALWAYS_INLINE void copy_arguments(Environment *environment, const VALUE *argv, long count) {
  for (long index = 0; index < count; index++) {
    VALUE value = argv[index];
    __asm__("" : "+r"(value)); /* too short a loop for memcpy */
    environment->registers[FIRST_LOCAL_REGISTER + index] = value;
  }
}

/* The loop. Merging the handlers' dispatches would defeat the branch predictor. The sampler knows it by its section. */
__attribute__((section("vm_loop"))) GCC_ONLY(noipa, optimize("no-crossjumping", "no-gcse", "no-tree-slp-vectorize"))
VALUE vm_enter(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block) {
  static const void *const handlers[] = {HANDLER_ADDRESSES};
  Activation outermost, *activation = &outermost;
  VALUE *registers, outgoing[OUTGOING_LIMIT], result;
  const char *pc;
  outermost.frame.caller = caller;
  outermost.resume = NULL;

  if (LIKELY(arguments < SIMPLE_COUNT_LIMIT && takes_simply(callee, arguments)) && !NEEDS_ATTENTION()) {
    Environment *simple = FRAME->environment = __builtin_alloca(USUAL_ROOM);
    environment_head(simple, callee, self, block);
    copy_arguments(simple, argv, arguments);
    clear_simple_locals(simple, arguments);
    registers = simple->registers;
    JUMP_TO(linked_instructions(callee->code->linked));
  }
  if (UNLIKELY(arguments >= ARGUMENTS_RESUME)) {
    if (arguments == ARGUMENTS_BOOT) return vm_handlers = handlers, NIL;
    outermost.frame = (Frame){caller, argv, (Environment *)self};
    registers = FRAME->environment->registers;
    if (arguments == ARGUMENTS_UNWIND) goto unwind;
    JUMP_TO(FRAME->position);
  }
  if (NEEDS_ATTENTION() && pay_attention_entering(caller, callee->code) == UNWIND) return UNWIND;
  const Linked *entered = code_linked(callee->code);
  if (UNLIKELY(entered->signature.register_count > MOST_UNMEASURED_REGISTERS) &&
      (uintptr_t)stack_save() - environment_bytes(entered) < context.stack_limit)
    return raise_stack_overflow(caller);
  Environment *environment = FRAME->environment = __builtin_alloca(room_for(entered));
  if (arguments == 1 && spreads_plainly(callee, argv[0])) {
    arguments = ((const Array *)argv[0])->length;
    argv = array_view((const Array *)argv[0]);
  }
  bool is_plain = takes_plainly(callee, arguments);
  long copied = is_plain ? (arguments < entered->plain_limit ? arguments : entered->plain_limit)
                : arguments & ARGUMENTS_BOUND ? arguments - ARGUMENTS_BOUND : 0;
  copy_arguments(environment, argv, copied);
  environment_head(environment, callee, self, block);
  start_locals(environment, entered, copied);
  if (!is_plain && !(arguments & ARGUMENTS_BOUND)) {
    /* Binding may run Ruby code or raise, in a frame that has not reached its first instruction. */
    FRAME->position = NULL;
    if (bind_arguments(FRAME, callee, environment->registers + FIRST_LOCAL_REGISTER, arguments, argv) == UNWIND) return UNWIND;
  }
  registers = FRAME->environment->registers;
  JUMP_TO(linked_instructions(entered));

#include "handlers.inc"

unwind:
  if ((pc = find_handler(FRAME))) JUMP_TO(pc);
  if (UNLIKELY(CODE->trace)) {
    trace_unwinding(FRAME);
    registers = FRAME->environment->registers;
  }
  if (!is_jump(context.pending, JUMP_RETURN, (VALUE)ENVIRONMENT)) {
    result = UNWIND;
    LEAVE(abandoned);
    goto unwind;
  }
  result = ((Jump *)context.pending)->value;
finish:
  RETURN(result);
}

void vm_boot(void) { vm_enter(NULL, NULL, NIL, ARGUMENTS_BOOT, NULL, NIL); }

VALUE vm_run(Frame *caller, Environment *environment, const void *instruction, bool unwinding) {
  return vm_enter(caller, NULL, (VALUE)environment, unwinding ? ARGUMENTS_UNWIND : ARGUMENTS_RESUME, instruction, NIL);
}

VALUE vm_enter_bound(Frame *caller, Callable *callee, VALUE self, long count, const VALUE *parameters, VALUE block) {
  return vm_enter(caller, callee, self, ARGUMENTS_BOUND + count, parameters, block);
}

bool bind_parameters(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE *parameters) {
  if (arguments & ARGUMENTS_BOUND) return memcpy(parameters, argv, (arguments - ARGUMENTS_BOUND) * sizeof(VALUE)), true;
  Environment *environment = __builtin_alloca(environment_bytes(code_linked(callee->code)));
  environment_head(environment, callee, self, NIL);
  start_locals(environment, callee->code->linked, 0);
  return bind_arguments(&(Frame){caller, NULL, environment}, callee, parameters, arguments, argv) != UNWIND;
}
