/* kernels/binary_trees.rb in plain C, with malloc and free. */
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DEPTH = 16 };

typedef struct Tree {
  struct Tree *left, *right;
  long value;
} Tree;

static Tree *build(long depth, long value) {
  Tree *tree = malloc(sizeof *tree);
  tree->left = depth ? build(depth - 1, 2 * value) : NULL;
  tree->right = depth ? build(depth - 1, 2 * value + 1) : NULL;
  tree->value = value;
  return tree;
}

static long checksum(const Tree *tree) {
  return tree->left ? (tree->value + 3 * checksum(tree->left) + checksum(tree->right)) % 1000003 : tree->value;
}

static void release(Tree *tree) {
  if (tree->left) release(tree->left), release(tree->right);
  free(tree);
}

int main(void) {
  Tree *long_lived = build(MAX_DEPTH + 1, 1);
  for (long depth = 4; depth <= MAX_DEPTH; depth += 2) {
    long count = 1L << (MAX_DEPTH - depth + 4), total = 0;
    for (long i = 0; i < count; i++) {
      Tree *tree = build(depth, i);
      total += checksum(tree);
      release(tree);
    }
    printf("%ld trees of depth %ld: %ld\n", count, depth, total);
  }
  printf("long-lived tree: %ld\n", checksum(long_lived));
}
