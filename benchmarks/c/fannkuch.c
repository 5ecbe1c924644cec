/* kernels/fannkuch.rb in plain C. */
#include <stdio.h>

static void swap(long *items, long a, long b) {
  long item = items[a];
  items[a] = items[b];
  items[b] = item;
}

static long count_flips(const long *permutation, long *stack, long n) {
  for (long i = 0; i < n; i++) stack[i] = permutation[i];
  long flips = 0;
  for (; stack[0] != 0; flips++) {
    for (long low = 0, high = stack[0]; low < high; low++, high--) swap(stack, low, high);
  }
  return flips;
}

static void fannkuch(long n, long rotation) {
  long items[n], counters[n], stack[n];
  for (long i = 0; i < n; i++) items[i] = (i + rotation) % n, counters[i] = 0;
  long most = count_flips(items, stack, n), checksum = most;
  for (long level = 1; level < n;) {
    if (counters[level] >= level) {
      counters[level++] = 0;
      continue;
    }
    swap(items, level % 2 ? counters[level] : 0, level);
    long flips = count_flips(items, stack, n);
    if (flips > most) most = flips;
    checksum = (checksum * 31 + flips) % 1000000007;
    counters[level]++;
    level = 1;
  }
  printf("n = %ld, rotation %ld: at most %ld flips, checksum %ld\n", n, rotation, most, checksum);
}

int main(void) {
  fannkuch(8, 0);
  for (long rotation = 0; rotation < 3; rotation++) fannkuch(9, rotation);
}
