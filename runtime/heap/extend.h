/* Growing a large buffer where it lies, which saves copying it and touching fresh memory twice. */
#pragma once

#include "heap/heap.h"

/* False unless `buffer` is the start of a large allocation with enough free pages after it. It never collects. */
bool heap_extend(void *buffer, size_t size);
