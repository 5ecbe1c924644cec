/* Between the parts of the collector. */
#pragma once

#include "heap/heap.h"

/* Starts a collection: a full one forgets every mark, a young one goes through the remembered set. */
void marking_begin(bool full);
void marking_drain(void);

void heap_boot(void *stack_top);
