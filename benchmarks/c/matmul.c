/* kernels/matmul.rb in plain C, over arrays of rows as there. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 265 };

static double **new_matrix(long size) {
  double **rows = malloc(size * sizeof *rows);
  for (long i = 0; i < size; i++) rows[i] = malloc(size * sizeof **rows);
  return rows;
}

static double **random_matrix(long size, long seed) {
  double **rows = new_matrix(size);
  for (long i = 0; i < size * size; i++) {
    seed = (seed * 1103515245 + 12345) % 2147483648;
    rows[i / size][i % size] = seed / 2147483648.0 - 0.5;
  }
  return rows;
}

static double **multiply(double **a, double **b, long size) {
  double **product = new_matrix(size);
  for (long i = 0; i < size; i++) {
    for (long j = 0; j < size; j++) {
      double sum = 0;
      for (long k = 0; k < size; k++) sum += a[i][k] * b[k][j];
      product[i][j] = sum;
    }
  }
  return product;
}

int main(void) {
  double **a = random_matrix(SIZE, 17), **b = random_matrix(SIZE, 4711);
  double **product = multiply(multiply(a, b, SIZE), a, SIZE);
  double trace = 0, squares = 0;
  for (long i = 0; i < SIZE; i++) {
    trace += product[i][i];
    for (long j = 0; j < SIZE; j++) squares += product[i][j] * product[i][j];
  }
  printf("trace: %.6f\nnorm: %.6f\ncentre: %.6f\n", trace, sqrt(squares), product[SIZE / 2][SIZE / 2]);
}
