/* kernels/tarai.rb in plain C, with no overflow checks. */
#include <stdio.h>

static long tarai(long x, long y, long z) {
  return x <= y ? y : tarai(tarai(x - 1, y, z), tarai(y - 1, z, x), tarai(z - 1, x, y));
}

int main(void) {
  long total = 0;
  for (long x = 11; x <= 13; x++) {
    for (long y = 5; y <= 6; y++) {
      long value = tarai(x, y, 0);
      total = total * 31 + value;
      printf("tarai(%ld, %ld, 0) = %ld\n", x, y, value);
    }
  }
  printf("total = %ld\n", total);
}
