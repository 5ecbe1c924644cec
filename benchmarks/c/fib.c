/* kernels/fib.rb in plain C, with no overflow checks. */
#include <stdio.h>

static long fib(long n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

int main(void) {
  long total = 0;
  for (long n = 33; n <= 37; n++) {
    long value = fib(n);
    total += value;
    printf("fib(%ld) = %ld\n", n, value);
  }
  printf("total = %ld\n", total);
}
