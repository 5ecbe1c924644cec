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

/* Most frames get the same room, so that where one starts is predicted, and waits for no load. */
static ALWAYS_INLINE size_t room_for(const Linked *linked) {
  enum { USUAL_REGISTER_COUNT = 14 };
  if (LIKELY(linked->signature.register_count <= USUAL_REGISTER_COUNT)) return sizeof(Environment) + USUAL_REGISTER_COUNT * sizeof(VALUE);
  __asm__ volatile(""); /* keeps this a branch */
  return environment_bytes(linked);
}

static ALWAYS_INLINE Environment *environment_of(VALUE *registers) {
  return (Environment *)((char *)registers - offsetof(Environment, registers));
}

/* Whether binding this many arguments is only copying them. */
static ALWAYS_INLINE bool takes_plainly(const Callable *callee, Arguments count) {
  return count < PLAIN_COUNT_LIMIT && callee->code->plain_counts[callee->header.detail & CALLABLE_STRICT] >> count & 1;
}

/* Whether a block takes this one argument apart, and then need only copy the elements. */
static ALWAYS_INLINE bool spreads_plainly(const Callable *callee, VALUE argument) {
  return (callee->code->linked->signature.flags & CODE_SPREADS_ARRAY) && !(callee->header.detail & CALLABLE_STRICT) &&
         is_array(argument) && takes_plainly(callee, ((const Array *)argument)->length);
}

/* Leaves the first `count` locals to the caller. */
static ALWAYS_INLINE void environment_start(Environment *environment, Callable *callee, VALUE self, VALUE block, long count) {
  const Linked *linked = callee->code->linked;
  environment->header = (Header){0};
  environment->callee = callee;
  environment->frame_locals = NIL;
  environment->registers[SELF_REGISTER] = self;
  environment->registers[BLOCK_REGISTER] = block;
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

/* The Method that a call can go straight to, or NULL if it has to go through `call_site_slowly`. */
static ALWAYS_INLINE Method *site_method(CallSite *site, VALUE receiver) {
  if (UNLIKELY(site->cache.key != dispatch_key(receiver))) return call_site_refill(site, receiver);
  if (!site->cache.method) __builtin_unreachable();
  return site->cache.method;
}

/* The `initialize` to run on a new plain object, or NULL if `new` has more to do or to check. */
static inline Method *plain_initializer(const Module *klass) {
  return klass->is_instantiated && klass->instance_type == TYPE_OBJECT ? method_lookup((Module *)klass, SYMBOL("initialize")) : NULL;
}

/* The macros below finish the instruction, whose `arguments`, `dst` and `next` they use. */

#define INVOKE(callable, self, block, replacement) \
  do { \
    Callable *const callee_ = (callable); \
    void *const stack_ = __builtin_stack_save(); \
    if (LIKELY(callee_->entry == vm_enter && takes_plainly(callee_, arguments_count) && (uintptr_t)stack_ >= context.check_limit)) { \
      const Linked *linked_ = callee_->code->linked; \
      Activation *called_ = __builtin_alloca(sizeof(Activation) + room_for(linked_)); \
      Environment *environment_ = (Environment *)(called_ + 1); \
      FRAME->position = pc; \
      *called_ = (Activation){{FRAME, NULL, environment_}, next, (char *)&dst - (char *)registers, replacement, stack_}; \
      copy_operands(environment_->registers + FIRST_LOCAL_REGISTER, registers, insn->arguments, arguments_count); \
      environment_start(environment_, callee_, self, block, arguments_count < linked_->plain_limit ? arguments_count : linked_->plain_limit); \
      activation = called_; \
      registers = environment_->registers; \
      JUMP_TO(linked_instructions(linked_)); \
    } \
    CHECK(callee_->entry(FRAME, callee_, self, arguments_count, GATHER(arguments), block)); \
    dst = (replacement) ?: result; \
    JUMP_TO(next); \
  } while (0)

#define INVOKE_PROC(proc, block) INVOKE(&((Proc *)(proc))->callable, ((Proc *)(proc))->self, block, 0)

/* Attributes, `new` and `Proc#call` get no frame of their own. */
#define INVOKE_METHOD(method, receiver, block) \
  do { \
    Callable *target_ = &(method)->callable; \
    VALUE self_ = (receiver), object_ = 0; \
    if (!target_->code) { \
      if (arguments_count == 0 && (method)->kind == METHOD_READER && (method)->slot_cache.key == insn->cache.cache.key) { \
        dst = slot_read((Object *)self_, (method)->slot_cache.slot); \
        JUMP_TO(next); \
      } \
      Method *initializer_; \
      if (target_->entry == builtin_call) { \
        target_ = &((Proc *)self_)->callable; \
        self_ = ((Proc *)self_)->self; \
      } else if (target_->entry == builtin_new && (initializer_ = plain_initializer((Module *)self_))) { \
        target_ = &initializer_->callable; \
        self_ = object_ = (VALUE)instance_new((Module *)self_); \
      } \
    } \
    INVOKE(target_, self_, block, object_); \
  } while (0)
