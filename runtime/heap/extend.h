/* Growing a large buffer where it lies, which saves copying it and touching fresh memory twice. */
#pragma once

#include "heap/heap.h"

/* Returns the buffer's new size, or zero if the caller has to allocate another. That size is less than `wanted` only
 * when memory is short. The last resort is the buffer's spare page, and then NoMemoryError is on its way. */
size_t heap_extend(void *buffer, size_t needed, size_t wanted);
