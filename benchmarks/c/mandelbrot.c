/* kernels/mandelbrot.rb in plain C. */
#include <stdio.h>

enum { SIZE = 600, MAX_ITERATIONS = 200 };

static long escape_time(double cr, double ci) {
  double zr = 0, zi = 0;
  long count = 0;
  for (; count < MAX_ITERATIONS; count++) {
    double zr2 = zr * zr, zi2 = zi * zi;
    if (zr2 + zi2 > 4.0) break;
    zi = 2.0 * zr * zi + ci;
    zr = zr2 - zi2 + cr;
  }
  return count;
}

int main(void) {
  long inside = 0, iterations = 0, checksum = 0;
  for (long row = 0; row < SIZE; row++) {
    for (long column = 0; column < SIZE; column++) {
      long count = escape_time(2.5 * column / SIZE - 2.0, 2.5 * row / SIZE - 1.25);
      inside += count == MAX_ITERATIONS;
      iterations += count;
      checksum = (checksum * 31 + count) % 1000000007;
    }
  }
  printf("inside: %ld\niterations: %ld\n", inside, iterations);
  printf("area: %.5f\nchecksum: %ld\n", inside * 6.25 / (SIZE * SIZE), checksum);
}
