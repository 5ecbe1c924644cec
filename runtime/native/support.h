/* What the C that the optimizer emits is written in, beside the primitives. */
#pragma once

#include "value.h"

/* `__builtin_expect` means nine times in ten, so after thirty checks in a row the C compiler takes code for cold. */
#undef LIKELY
#undef UNLIKELY
#define LIKELY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.999)
#define UNLIKELY(condition) __builtin_expect_with_probability(!!(condition), 0, 0.999)
#define USUALLY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.8)

/* A check whose exit is right whether or not it failed, so that the differential tester may take it at random. */
#ifndef FAILS
#define FAILS(condition) UNLIKELY(condition)
#endif

#include "native/exit.h"
#include "native/frame_readers.h"
#include "native/selected.h"
#include "pyrope.h"
#include "vm/fast_paths.h"
#include "vm/image.h"
#include "vm/queries.h"

#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"

/* Out of line, since objects that native code makes have their slots assigned from the start. */
void slot_assign_first(Object *object, long slot);

/* In a large function the C compiler would stop inlining even the smallest primitives. It must not
 * flatten other native functions into this one, which could take any amount of time. */
#define FLATTENED __attribute__((flatten, noinline))

#define ANSWER_OR(answer, call) ({ VALUE answer_ = (answer); LIKELY(answer_ != UNDEFINED) ? answer_ : (call); })

#define SITE(index) ((const char *)&sites[index] + 1)

#ifdef __clang__
#define COLD_LABEL
#else
#define COLD_LABEL __attribute__((cold))
#endif

/* The polls of native code: where an interrupt may be taken, and where the core is atomic. */
static ALWAYS_INLINE bool must_attend(void) { return stack_is_below(&context.check_limit); }
static ALWAYS_INLINE bool must_attend_urgently(void) { return stack_is_below(&context.urgent_limit); }

/* Whether a block takes these arguments as they are, ignoring any past the `count` of its plain parameters. */
static ALWAYS_INLINE bool has_spare_arguments(const Callable *callee, Arguments arguments, Arguments count) {
  return arguments > count && arguments < ARGUMENTS_KEYWORDS && !(callee->header.detail & CALLABLE_STRICT);
}

/* Whether a block takes its one argument apart, and finds an item there for each of its `count` plain parameters. */
static ALWAYS_INLINE bool spreads_fully(const Callable *callee, Arguments arguments, const VALUE *argv, Arguments count) {
  return arguments == 1 && !(callee->header.detail & CALLABLE_STRICT) && is_array(argv[0]) && ((Array *)argv[0])->length >= count;
}

static ALWAYS_INLINE bool stands_for_keywords(VALUE value) { return is_hash(value) && hash_is_ruby2_keywords((Hash *)value); }

static ALWAYS_INLINE bool jumps_to(VALUE pending, JumpKind kind, VALUE target) {
  return has_type(pending, TYPE_JUMP) && header_of(pending)->detail == kind && ((Jump *)pending)->target == target;
}

static ALWAYS_INLINE VALUE or_nil(VALUE value) { return UNLIKELY(value == UNDEFINED) ? NIL : value; }

/* With its first `count` slots assigned. `raw` has a bit for each raw slot, and `bare` for each of those whose value is
 * given as the bits of a double. */
static ALWAYS_INLINE Object *object_from(uint32_t class_id, long capacity, bool is_frozen, uint64_t raw, uint64_t bare, const VALUE *values, long count) {
  Object *object = heap_allocate(CONTENTS_OBJECTS, sizeof *object + capacity * sizeof(VALUE));
  object->header = (Header){class_id, is_frozen ? FLAG_FROZEN : 0, TYPE_OBJECT, count};
#pragma GCC unroll 16
  for (long slot = 0; slot < capacity; slot++) object->slots[slot] = is_among(raw, slot) ? RAW_UNDEFINED : slot < count ? values[slot] : UNDEFINED;
#pragma GCC unroll 16
  for (long slot = 0; raw && slot < count; slot++) {
    if (is_among(bare, slot)) raw_slot_store_float(object, slot, float_from_bits(values[slot]));
    else if (is_among(raw, slot)) raw_slot_store(object, slot, values[slot]);
  }
  return object;
}

static ALWAYS_INLINE void slot_prepare_if_unassigned(Object *object, long slot, VALUE content) {
  if (UNLIKELY(content == UNDEFINED)) slot_assign_first(object, slot);
}

/* `dropped` has a bit for each register that is to be `undefined`. */
static ALWAYS_INLINE Environment *environment_without(Callable *callee, VALUE self, uint64_t dropped) {
  Environment *environment = environment_allocate(callee, self, NIL);
  for (; dropped; dropped &= dropped - 1) environment->registers[__builtin_ctzl(dropped)] = UNDEFINED;
  return environment;
}

static ALWAYS_INLINE bool is_subclass_instance(VALUE value, Module *klass) {
  return UNLIKELY(klass->has_heirs) && module_inherits(dispatch_class(value), klass);
}

static inline Proc *proc_with(Environment *outer, Code *code, long detail) {
  Proc *proc = proc_new(outer, code, false);
  proc->callable.header.detail = detail;
  return proc;
}

static ALWAYS_INLINE bool global_is_plain(const Global *global) { return global->cell->getter == NIL && global->cell->setter == NIL; }

/* Whether `super`, `__method__` and `__callee__` give the same in these two. */
static inline bool has_same_place(const Callable *callee, VALUE method) {
  const Method *a = (const Method *)callee, *b = (const Method *)method;
  return a == b || (a->owner == b->owner && a->holder == b->holder && a->name == b->name && a->called_name == b->called_name);
}

static ALWAYS_INLINE bool word_multiply_modulo(Word a, Word b, Word addend, Word modulus, Word *result) {
  Word narrow;
  if (LIKELY(word_multiply(a, b, &narrow) && word_add(narrow, addend, &narrow))) return word_modulo(narrow, modulus, result);
  if (modulus <= 0) return false;
  Word rest = ((__int128)a * b + addend) % modulus;
  *result = rest < 0 ? rest + modulus : rest;
  return true;
}
