#include "loading/linked_core.h"

#include <stdio.h>
#include <unistd.h>

#include "heap/vector.h"
#include "loading/blocks.h"
#include "vm/image.h"

#define INTERNAL_ERROR_STATUS 70

/* A compressed unit has a word of all ones in place of its flags, and then a block. */
const uint8_t *core_unit_image(long number) {
  const uint8_t *stored = core_units[number].image;
  if (!stored || image_word(stored, IMAGE_FLAGS) != UINT32_MAX) return stored;
  stored += sizeof(uint32_t);
  return (uint8_t *)block_expand(stored, checked_realloc(NULL, block_at(stored).size));
}

void fail_for_left_out(const char *part) {
  fprintf(stderr, "pyrope: internal error: the program needs %s, which its build left out. Please report this. "
                  "To keep everything, add `eval('') if ARGV.size < 0` to the program.\n", part);
  _exit(INTERNAL_ERROR_STATUS);
}
