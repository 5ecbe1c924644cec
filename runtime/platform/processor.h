/* The processor's registers: the stack pointer, and those of code that a signal interrupted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* `stack_restore` frees what `alloca` has given since the `stack_save`. GCC_ONLY is for attributes that tune gcc. */
#ifdef __clang__
void *stack_save(void) __asm__("llvm.stacksave.p0");
void stack_restore(void *pointer) __asm__("llvm.stackrestore.p0");
#define GCC_ONLY(...)
#else
#define stack_save __builtin_stack_save
#define stack_restore __builtin_stack_restore
#define GCC_ONLY(...) __attribute__((__VA_ARGS__))
#endif

static inline __attribute__((always_inline)) uintptr_t stack_pointer(void) {
#if defined(__aarch64__)
  uintptr_t pointer;
  __asm__("mov %0, sp" : "=r"(pointer));
#elif defined(__clang__)
  uintptr_t pointer;
  __asm__("mov %%rsp, %0" : "=r"(pointer));
#else
  register uintptr_t pointer __asm__("rsp");
  __asm__("" : "=r"(pointer));
#endif
  return pointer;
}

/* In one instruction, with no register. */
static inline __attribute__((always_inline)) bool stack_is_below(const volatile uintptr_t *limit) {
#if defined(__x86_64__)
  bool is_below;
  __asm__ volatile("cmp %1, %%rsp" : "=@ccb"(is_below) : "m"(*limit));
  return is_below;
#else
  return stack_pointer() < *limit;
#endif
}

/* `state` is a signal handler's last parameter. */
const void *interrupted_address(const void *state);
