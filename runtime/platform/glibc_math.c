/* Lets glibc's libm.a run beside musl, so that Floats round as they do in CRuby. Only that library draws this file in. */
#include <elf.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "platform/vectors.h"

#ifndef __GLIBC__

/* Nothing reads it, as musl's own functions never set `errno`. */
__thread int glibc_errno __asm__("errno");

double __frexp(double number, int *exponent) { return frexp(number, exponent); }
double __scalbn(double number, int exponent) { return scalbn(number, exponent); }
double __ldexp(double number, int exponent) { return scalbn(number, exponent); }

#ifdef __x86_64__

/* Bits by which each function chooses its code. With all of them set it takes the best, which needs AVX2 and FMA. */
unsigned char _dl_x86_cpu_features[512];

extern const Elf64_Rela __rela_iplt_start[], __rela_iplt_end[];

/* Some functions have SSE4.1's instructions in every version. A program that calls none of those runs without. */
static void explain_illegal_instruction(int number) {
  static const char message[] = "Illegal instruction: this program's mathematics needs a processor with SSE4.1.\n";
  write(STDERR_FILENO, message, sizeof message - 1);
  _exit(128 + number);
}

/* musl leaves these relocations undone. This comes before other constructors, which may compute. */
__attribute__((constructor(101))) static void resolve_indirect_functions(void) {
  unsigned a, b, features, d;
  __cpuid(1, a, b, features, d);
  if (!(features & bit_SSE4_1)) signal(SIGILL, explain_illegal_instruction);
  if (features & bit_FMA && detect_vectors()) memset(_dl_x86_cpu_features, 0xff, sizeof _dl_x86_cpu_features);
  for (const Elf64_Rela *each = __rela_iplt_start; each < __rela_iplt_end; each++)
    *(void **)each->r_offset = ((void *(*)(void))each->r_addend)();
}

#endif
#endif
