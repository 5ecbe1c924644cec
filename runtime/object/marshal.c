/* Marshal's integers: one byte for a small one, or else a signed count of bytes and then those, lowest first. */
#include "string/bytes.h"

/* The value must fit 32 bits and a sign. */
PRIMITIVE(writes) void marshal_append_long(String *output, long value) {
  char bytes[1 + sizeof value];
  long count = 0;
  if (value > -124 && value < 123) {
    bytes[0] = value + 5 * ((value > 0) - (value < 0));
  } else {
    for (long rest = value; rest != 0 && rest != -1; rest >>= 8) bytes[++count] = rest;
    bytes[0] = value < 0 ? -count : count;
  }
  for (long index = 0; index <= count; index++) string_append_byte(output, (uint8_t)bytes[index]);
}

/* How many bytes follow this first one. */
PRIMITIVE(pure) long marshal_long_extent(long first) {
  long count = __builtin_labs((int8_t)first);
  return count > 4 ? 0 : count;
}

/* `rest` has the bytes that follow `first`. */
PRIMITIVE(reads) long marshal_long_value(long first, String *rest) {
  long count = (int8_t)first;
  if (count > 4 || count < -4) return count > 0 ? count - 5 : count + 5;
  unsigned long value = count < 0 ? -1 : 0;
  for (long index = __builtin_labs(count); index-- > 0;) value = value << 8 | string_byte(rest, index);
  return value;
}
