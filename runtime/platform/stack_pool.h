/* Stacks for fibers and threads. The system commits their pages as they are touched. */
#pragma once

#include <stddef.h>

typedef enum StackKind { STACK_FIBER, STACK_THREAD, STACK_KIND_COUNT } StackKind;

typedef struct Stack {
  char *bottom; /* just above the guard page */
  char *top;
} Stack;

/* Its `bottom` is NULL, and errno is set, if there is no room for another. */
Stack stack_acquire(StackKind kind);

/* The caller may go on running on it until it next calls either function. */
void stack_release(StackKind kind, Stack stack);
