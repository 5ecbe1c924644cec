/* Address space, and advice to the kernel about it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Zeroed memory that costs nothing until it is touched, or NULL. `place` is a wish, and may be NULL. */
void *memory_reserve(void *place, size_t bytes);

/* The same at exactly that place, if nothing is there. */
bool memory_reserve_at(void *place, size_t bytes);

/* Addresses that may not be touched until `memory_allow` has been called for them, or NULL. */
void *memory_reserve_forbidden(size_t bytes);
bool memory_allow(void *start, size_t bytes);

/* A file's bytes, or with a negative descriptor zeros. It is NULL, and errno is set, on failure. */
void *memory_map_file(int descriptor, long offset, size_t bytes, bool is_writable, bool is_shared);

/* Gives back what any of these gave. */
void memory_release(void *start, size_t bytes);

typedef struct Reservation {
  char *start;
  size_t size;
} Reservation;

/* Between these two, reservations follow one another from `place`. The second is false if one could not. */
void memory_place_from(char *place);
bool memory_stop_placing(void);

/* Those reservations, and then an empty one. */
const Reservation *memory_placed(void);

void memory_use_huge_pages(void *start, size_t bytes, bool is_wanted);

/* Brings the pages in by one call, where the kernel can. */
void memory_populate(void *start, size_t bytes);

/* Gives the pages back and keeps their addresses. */
void memory_discard(void *start, size_t bytes);

/* The lower of the process's limits on addresses and on data, or SIZE_MAX. */
size_t memory_limit(void);

/* The machine's memory and swap together. */
size_t memory_installed(void);

/* Claims the addresses of the main stack, and returns how many bytes below `top` it may use. */
size_t memory_claim_main_stack(char *top);
