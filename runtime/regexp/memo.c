#include "regexp/memo.h"

#include <stdlib.h>

#define FIRST_CAPACITY 256
#define GOLDEN_RATIO 0x9e3779b97f4a7c15

/* The entry, or the unused one where it belongs. */
static MemoEntry *find(const Memo *memo, MemoKey key, uint64_t block) {
  uint64_t hash = key.context * GOLDEN_RATIO + key.instruction + ((uint64_t)key.outcome << 24);
  hash = hash * GOLDEN_RATIO + block;
  for (uint64_t index = hash * GOLDEN_RATIO >> (64 - __builtin_ctzl(memo->capacity));; index++) {
    MemoEntry *entry = &memo->entries[index & (memo->capacity - 1)];
    if (!entry->positions) return entry;
    if (entry->block == block && entry->key.instruction == key.instruction && entry->key.context == key.context &&
        entry->key.outcome == key.outcome)
      return entry;
  }
}

static bool grow(Memo *memo) {
  Memo larger = {.capacity = memo->capacity ? 2 * memo->capacity : FIRST_CAPACITY, .count = memo->count};
  if (!(larger.entries = calloc(larger.capacity, sizeof *larger.entries))) return false;
  for (MemoEntry *entry = memo->entries; entry < memo->entries + memo->capacity; entry++)
    if (entry->positions) *find(&larger, entry->key, entry->block) = *entry;
  free(memo->entries);
  *memo = larger;
  return true;
}

bool memo_has(const Memo *memo, MemoKey key, long position) {
  return memo->count && find(memo, key, position / 64)->positions >> position % 64 & 1;
}

bool memo_add(Memo *memo, MemoKey key, long position) {
  if (3 * memo->count >= 2 * memo->capacity && !grow(memo)) return false;
  MemoEntry *entry = find(memo, key, position / 64);
  memo->count += !entry->positions;
  *entry = (MemoEntry){key, position / 64, entry->positions | 1UL << position % 64};
  return true;
}
