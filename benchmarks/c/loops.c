/* kernels/loops.rb in plain C, with no overflow checks. */
#include <stdio.h>

enum { MODULUS = 1000003, COUNT = 2000, ROUNDS = 2800 };

static long with_times(const long *values, long size, long rounds) {
  long sum = 1;
  for (long round = 0; round < rounds; round++) {
    for (long i = 0; i < size; i++) sum = (sum * 3 + values[i] + round) % MODULUS;
  }
  return sum;
}

static long with_for(const long *values, long size, long rounds, long sum) {
  for (long round = 1; round <= rounds; round++) {
    for (long i = 0; i < size; i++) sum = (sum + values[i]) % 2 ? (sum * 5 + round) % MODULUS : sum / 2 + values[i];
  }
  return sum;
}

static long with_while(const long *values, long size, long rounds, long sum) {
  for (long round = 0; round < rounds; round++) {
    for (long i = 0; i < size; i++) sum = ((sum << 3) ^ (sum >> 2) ^ values[(sum + i) % size]) & 0xffffff;
  }
  return sum;
}

int main(void) {
  long values[COUNT], seed = 99;
  for (long i = 0; i < COUNT; i++) {
    seed = (seed * 1103515245 + 12345) % 2147483648;
    values[i] = (seed >> 16) % 1000;
  }
  long first = with_times(values, COUNT, ROUNDS), second = with_for(values, COUNT, ROUNDS, first);
  printf("times: %ld\nfor: %ld\nwhile: %ld\n", first, second, with_while(values, COUNT, ROUNDS, second));
}
