#include "native/index.h"

#include "heap/vector.h"

static uint32_t bucket_of(uint64_t key) { return key * 0x9e3779b97f4a7c15 >> (64 - INDEX_BUCKET_BITS); }

void index_add(Index *index, uint64_t key, const NativeProgram *program, int32_t row) {
  if (++index->count >= index->capacity) {
    index->capacity = 2 * index->capacity + 256;
    index->nodes = checked_realloc(index->nodes, index->capacity * sizeof *index->nodes);
  }
  uint32_t *bucket = &index->buckets[bucket_of(key)];
  index->nodes[index->count] = (IndexNode){key, program, row, *bucket};
  *bucket = index->count;
}

IndexNode index_first(const Index *index, uint64_t key) { return index_next(index, (IndexNode){.key = key, .next = index->buckets[bucket_of(key)]}); }

IndexNode index_next(const Index *index, IndexNode node) {
  uint32_t place = node.next;
  while (place && index->nodes[place].key != node.key) place = index->nodes[place].next;
  return place ? index->nodes[place] : (IndexNode){0};
}
