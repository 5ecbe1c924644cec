/* kernels/sieve.rb in plain C. A flag takes a byte here, and a word in Ruby. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static long find_primes(long limit, long *primes) {
  bool *composite = calloc(limit + 1, sizeof *composite);
  for (long n = 2; n * n <= limit; n++) {
    if (composite[n]) continue;
    for (long multiple = n * n; multiple <= limit; multiple += n) composite[multiple] = true;
  }
  long count = 0;
  for (long n = 2; n <= limit; n++) {
    if (!composite[n]) primes[count++] = n;
  }
  free(composite);
  return count;
}

int main(void) {
  for (long round = 1; round <= 4; round++) {
    long limit = round * 600000, *primes = malloc(limit * sizeof *primes), count = find_primes(limit, primes);
    long sum = primes[0], twins = 0, widest_gap = 0;
    for (long i = 1; i < count; i++) {
      long gap = primes[i] - primes[i - 1];
      sum += primes[i];
      twins += gap == 2;
      if (gap > widest_gap) widest_gap = gap;
    }
    printf("%ld: %ld primes, sum %ld, %ld twins, widest gap %ld\n", limit, count, sum, twins, widest_gap);
    free(primes);
  }
}
