/* What vector loops need of the processor. On x86-64 they are compiled for AVX2, and are skipped where that is missing. */
#pragma once

#include <stdbool.h>

#define LANE_COUNT 4

/* Values, words or conditions. A condition's lane has all its bits set where it holds. */
typedef unsigned long Lanes __attribute__((vector_size(8 * LANE_COUNT)));
typedef long SignedLanes __attribute__((vector_size(8 * LANE_COUNT)));
typedef double FloatLanes __attribute__((vector_size(8 * LANE_COUNT)));

#if defined(__x86_64__)

#include <cpuid.h>

#define VECTOR_TARGET __attribute__((target("avx2")))

/* The kernel must save the wide registers too, which the low bits of XCR0 tell. */
static __attribute__((cold, noinline, unused)) bool detect_vectors(void) {
  unsigned a, b, c, d;
  if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !(c & bit_AVX)) return false;
  __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  return (a & 6) == 6 && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}

static inline bool processor_has_vectors(void) {
  static signed char answer;
  if (!answer) answer = detect_vectors() ? 1 : -1;
  return answer > 0;
}

#define ALL_LANES(condition) (__builtin_ia32_movmskpd256((FloatLanes)(condition)) == 15)
#define NO_LANE(condition) (__builtin_ia32_movmskpd256((FloatLanes)(condition)) == 0)

#ifdef __clang__
#define LANES_SQRT(numbers) __builtin_elementwise_sqrt(numbers)
/* clang refuses a flattened function's direct call of one for another instruction set. */
#define VECTOR_FUNCTION(name) ((__typeof__(name) *volatile){name})
#else
#define LANES_SQRT(numbers) __builtin_ia32_sqrtpd256(numbers)
#define VECTOR_FUNCTION(name) name
#endif

/* Older instructions are slow while the upper halves are in use. */
#define LEAVE_VECTORS() __builtin_ia32_vzeroupper()

#else

#define VECTOR_TARGET
#define VECTOR_FUNCTION(name) name

static inline bool processor_has_vectors(void) { return true; }

#define ALL_LANES(condition) (((condition)[0] & (condition)[1] & (condition)[2] & (condition)[3]) != 0)
#define NO_LANE(condition) (((condition)[0] | (condition)[1] | (condition)[2] | (condition)[3]) == 0)
#define LANES_SQRT(numbers) \
  (FloatLanes){__builtin_sqrt((numbers)[0]), __builtin_sqrt((numbers)[1]), __builtin_sqrt((numbers)[2]), __builtin_sqrt((numbers)[3])}
#define LEAVE_VECTORS() (void)0

#endif
