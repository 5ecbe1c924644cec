/* A growable list of words outside the heap, for the collector's own bookkeeping. */
#pragma once

#include "value.h"

typedef struct Vector {
  VALUE *items;
  size_t length, capacity;
} Vector;

void vector_grow(Vector *vector) COLD;

static inline void vector_push(Vector *vector, VALUE item) {
  if (UNLIKELY(vector->length == vector->capacity)) vector_grow(vector);
  vector->items[vector->length++] = item;
}

/* Ends the process, after running `on_out_of_memory` if that is set. It must not allocate. */
void out_of_memory(void) COLD __attribute__((noreturn));
extern void (*on_out_of_memory)(void);

void *checked_calloc(size_t count, size_t size);
void *checked_realloc(void *memory, size_t size);
