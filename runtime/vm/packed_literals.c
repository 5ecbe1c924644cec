/* Long Array literals of fixnums, such as a generated parser's tables, which an image holds as one string. */
#include "pyrope.h"
#include "vm/image.h"

/* `packed` is their count and then the numbers, as in an image. */
PRIMITIVE(allocates, result.elements = Integer) Array *array_of_packed_integers(String *packed) {
  const uint8_t *cursor = (const uint8_t *)packed->bytes;
  long count = read_integer(&cursor);
  Array *array = array_new(count);
  while (array->length < count) array_push(array, box_fixnum(read_integer(&cursor)));
  return array;
}
