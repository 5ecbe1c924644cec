/* Settings of the C library's allocator. */
#pragma once

/* Has it keep a few megabytes that were freed. Otherwise a library that takes and frees much at each call, as zlib does
 * for each stream, pays for fresh pages every time. */
void malloc_keep_freed_memory(void);
