#include "heap/vector.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void (*on_out_of_memory)(void);

void out_of_memory(void) {
  if (on_out_of_memory) on_out_of_memory();
  fputs("failed to allocate memory (NoMemoryError)\n", stderr);
  _exit(1);
}

void *checked_calloc(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) out_of_memory();
  return memory;
}

void *checked_realloc(void *memory, size_t size) {
  memory = realloc(memory, size);
  if (!memory) out_of_memory();
  return memory;
}

void vector_grow(Vector *vector) {
  vector->capacity = vector->capacity ? 2 * vector->capacity : 64;
  vector->items = checked_realloc(vector->items, vector->capacity * sizeof(VALUE));
}
