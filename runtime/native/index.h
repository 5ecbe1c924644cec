/* A hash table from a number to rows of native code's tables. It only grows, and gives a key's rows newest first. */
#pragma once

#include "native/native.h"

#define INDEX_BUCKET_BITS 10

typedef struct IndexNode {
  uint64_t key;
  const NativeProgram *program;
  int32_t row;
  uint32_t next;
} IndexNode;

typedef struct Index {
  IndexNode *nodes; /* the first is unused, so that 0 ends a chain */
  uint32_t count, capacity;
  uint32_t buckets[1 << INDEX_BUCKET_BITS];
} Index;

void index_add(Index *index, uint64_t key, const NativeProgram *program, int32_t row);

/* These give a node with no program when there are no more. Nodes are copied, so rows may be added meanwhile. */
IndexNode index_first(const Index *index, uint64_t key);
IndexNode index_next(const Index *index, IndexNode node);

#define INDEX_EACH(index, key, node) for (IndexNode node = index_first(index, key); node.program; node = index_next(index, node))
