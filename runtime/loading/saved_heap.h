/* Starting from the memory that an earlier run of this very executable had once it had booted.
 *
 * The build runs the executable under the name SAVING_NAME, and appends what that writes. Nothing here knows what the
 * runtime's structures are. The heap and what `malloc` gave during boot lie at fixed addresses, and are saved page by
 * page; of the executable's variables, the bytes that boot changed are. So boot must depend on nothing but the executable.
 * The saving run sees to that: it has no environment or arguments, and may make no system call. The build also compares
 * two runs that differ in their stacks, their libraries' addresses and their hash secrets.
 */
#pragma once

#include "value.h"

#define SAVING_NAME "pyrope: save the heap"

/* Call one of these two before `heap_boot`. The first is false if the executable has none that it can use. */
bool saved_heap_find(void);
void saved_heap_prepare(void);

/* Takes the place of `boot`. It is false, with nothing changed, if the addresses were not free. */
bool saved_heap_restore(void);

/* Boots, writes the result to standard output, and ends the process. */
__attribute__((noreturn)) void saved_heap_write(Frame *root);

/* Boot calls this after each unit. While the heap is being saved, it lets the next one fill the gaps. */
void saved_heap_tidy(void);

/* The format. After the pages come the Stretches of the pages, then those of the variables each with its bytes.
 * src/pyrope/toolchain/saved_heap.py may rearrange the pages, or make a Block of each Stretch of them. */
typedef struct Stretch {
  char *start;
  size_t size;
} Stretch;

typedef struct Trailer {
  size_t page_bytes, stretch_count, variable_bytes, is_compressed;
  Stretch tables; /* the Hashes, whose codes depend on the secret */
  size_t page_size;
  const void *owner; /* an address in the executable */
  uint64_t magic;
} Trailer;

#define SAVED_HEAP_MAGIC 0x706165687279703aUL

/* Clear of the executable, its `brk`, and of the libraries even with 39 bits of address. */
#define SAVED_HEAP_PLACE ((char *)(16UL << 30))

/* What a Trailer's `owner` must be. */
const void *saved_heap_owner(void);

/* Brings all that depends on the hash secret into line with it. The table of Symbols can wait: see symbol.c. */
void rehash_saved(Stretch tables);
