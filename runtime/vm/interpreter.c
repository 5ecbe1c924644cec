/* The VM. Its handlers are generated from the instruction table; this file gives them their macros, and unwinds. */
#include "instructions.h"
#include "vm/fast_paths.h"
#include "vm/image.h"

/* Calls with more arguments than this gather them on the heap. */
#define OUTGOING_LIMIT 8

#define FRAME (&frame)
#define ENVIRONMENT (frame.environment)
#define CODE (ENVIRONMENT->callee->code)
#define LEXICAL (ENVIRONMENT->callee->lexical)
#define SELF (registers[SELF_REGISTER])
#define REGISTER(offset) (*(VALUE *)((char *)registers + (offset)))
#define MAYBE_REGISTER(offset) ((offset) == ABSENT_REGISTER ? 0 : REGISTER(offset))
#define BLOCK(operand) ((operand) ?: NIL)
#define GATHER(list) gather(outgoing, registers, insn->list, insn->list##_count)

#define DISPATCH() goto **(const void *const *)pc
#define ADVANCE(size) do { pc += INSTRUCTION_ALIGNED(size); DISPATCH(); } while (0)
#define JUMP(distance) do { pc += (distance); DISPATCH(); } while (0)
#define RETURN(value) do { result = (value); goto leave; } while (0)

/* The callee may have moved the registers to the heap. */
#define CHECK(call) \
  do { \
    frame.position = pc; \
    result = (VALUE)(call); \
    registers = ENVIRONMENT->registers; \
    if (UNLIKELY(result == UNWIND)) goto unwind; \
  } while (0)
#define CALL(destination, call) do { CHECK(call); destination = result; } while (0)

/* Native code either finishes the frame, or leaves it at another instruction, or declines. */
#define ENTER_NATIVE(native_loop) \
  do { \
    if (UNLIKELY(native_loop)) { \
      CHECK(native_loop(FRAME)); \
      if (result != UNDEFINED) goto leave; \
      if (frame.position != pc) JUMP((const char *)frame.position - pc); \
    } \
  } while (0)

const void *const *vm_handlers;

static ALWAYS_INLINE const VALUE *gather(VALUE *outgoing, const VALUE *registers, const Register *operands, uint32_t count) {
  if (UNLIKELY(count > OUTGOING_LIMIT)) outgoing = allocate_values(count);
  for (uint32_t index = 0; index < count; index++) {
    VALUE value = read_register(registers, operands[index]);
    __asm__("" : "+r"(value)); /* too short a loop to vectorize */
    outgoing[index] = value;
  }
  return outgoing;
}

static bool is_jump(VALUE pending, JumpKind kind, VALUE target) {
  return has_type(pending, TYPE_JUMP) && header_of(pending)->detail == kind && ((Jump *)pending)->target == target;
}

/* Where this frame goes on after unwinding at its position, or NULL if it has no handler. */
static COLD const char *find_handler(Frame *frame) {
  Environment *environment = frame->environment;
  const Linked *linked = environment->callee->code->linked;
  if (linked->handler_count == 0) return NULL;
  long index = code_instruction_index(linked, frame->position);
  for (const Handler *handler = linked->handlers; handler < linked->handlers + linked->handler_count; handler++) {
    if (index < handler->start || index >= handler->end) continue;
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

/* Merging the handlers' dispatches would defeat the branch predictor. */
__attribute__((optimize("no-crossjumping", "no-gcse", "no-tree-slp-vectorize")))
VALUE vm_run(Frame *caller, Environment *environment, const void *instruction, bool unwinding) {
  static const void *const handlers[] = {HANDLER_ADDRESSES};
  if (UNLIKELY(!environment)) {
    vm_handlers = handlers;
    return NIL;
  }
  Frame frame = {caller, instruction, environment};
  VALUE *registers = environment->registers;
  const char *pc = instruction;
  VALUE outgoing[OUTGOING_LIMIT];
  VALUE result;
  if (UNLIKELY(unwinding)) goto unwind;
  DISPATCH();

#include "handlers.inc"

unwind:
  if ((pc = find_handler(FRAME))) DISPATCH();
  result = is_jump(context.pending, JUMP_RETURN, (VALUE)ENVIRONMENT) ? ((Jump *)context.pending)->value : UNWIND;
leave:
  if (ENVIRONMENT->header.type == TYPE_ENVIRONMENT) environment_close(ENVIRONMENT);
  return result;
}

/* Binding may run Ruby code or raise, so it gets a frame that has not reached its first instruction. */
static __attribute__((noinline)) Environment *bind_in_frame(Frame *caller, Environment *environment, Arguments arguments, const VALUE *argv) {
  Frame frame = {caller, NULL, environment};
  VALUE bound = bind_arguments(&frame, environment->callee, environment->registers + FIRST_LOCAL_REGISTER, arguments, argv);
  return bound == UNWIND ? NULL : frame.environment;
}

static ALWAYS_INLINE void environment_start(Environment *environment, Callable *callee, VALUE self, VALUE block, const VALUE *argv, long count) {
  environment->header = (Header){0};
  environment->callee = callee;
  environment->frame_locals = NIL;
  environment->registers[SELF_REGISTER] = self;
  environment->registers[BLOCK_REGISTER] = block;
  for (long index = 0; index < callee->code->linked->signature.local_count; index++)
    environment->registers[FIRST_LOCAL_REGISTER + index] = index < count ? argv[index] : NIL;
}

#define STACK_ENVIRONMENT(code) __builtin_alloca(sizeof(Environment) + code_linked(code)->signature.register_count * sizeof(VALUE))

bool bind_parameters(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE *parameters) {
  Environment *environment = STACK_ENVIRONMENT(callee->code);
  environment_start(environment, callee, self, NIL, NULL, 0);
  return bind_arguments(&(Frame){caller, NULL, environment}, callee, parameters, arguments, argv) != UNWIND;
}

VALUE vm_enter_bound(Frame *caller, Callable *callee, VALUE self, long count, const VALUE *parameters, VALUE block) {
  if (UNLIKELY(needs_attention()) && pay_attention(caller) == UNWIND) return UNWIND;
  Environment *environment = STACK_ENVIRONMENT(callee->code);
  environment_start(environment, callee, self, block, parameters, count);
  return vm_run(caller, environment, callee->code->linked->instructions, false);
}

VALUE vm_enter(Frame *caller, Callable *callee, VALUE self, Arguments arguments, const VALUE *argv, VALUE block) {
  if (UNLIKELY(needs_attention()) && pay_attention(caller) == UNWIND) return UNWIND;
  Environment *environment = STACK_ENVIRONMENT(callee->code);
  bool is_simple = arguments == callee->code->simple_arity;
  environment_start(environment, callee, self, block, argv, is_simple ? arguments : 0);
  if (!is_simple && !(environment = bind_in_frame(caller, environment, arguments, argv))) return UNWIND;
  return vm_run(caller, environment, callee->code->linked->instructions, false);
}
