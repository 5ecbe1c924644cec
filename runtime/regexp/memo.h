/* A set of the backtracker's states. Those that differ only a little in position share an entry. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct MemoKey {
  uint32_t instruction, outcome;
  uint64_t context;
} MemoKey;

typedef struct MemoEntry {
  MemoKey key;
  uint64_t block;     /* the position, over 64 */
  uint64_t positions; /* a bit for each; none in an unused entry */
} MemoEntry;

typedef struct Memo {
  MemoEntry *entries;
  uint64_t capacity, count;
} Memo;

bool memo_has(const Memo *memo, MemoKey key, long position);

/* Fails if memory runs out. */
bool memo_add(Memo *memo, MemoKey key, long position);
