/* The processor's registers: the stack pointer, and those of code that a signal interrupted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline __attribute__((always_inline)) uintptr_t stack_pointer(void) {
#if defined(__x86_64__)
  register uintptr_t pointer __asm__("rsp");
  __asm__("" : "=r"(pointer));
  return pointer;
#else
  return (uintptr_t)__builtin_frame_address(0);
#endif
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
