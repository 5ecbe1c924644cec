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

#elif defined(__aarch64__)

/* The same. A new stack's entry finds no return address, so that debuggers stop there. */
static inline __attribute__((always_inline)) void stack_switch(void **from, void *to) {
  register void **place __asm__("x0") = from;
  register void *target __asm__("x1") = to;
  __asm__ volatile("adr x16, 1f\n\t"
                   "stp x29, x16, [sp, #-16]!\n\t"
                   "mov x16, sp\n\t"
                   "str x16, [%0]\n\t"
                   "mov sp, %1\n\t"
                   "ldp x29, x16, [sp], #16\n\t"
                   "mov x30, xzr\n\t"
                   "br x16\n"
                   "1:\n\t"
                   "hint #36" /* `bti j`, for processors that check where jumps land */
                   : "+r"(place), "+r"(target)
                   :
                   : "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17",
                     "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x30", "v0", "v1", "v2",
                     "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18",
                     "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31", "memory", "cc");
}

static inline void *stack_prepare(void *top, void (*entry)(void)) {
  void **pointer = top;
  *--pointer = (void *)entry;
  *--pointer = NULL;
  return pointer;
}

#else
#error "Switching stacks is not written for this processor."
#endif
