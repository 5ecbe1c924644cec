#include "loading/bodies.h"

#include "heap/pages.h"
#include "heap/vector.h"
#include "pyrope.h"

static Vector bodies;
static size_t old_count;

static bool stays_weakly_linked(Code *code) {
  if (!heap_survives((VALUE)code)) return false;
  Cell cell = cell_at((char *)code->linked - heap_base);
  if (bit_is_set(cell.page->marks, cell.index)) return true;
  code->linked = NULL;
  code->literals = NULL;
  code->header.detail &= ~CODE_LINKED_WEAKLY;
  memset(code->plain_counts, 0, sizeof code->plain_counts);
  return false;
}

static void sweep(bool full) {
  size_t count = full ? 0 : old_count;
  for (size_t index = count; index < bodies.length; index++) {
    if (stays_weakly_linked((Code *)bodies.items[index])) bodies.items[count++] = bodies.items[index];
  }
  old_count = bodies.length = count;
}

void body_link_weakly(Code *code) {
  if (is_linked_weakly(code)) return;
  if (!bodies.items) heap_add_weak_table(sweep);
  code->header.detail |= CODE_LINKED_WEAKLY;
  vector_push(&bodies, (VALUE)code);
}
