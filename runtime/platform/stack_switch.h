/* All that switching stacks needs to know of the processor. */
#pragma once

#include <stddef.h>

#if defined(__x86_64__)

/* Leaves this stack, noting its pointer in `*from`, and goes on where `to` left off. Every register is declared
 * clobbered, so the compiler has put what is live on the stack, where the collector finds it. A jump, unlike a `ret`,
 * leaves the processor's prediction of returns in step. */
static inline __attribute__((always_inline)) void stack_switch(void **from, void *to) {
  __asm__ volatile("sub $128, %%rsp\n\t" /* the red zone */
                   "push %%rbp\n\t"
                   "lea 1f(%%rip), %%rax\n\t"
                   "push %%rax\n\t"
                   "mov %%rsp, (%0)\n\t"
                   "mov %1, %%rsp\n\t"
                   "pop %%rax\n\t"
                   "jmp *%%rax\n"
                   "1:\n\t"
                   "pop %%rbp\n\t"
                   "add $128, %%rsp"
                   : "+D"(from), "+S"(to)
                   :
                   : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0", "xmm1",
                     "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13",
                     "xmm14", "xmm15", "memory", "cc");
}

/* A stack pointer at which `stack_switch` enters `entry`, which must not return. `top` is aligned to 16 bytes. */
static inline void *stack_prepare(void *top, void (*entry)(void)) {
  void **pointer = top;
  *--pointer = NULL;
  *--pointer = (void *)entry;
  return pointer;
}

#else
#error "Switching stacks is not written for this processor."
#endif
