/* The memory behind an IO::Buffer. A `region` is a String or a Mapping. */
#include <unistd.h>

#include "platform/memory.h"
#include "system/system.h"

typedef struct Mapping {
  Foreign foreign;
  char *bytes;
  long length; /* zero once it is unmapped */
} Mapping;

PRIMITIVE(writes) void mapping_release(Foreign *foreign) {
  Mapping *mapping = (Mapping *)foreign;
  if (mapping->length) memory_release(mapping->bytes, mapping->length);
  mapping->length = 0;
}

static const ForeignType mapping_type = {"mapping", NULL, mapping_release};

/* A negative descriptor maps no file. */
PRIMITIVE(writes) VALUE mapping_new(long descriptor, long length, long offset, bool is_writable, bool is_shared) {
  char *bytes = memory_map_file(descriptor, offset, length, is_writable, is_shared);
  if (!bytes) return last_error();
  Mapping *mapping = foreign_new(&mapping_type, sizeof *mapping);
  mapping->bytes = bytes;
  mapping->length = length;
  return (VALUE)mapping;
}

PRIMITIVE(pure) long page_size(void) { return getpagesize(); }

static char *bytes_of(VALUE region) {
  return is_string(region) ? ((String *)region)->bytes : ((Mapping *)region)->bytes;
}

PRIMITIVE(reads) long region_address(VALUE region) { return (long)bytes_of(region); }

PRIMITIVE(reads) long region_length(VALUE region) {
  return is_string(region) ? ((String *)region)->length : ((Mapping *)region)->length;
}

/* In these two the range must lie within the region. */
PRIMITIVE(writes) String *region_read(VALUE region, long offset, long length) {
  return string_new(bytes_of(region) + offset, length, ENCODING_BINARY);
}

PRIMITIVE(writes) void region_write(VALUE region, long offset, String *source) {
  if (is_string(region)) string_modify((String *)region, ((String *)region)->length);
  memmove(bytes_of(region) + offset, source->bytes, source->length);
}
