/* How the VM's loop calls a method or a block that is bytecode too: it lays the callee's frame out further down the C
 * stack and carries on, with no C call. Only vm/interpreter.c includes this. */
#pragma once

#include "vm/call.h"
#include "vm/primitive.h"

/* A VM frame. Its Environment follows it, until that is captured. */
typedef struct Activation {
  Frame frame;
  const char *resume; /* the caller's next instruction, or NULL if the caller is C */
  long destination;   /* the offset of the caller's register for the result */
  VALUE constructed;  /* for `new`, what to give in place of the result of `initialize`; or else 0 */
  void *stack;        /* the stack pointer to go back to */
} Activation;

static ALWAYS_INLINE size_t environment_bytes(const Linked *linked) {
  return sizeof(Environment) + linked->signature.register_count * sizeof(VALUE);
}

#define USUAL_ROOM (sizeof(Environment) + USUAL_REGISTER_COUNT * sizeof(VALUE))

/* Most frames get the same room, so that where one starts is predicted, and waits for no load. */
static ALWAYS_INLINE size_t room_for(const Linked *linked) {
  if (LIKELY(linked->signature.register_count <= USUAL_REGISTER_COUNT)) return USUAL_ROOM;
  __asm__ volatile(""); /* keeps this a branch */
  return environment_bytes(linked);
}

static ALWAYS_INLINE Environment *environment_of(VALUE *registers) {
  return (Environment *)((char *)registers - offsetof(Environment, registers));
}

/* Whether a block takes this one argument apart, and then need only copy the elements. */
static ALWAYS_INLINE bool spreads_plainly(const Callable *callee, VALUE argument) {
  return (callee->code->linked->signature.flags & CODE_SPREADS_ARRAY) && !(callee->header.detail & CALLABLE_STRICT) &&
         is_array(argument) && takes_plainly(callee, ((const Array *)argument)->length);
}

static ALWAYS_INLINE void environment_head(Environment *environment, Callable *callee, VALUE self, VALUE block) {
  environment->header = (Header){0};
  environment->callee = callee;
  environment->frame_locals = NIL;
  environment->registers[SELF_REGISTER] = self;
  environment->registers[BLOCK_REGISTER] = block;
}

/* These two leave the first `count` locals to the caller. The first needs to know nothing of the code. */
static ALWAYS_INLINE void clear_simple_locals(Environment *environment, long count) {
  typedef VALUE Pair __attribute__((vector_size(16), aligned(8)));
  _Static_assert(FIRST_LOCAL_REGISTER + SIMPLE_COUNT_LIMIT - 1 + SIMPLE_LOCAL_COUNT <= USUAL_REGISTER_COUNT, "they must fit");
#pragma GCC unroll 8
  for (long index = 0; index < SIMPLE_LOCAL_COUNT; index += 2) *(Pair *)&environment->registers[FIRST_LOCAL_REGISTER + count + index] = (Pair){NIL, NIL};
}

static ALWAYS_INLINE void start_locals(Environment *environment, const Linked *linked, long count) {
  for (long index = count; index < linked->signature.local_count; index++) {
    VALUE value = linked->initial_locals[index];
    __asm__("" : "+r"(value)); /* too short a loop for memcpy */
    environment->registers[FIRST_LOCAL_REGISTER + index] = value;
  }
}

static ALWAYS_INLINE void copy_operands(VALUE *target, const VALUE *registers, const Register *operands, uint32_t count) {
#pragma GCC unroll 3
  for (uint32_t index = 0; index < count; index++) {
    VALUE value = read_register(registers, operands[index]);
    __asm__("" : "+r"(value)); /* too short a loop to vectorize */
    target[index] = value;
  }
}

/* Whether the site's method can be called as it is. If not, the call has to go through `call_site_indirectly`. */
static ALWAYS_INLINE bool site_is_direct(CallSite *site, VALUE receiver, Arguments count) {
  return LIKELY(site->cache.key == dispatch_key(receiver)) || call_site_refill(site, receiver, count);
}

/* The macros below finish the instruction, whose `arguments`, `dst` and `next` they use. Those that push a frame
 * do nothing if the stack is full, or an interrupt is waiting. */

#define PUSH_FRAME(callee, self, block, replacement, body, room, start) \
  do { \
    void *const stack_ = stack_save(); \
    if (UNLIKELY((uintptr_t)stack_ < context.check_limit)) break; \
    const Linked *const linked_ = (body); \
    Activation *called_ = __builtin_alloca(sizeof(Activation) + (room)); \
    Environment *environment_ = (Environment *)(called_ + 1); \
    FRAME->position = pc; \
    *called_ = (Activation){{FRAME, NULL, environment_}, next, (char *)&dst - (char *)registers, replacement, stack_}; \
    environment_head(environment_, callee, self, block); \
    copy_operands(environment_->registers + FIRST_LOCAL_REGISTER, registers, insn->arguments, arguments_count); \
    start; \
    activation = called_; \
    registers = environment_->registers; \
    JUMP_TO(linked_instructions(linked_)); \
  } while (0)

#define PUSH_SIMPLE_FRAME(callee, self, block, replacement, body) \
  PUSH_FRAME(callee, self, block, replacement, body, USUAL_ROOM, clear_simple_locals(environment_, arguments_count))

#define PUSH_PLAIN_FRAME(callee, self, block, replacement, body) \
  PUSH_FRAME(callee, self, block, replacement, body, room_for(linked_), \
             start_locals(environment_, linked_, arguments_count < linked_->plain_limit ? arguments_count : linked_->plain_limit))

#define CALL_ENTRY(callee, self, block, replacement) \
  do { \
    CHECK((callee)->entry(FRAME, callee, self, arguments_count, GATHER(arguments), block)); \
    dst = (replacement) ?: result; \
    JUMP_TO(next); \
  } while (0)

#define INVOKE(callable, self, block, replacement) \
  do { \
    Callable *const callee_ = (callable); \
    if (LIKELY(callee_->entry == vm_enter)) { \
      if (LIKELY(takes_simply(callee_, arguments_count))) PUSH_SIMPLE_FRAME(callee_, self, block, replacement, callee_->code->linked); \
      else if (takes_plainly(callee_, arguments_count)) PUSH_PLAIN_FRAME(callee_, self, block, replacement, callee_->code->linked); \
    } \
    CALL_ENTRY(callee_, self, block, replacement); \
  } while (0)

#define INVOKE_PROC(proc, block) INVOKE(&((Proc *)(proc))->callable, ((Proc *)(proc))->self, block, 0)

/* Attributes, `new` and `Proc#call` get no frame of their own. */
#define FOLLOW_ROUTE(site, receiver, block) \
  do { \
    const uintptr_t route_ = (site)->route, kind_ = route_ % (1 << ROUTE_BITS); \
    Callable *const target_ = &(site)->cache.method->callable; \
    if (LIKELY(kind_ == ROUTE_SIMPLE_BODY)) { \
      PUSH_SIMPLE_FRAME(target_, receiver, block, 0, (const Linked *)route_); \
    } else if (arguments_count == 0 && kind_ == ROUTE_READER) { \
      dst = slot_read((Object *)(receiver), route_ >> ROUTE_BITS); \
      JUMP_TO(next); \
    } else if (kind_ == ROUTE_BODY) { \
      PUSH_PLAIN_FRAME(target_, receiver, block, 0, (const Linked *)(route_ - ROUTE_BODY)); \
    } else if (kind_ == ROUTE_ENTRY) { \
    } else if (kind_ == ROUTE_NEW) { \
      Method *const initializer_ = plain_initializer((Module *)(receiver)); \
      if (LIKELY(initializer_)) { \
        const VALUE object_ = (VALUE)instance_new((Module *)(receiver)); \
        INVOKE(&initializer_->callable, object_, block, object_); \
      } \
    } else if (kind_ == ROUTE_PROC_CALL) { \
      INVOKE_PROC(receiver, block); \
    } else if (arguments_count == 1 && LIKELY(!(header_of(receiver)->flags & FLAG_FROZEN))) { \
      slot_write((Object *)(receiver), route_ >> ROUTE_BITS, REGISTER(insn->arguments[0])); \
      dst = REGISTER(insn->arguments[0]); \
      JUMP_TO(next); \
    } \
    CALL_ENTRY(target_, receiver, block, 0); \
  } while (0)
